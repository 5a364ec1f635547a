#include <stdio.h>
#include <stdlib.h>

struct tally {
    int sum;
    int last;
};

static int count(struct tally *p, int passes) {
    int a = 2, b = 3;
    for (int i = 0; i < passes; i++) {
        p->sum += i; // @mark:body
        p->last = i;
    }
    int after = p->sum * a * b;
    return after; // @mark:done
}

int main(int argc, char **argv) {
    struct tally tally = {0, 0};
    int *volatile nothing = NULL;
    int result = count(&tally, argc > 1 ? atoi(argv[1]) : 10);
    printf("%d\n", result);
    if (argc > 2) {
        *nothing = 1; // @mark:crash
    }
    return 0;
}
