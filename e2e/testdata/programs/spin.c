#include <stdio.h>
#include <unistd.h>

volatile int keep_going = 1;

int forever(void) {
    for (;;) {
    }
}

static void spin(void) {
    while (keep_going) {} // @mark:spin
}

int main(void) {
    puts("spinning"); // @mark:start
    spin(); // @mark:call
    return 0; // @mark:end
}
