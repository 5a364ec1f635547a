// Built for macOS, and run in an emulator. Its argument says how it ends.
#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

struct account {
    long balance;
    struct account *partner;
    pthread_mutex_t lock;
};

struct account company = {700, NULL, PTHREAD_MUTEX_INITIALIZER}, employee = {30, NULL, PTHREAD_MUTEX_INITIALIZER};
static int transfers = 41;

static void transfer(struct account *from, struct account *to) {
    pthread_mutex_lock(&from->lock);
    sched_yield();
    pthread_mutex_lock(&to->lock);
}

static void *pay(void *unused) { pthread_setname_np("payer"), transfer(&company, &employee); return NULL; }
static void *refund(void *unused) { transfer(&employee, &company); return NULL; }
static void *forget(void *unused) { pthread_mutex_lock(&company.lock); return NULL; }

static int descend(int depth) {
    char padding[200];
    return descend(depth + 1) + padding[0];
}

static long total(int count) {
    static int calls = 6;
    long amounts[count];
    for (int i = 0; i < count; i++) amounts[i] = 10 * (i + 1);
    calls++, transfers++; // @mark:filled
    return amounts[0] + amounts[count - 1];
}

int main(int count, char **arguments) {
    const char *how = arguments[1];
    struct account *owner = company.partner;
    pthread_t first, second;
    int people = count - 2;
    if (!strcmp(how, "null")) return owner->partner != NULL;
    if (!strcmp(how, "constant")) *(char *)"text" = 'n';
    if (!strcmp(how, "recurse")) return descend(0);
    if (!strcmp(how, "divide")) return 700 / people;
    if (!strcmp(how, "assert")) assert(employee.balance > (people + 31));
    if (!strcmp(how, "abort")) abort();
    if (!strcmp(how, "free")) free(&people);
    if (!strcmp(how, "malloc")) return malloc(8) != NULL;
    if (!strcmp(how, "signals")) raise(SIGUSR1), raise(SIGUSR1), raise(SIGUSR2);
    if (!strcmp(how, "deadlock")) {
        pthread_create(&first, NULL, pay, NULL);
        pthread_create(&second, NULL, refund, NULL);
        pthread_join(first, NULL);
    }
    if (!strcmp(how, "abandon")) {
        pthread_create(&first, NULL, forget, NULL);
        pthread_join(first, NULL);
        pthread_mutex_lock(&company.lock);
    }
    long sum = total(3); // @mark:call
    return (int)sum;
}
