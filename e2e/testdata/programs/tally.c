// The same program as tally.go and tally.py. The first argument chooses how it ends.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct tally {
    int sum;
    int last;
};

int limit = 10;
int squares[5000];

static int twice(int n) {
    return n * 2;
}

static int count(struct tally *tally, int passes) {
    for (int i = 0; i < passes; i++) {
        tally->sum += i; // @mark:body
        tally->last = i; // @mark:last
    }
    return tally->sum; // @mark:done
}

static void fail(int attempts) {
    int *volatile nothing = NULL;
    *nothing = attempts; // @mark:crash
}

int main(int argc, char **argv) {
    for (int i = 0; i < 5000; i++) squares[i] = i * i;
    struct tally tally = {0, 0};
    int result = count(&tally, limit); // @mark:call
    printf("result %d\n", twice(result)); // @mark:print
    for (int i = 2; i < argc; i++) printf("[%s]\n", argv[i]);
    fprintf(stderr, "ODD=%s KEPT=%s\n", getenv("ODD"), getenv("KEPT"));
    char line[80];
    if (!strcmp(argv[1], "ask") && fgets(line, sizeof line, stdin)) printf("got %s", line);
    if (!strcmp(argv[1], "crash")) fail(4);
    while (!strcmp(argv[1], "wait")) {
        usleep(1000); // @mark:wait
    }
    return 3;
}
