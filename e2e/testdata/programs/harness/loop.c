#include <stdio.h>

static int square(int n) {
    return n * n; // @mark:square
}

int main(void) {
    int total = 0; // @mark:twice
    for (int i = 1; i <= 3; i++) { // @mark:twice
        total += square(i); // @mark:add
    }
    printf("total=%d\n", total);
    for (volatile int spin = 1; spin;) {} // @mark:spin
    return 0;
}
