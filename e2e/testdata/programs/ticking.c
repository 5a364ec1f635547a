// A fast timer, whose signal often goes to the main thread just as the other meets a breakpoint.
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

static volatile int sum;
static void tick(int number) {}

static void *work(void *unused) {
    for (int n = 0; n < 1000; n++) {
        sum += n; // @mark:loop
    }
    return unused;
}

int main(void) {
    signal(SIGALRM, tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, 0);
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    return pthread_join(thread, NULL);
}
