// Functions whose variables mislead about whether they were optimised.
#include <stdio.h>

#ifdef __clang__
#define UNOPTIMIZED __attribute__((optnone, noinline))
#else
#define UNOPTIMIZED __attribute__((optimize("O0"), noinline))
#endif

UNOPTIMIZED int exempt(int n) {
    int twice = n * 2;
    return printf("%d\n", twice); // @mark:exempt
}

__attribute__((noinline)) int in_memory(int count) {
    volatile int seen = 3;
    sscanf("4", "%d", &count);
    return printf("%d %d\n", count, seen); // @mark:memory
}

int main(int argc, char **argv) {
    register int total = argc + 40;
    total += printf("%d\n", total); // @mark:register
    total += in_memory(total);
    return exempt(total) == 0;
}
