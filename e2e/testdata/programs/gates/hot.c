// A line that is passed more often than breakpoints could bear.
#include <stdio.h>
#include <stdlib.h>

struct item { long id; double weight; const char *name; };
long total;
int limit;

__attribute__((noinline)) long weigh(struct item *item, int scale, double bonus) {
    long result = item->id * scale + (long)bonus; // @mark:weigh
    total += result; // @mark:add
    return result;
}

int main(int argc, char **argv) {
    long rounds = atol(argv[1]), every = argc > 2 ? atol(argv[2]) : 0;
    struct item item = {0, 0, "plain"};
    limit = 5; // @mark:limit
    for (long i = 0; i < rounds; i++) {
        item.id = i, item.weight = i / 4.0, item.name = i == 4000000 ? "rare" : "plain"; // @mark:fill
        weigh(&item, i & 7, i % 3 / 2.0); // @mark:call
        if (every && i % every == every - 1) printf("after %ld\n", i);
    }
    printf("total %ld\n", total); // @mark:end
    return 0;
}
