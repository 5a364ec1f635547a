// Prints what it has from whatever started it. With an argument, it first ignores SIGPIPE and starts again.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

// A library's constructor runs before the program's entry point.
#ifdef LIBRARY
__attribute__((constructor)) static void ignore_hangups(void) { signal(SIGHUP, SIG_IGN); }
#else
int main(int argc, char **argv) {
    if (argc > 1) {
        signal(SIGPIPE, SIG_IGN);
        execl(argv[0], argv[0], NULL);
    }
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    printf("inherited:");
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN) printf(" ignored %d", number);
        if (sigismember(&mask, number) == 1) printf(" blocked %d", number);
    }
    for (int descriptor = 3; descriptor < 1024; descriptor++) {
        if (fcntl(descriptor, F_GETFD) >= 0) printf(" open %d", descriptor);
    }
    puts(" and no more");
}
#endif
