// Makes the mistake that its argument names, for a sanitizer to find.
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int *make_scores(void) { return calloc(4, sizeof(int)); }
static void discard(int *scores) { free(scores); }

static int stale(void) {
    int *scores = make_scores();
    discard(scores);
    return scores[1];
}

static int grow(int size) { return size + 1; }

static int visits;
static int visited;

static void *visit(void *unused) {
    visits++;
    __atomic_store_n(&visited, 1, __ATOMIC_RELAXED);
    return unused;
}

// A relaxed flag fixes the order of the two accesses, without synchronising them.
static void race(void) {
    pthread_t visitor = 0;
    pthread_create(&visitor, NULL, visit, NULL);
    while (!__atomic_load_n(&visited, __ATOMIC_RELAXED)) {}
    visits = 0;
    pthread_join(visitor, NULL);
}

int main(int argc, char **argv) {
    const char *how = argc > 1 ? argv[1] : "";
    char label[4] = "";
    if (!strcmp(how, "stale")) return stale();
    if (!strcmp(how, "label")) strcpy(label, how);
    if (!strcmp(how, "grow")) grow(INT_MAX);
    if (!strcmp(how, "race")) race();
    if (!strcmp(how, "twice")) { int *scores = make_scores(); discard(scores); discard(scores); }
    if (!strcmp(how, "null")) return *argv[argc];
    puts("finished");
    return 0;
}
