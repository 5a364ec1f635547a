#include <stdio.h>

int main(void) {
    for (int i = 0; i < 10000; i++) {
        printf("line %d %090d\n", i, 0);
    }
    fputs("\033[31mred\033[0m, a bad byte \377 and a bell \a\n", stderr);
    return 0;
}
