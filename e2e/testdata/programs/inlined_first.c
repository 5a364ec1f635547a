// At -O2, a line and a function begin with an inlined call, whose argument has the name of the caller's.
#include <stdio.h>

volatile long sum;

static inline void add(long n) {
    sum += n; // @mark:callee
}

__attribute__((noinline)) void visit(long n, long other) {
    add(other); // @mark:call
    sum -= n;
}

int main(void) {
    for (long n = 0; n < 1000000; n++)
        visit(n, n + 1000);
    printf("%ld\n", sum);
}
