// On arm64, the longjmp with which pthread_exit ends is the same function as the program's.
#include <pthread.h>
#include <stddef.h>

static void *work(void *nothing) {
    pthread_exit(nothing); // @mark:exit
}

int main(void) {
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);
    return pthread_join(worker, NULL);
}

//% -pthread
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@exit"]}
//> step_over
//+ the thread is ending
