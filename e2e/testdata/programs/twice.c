// Each act goes another way in a second run, or only seems to. The file "seen" tells it which run this is.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

struct config { int size; char password[16]; };
struct node { long key, value; };

int state, table[100];
static int is_again(void) { return access("seen", F_OK) == 0; }
static void fresh(void) { state = -1; }
static void cached(void) { state = -1; }
static void set_state(void) { if (is_again()) cached(); else fresh(); }

static void stop(void) {
    close(creat("seen", 0644));
} // @mark:stopped

static void output(void) { puts("start"); puts(is_again() ? "cached ghp_bbbbbbbbbbbbbbbbbbbbbbbb" : "fresh ghp_aaaaaaaaaaaaaaaaaaaaaaaa"); set_state(); stop(); }
static void shorter(void) { if (!is_again()) puts("building"); set_state(); stop(); }
static void longer(void) { if (is_again()) puts("found it"); set_state(); stop(); }
static void global(void) { table[70] = getpid(); set_state(); stop(); }
static void never(void) { set_state(); if (is_again()) exit(3); stop(); }
static void server(void) { table[0] = getpid(); set_state(); stop(); pause(); }

static void heap(void) {
    struct config *config = calloc(1, sizeof *config);
    strcpy(config->password, is_again() ? "second" : "first");
    set_state();
    stop();
}

// A library keeps a seed and the process's id, and nothing comes of them.
static void seeded(void) {
    struct node *context = calloc(1, sizeof *context), *owner = calloc(1, sizeof *owner);
    getrandom(&context->key, sizeof context->key, 0), owner->key = getpid();
    state = 1;
    stop();
}

static void late(void) {
    long chance;
    getrandom(&chance, sizeof chance, 0);
    set_state();
    stop();
}

static void callers(void) {
    set_state();
    if (is_again())
        stop();
    else
        stop();
}

static void litter(void) {
    char noise[512];
    getrandom(noise, sizeof noise, 0);
}

static void unset(void) {
    char line[64];
    long numbers[8];
    struct node half, copy = (half.key = 1, half);
    state = 1;
    stop();
}

static void leftovers(void) { litter(); unset(); }

static void freed(void) {
    struct node *node = calloc(1, sizeof *node);
    free(node);
    state = 1;
    stop();
}

static void moved(void) {
    if (is_again()) malloc(100);
    struct node *node = calloc(1, sizeof *node);
    node->value = state = 1;
    printf("at %p\r\n", (void *)node);
    stop();
}

// Only the output tells these passes apart.
static void repeats(void) {
    stop();
    while (getchar() == 'x') {
        printf("tick ");
        fflush(stdout);
        state = 1; // @mark:logged
        state = 0; // @mark:tick
    }
}

// Only an address tells these apart.
static void cursor(void) {
    stop();
    int *items = calloc(4, sizeof *items);
    for (int *item = items; item < items + 4; item++) {
        state = 1;
        state = 0; // @mark:item
    }
}

// Only the count of passes tells these apart.
static void silent(void) {
    stop();
    while (rand() % 16) {
        state = 1;
        state = 0; // @mark:silent
    }
}

static void buffered(void) { printf("no newline yet"); state = 1; stop(); }

static void flood(void) {
    setvbuf(stdout, NULL, _IOFBF, 0);
    for (int i = 0; i < 40000; i++) printf("%099d\n", i);
    fflush(stdout);
    state = 1;
    stop();
}

static void waits(void) { stop(); state = 1; puts("waiting"); getchar(); }

static void slow(void) { set_state(); if (is_again()) pause(); stop(); }

static void *work(void *unused) { state++; return unused; }

static void threads(void) {
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, NULL);
        pthread_join(thread, NULL);
    }
    stop();
}

int main(int argc, char **argv) {
#define ACT(name) if (strcmp(argv[1], #name) == 0) name();
    ACT(output) ACT(shorter) ACT(longer) ACT(global) ACT(never) ACT(server) ACT(heap) ACT(late) ACT(callers) ACT(leftovers)
    ACT(seeded) ACT(freed) ACT(moved) ACT(repeats) ACT(cursor) ACT(buffered) ACT(flood) ACT(slow) ACT(waits) ACT(silent) ACT(threads)
    return argc - 2;
}
