// With -O2, GCC moves the unlikely branch of split into a part of its own, split.cold.
#include <stdio.h>
#include <stdlib.h>

__attribute__((cold, noinline)) static void complain(int n) { printf("bad %d\n", n); }

__attribute__((noinline)) static int leaf(int n) { return n + rand(); }

__attribute__((noinline)) static int split(int n) {
    int first = leaf(n);
    if (first == -1) {
        complain(first);
        complain(n);
        abort();
    }
    return first + leaf(n + first) + n;
}

int main(int argc, char **argv) { return split(argc) == 0; }
