// SLIP chooses a way in which one build differs from another.
#include <stdio.h>
#include <stdlib.h>

#define KEPT __attribute__((noipa))
#ifndef SLIP
#define SLIP 0
#endif

KEPT int leaf(int x) { return x + 1; }
KEPT int middle(int x) { return leaf(x) * 2; }
KEPT int say(const char *text) { return puts(text); }
KEPT long double half(int x) { return x / (SLIP == 1 ? 3.0L : 2.0L); }
KEPT void spin(int n) { for (volatile int i = 0; i < n;) i += SLIP != 2; }
int twice(int x) { return 2 * x; }

int main(int argc, char **argv) {
    say("hi");
    printf("%d %Lg\n", middle(twice(argc)), half(6));
    spin(5);
    if (getenv("LOUD"))
        say("HI"); // @mark:loud
    if (argc > 1) {
        long *large = malloc(1 << 20);
        large[5] = 1;
        free(large); // @mark:unmap
        large[5] = 2;
    }
    return 0;
}
