// Fails in the way that its argument names.
#include <assert.h>
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct account { long id; int balance; struct account *parent; };

static int inherited(struct account *child, struct account *spare) {
    if (spare) return spare->balance;
    return child->balance + child->parent->balance;
}

static void *audit(void *account) {
    return (void *)(long)inherited(account, NULL);
}

static int share(int total, int people) {
    return total / people;
}

static void withdraw(struct account *from, int amount) {
    assert(amount <= from->balance);
}

static void release_twice(void) {
    char *volatile name = malloc(24);
    free(name);
    free(name);
}

static int is_odd(unsigned n);
static int is_even(unsigned n) { return n == 0 || is_odd(n - 2); }
static int is_odd(unsigned n) { return n != 0 && is_even(n - 2); }

static sigjmp_buf recovery;
static volatile sig_atomic_t signals_seen;
static void count(int number) { signals_seen += number > 0; }
static void recover(int number) { siglongjmp(recovery, number); }

static void survive(int *nowhere) {
    signal(SIGUSR1, count);
    signal(SIGTERM, count);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGSEGV, recover);
    raise(SIGUSR1);
    raise(SIGTERM);
    raise(SIGPIPE);
    if (!sigsetjmp(recovery, 1)) *nowhere = 1;
    printf("survived %d signals\n", signals_seen);
    signal(SIGPIPE, SIG_DFL);
    raise(SIGPIPE);
}

int main(int argc, char **argv) {
    const char *how = argc > 1 ? argv[1] : "";
    struct account orphan = {7, 30, NULL};
    void (*callback)(void) = NULL;
    pthread_t auditor = 0;
    if (!strcmp(how, "null")) pthread_create(&auditor, NULL, audit, &orphan), pthread_join(auditor, NULL);
    if (!strcmp(how, "divide")) return share(30, 0);
    if (!strcmp(how, "quotient")) return share(INT_MIN, -1);
    if (!strcmp(how, "assert")) withdraw(&orphan, 31);
    if (!strcmp(how, "abort")) abort();
    if (!strcmp(how, "free")) release_twice();
    if (!strcmp(how, "recurse")) return is_even(7);
    if (!strcmp(how, "call")) callback();
    if (!strcmp(how, "length")) return (int)strlen(argv[argc]);
    if (!strcmp(how, "survive")) survive(NULL);
    if (!strcmp(how, "kill")) kill(getpid(), SIGKILL);
    return 11;
}
