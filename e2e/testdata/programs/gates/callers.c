// A hot line with two callers in turn, and a pointer that is null at most passes.
#include <stddef.h>

long total;
int limit;

static void visit(long n, long *weight) {
    total += weight != NULL; // @mark:visit
}

int main(void) {
    limit = 5; // @mark:limit
    for (long i = 0; i < 3000000; i++) {
        long weight = i;
        visit(-1, NULL);
        visit(i, i < 100 || i == 2000000 ? &weight : NULL);
    }
    return 0;
}
