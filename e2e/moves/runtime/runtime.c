// Built once and without debug information, so that a step passes over it as over any library.
#define _GNU_SOURCE
#include "runtime.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

struct log *shared;
jmp_buf catchers[THREADS][32][4];

static function *worker;
static int workers;
static pthread_t handles[THREADS];
static pthread_barrier_t barrier;

// The log is the file that the first argument names.
__attribute__((constructor)) static void open_log(int argc, char **argv) {
    int file = argc > 1 ? open(argv[1], O_RDWR | O_CREAT | O_TRUNC, 0600) : -1;
    if (file < 0 || ftruncate(file, sizeof *shared)) abort();
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED) abort();
    shared->pid = shared->threads[0].tid = getpid();
    for (int id = 0; id < THREADS; id++) shared->threads[id].x = shared->threads[id].id = id;
}

void start_timer(void (*handler)(int), int microseconds) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    struct itimerval timer = {{0, microseconds}, {0, microseconds}};
    if (sigaction(SIGALRM, &action, NULL) || setitimer(ITIMER_REAL, &timer, NULL)) abort();
}

static void *begin(void *thread) {
    struct thread *me = thread;
    me->tid = gettid();
    worker(me, 0, NULL);
    return NULL;
}

void spawn(function *work, int count) {
    worker = work;
    workers = count;
    pthread_barrier_init(&barrier, NULL, count);
    for (int id = 1; id <= count; id++)
        if (pthread_create(&handles[id], NULL, begin, &shared->threads[id])) abort();
}

void meet(void) { pthread_barrier_wait(&barrier); }

void join(void) {
    for (int id = 1; id <= workers; id++) {
        pthread_join(handles[id], NULL);
        shared->threads[0].x += shared->threads[id].x;
    }
}
