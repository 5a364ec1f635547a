// Each act loops, and spends its time in calls that return.
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

static const int weights[] = {3, 5, 7};
static volatile long sink;
static jmp_buf landing;

static void leaf(int rounds) {
    for (int i = 0; i < rounds; i++) sink += weights[i % 3];
}

static void middle(void) { leaf(100000); }

static void descend(int depth) {
    if (depth == 0) return leaf(1000);
    descend(depth - 1);
    descend(depth - 1);
}

static void jump(void) {
    leaf(2000000);
    longjmp(landing, 1);
}

static void run(void (*work)(void), int wanted) {
    puts("looping");
    for (volatile long passes = 0; wanted != 0; passes++) {
        if (!setjmp(landing)) work(); // @mark:work
    }
}

static void recurse(void) { descend(10); }

static void *worker(void *unused) {
    run(middle, 8);
    return unused;
}

// Once it has begun, a breakpoint at its own return address is the only thing that ends it.
static void until_watched(void) {
    const volatile unsigned char *code = __builtin_return_address(0);
    unsigned char original = *code;
    puts("looping");
    while (*code == original) {}
}

int main(int argc, char **argv) {
    const char *act = argc > 1 ? argv[1] : "";
    pthread_t thread;
    if (!strcmp(act, "thread")) {
        pthread_create(&thread, NULL, worker, NULL);
        pthread_join(thread, NULL);
    }
    if (!strcmp(act, "ends")) {
        until_watched();
        sink = 0;
        return 5; // @mark:ended
    }
    run(!strcmp(act, "recurse") ? recurse : !strcmp(act, "jump") ? jump : middle, 7);
}
