// Prints enough to have its terminal held, and then says whether that still processes output.
#include <stdio.h>
#include <termios.h>

int main(void) {
    for (int i = 0; i < 6000; i++) {
        printf("line %d %090d\n", i, 0);
    }
    struct termios modes;
    if (tcgetattr(1, &modes) != 0) return 1; // @mark:flooded
    printf("OPOST is %s\n", modes.c_oflag & OPOST ? "on" : "off");
    return 0;
}
