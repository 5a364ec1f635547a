#include <signal.h>
#include <sys/time.h>
static void tick(int signal) {}
int main(void) {
    signal(SIGALRM, tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, 0);
    volatile int sum = 0; // @mark:here
    for (int i = 0; i < 60; i++)
        sum += i; // @mark:loop
    return 0;
}

//% -pthread
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//> trace_execution {"locations": ["@loop"], "expressions": ["i"]}
//+ \b60 hits
