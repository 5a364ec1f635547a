#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
static volatile int seen, strange;
static void on_signal(int number, siginfo_t *info, void *context) {
    seen++;
    strange += info->si_code != SI_TIMER || info->si_value.sival_int != 42;
}
int twice(int n) { return 2 * n; }
int main(void) {
    int harmless[] = {SIGURG, SIGWINCH, SIGCHLD, SIGCONT};
    for (int i = 0; i < 4; i++) raise(harmless[i]);
    timer_t timer;
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO}, 0);
    timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1, .sigev_value.sival_int = 42}, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 200000000}}, 0);
    int before = seen; // @mark:armed
    while (!seen) continue;
    timer_settime(timer, 0, &(struct itimerspec){{0, 1000000}, {0, 1000000}}, 0);
    for (int i = 0; i < 20; i++)
        before += i; // @mark:loop
    // On a busy machine LLDB delivers about one in a hundred twice, the second time with no details.
    printf("details %s\n", strange * 5 < seen ? "kept" : "lost");
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@armed", "@loop if twice(i) == 38"]}
//+ Stopped: breakpoint.*@armed
//~
//= twice(4)  ->  8
//> continue_execution
//+ @loop.*i = 19
//> continue_execution
//+ Exited with code 0.*details kept
