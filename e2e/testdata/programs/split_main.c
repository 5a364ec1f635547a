// With -O2 and no alignment, main.cold ends where main begins.
#include <stdio.h>
#include <stdlib.h>

__attribute__((cold, noinline)) static void complain(int n) { printf("bad %d\n", n); }

int main(int argc, char **argv) {
    int first = puts(argv[0]);
    if (first == -1) {
        complain(first);
        complain(argc);
        abort();
    }
    return puts("done") < argc;
}
