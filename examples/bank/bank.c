// Pays wages and takes refunds at the same time, between the same two accounts.
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

struct account {
    long cents;
    pthread_mutex_t lock;
};

static struct account company = {900000, PTHREAD_MUTEX_INITIALIZER};
static struct account employee = {5000, PTHREAD_MUTEX_INITIALIZER};

// Stands for a call to the fraud service.
static int approved(const struct account *from, long cents) {
    usleep(1000);
    return from->cents >= cents;
}

static void transfer(struct account *from, struct account *to, long cents) {
    pthread_mutex_lock(&from->lock);
    if (approved(from, cents)) {
        pthread_mutex_lock(&to->lock);
        from->cents -= cents;
        to->cents += cents;
        pthread_mutex_unlock(&to->lock);
    }
    pthread_mutex_unlock(&from->lock);
}

static void *pay_wages(void *unused) {
    for (int day = 0; day < 2000; day++) transfer(&company, &employee, 400);
    return unused;
}

static void *take_refunds(void *unused) {
    for (int claim = 0; claim < 2000; claim++) transfer(&employee, &company, 2);
    return unused;
}

int main(void) {
    pthread_t wages, refunds;
    pthread_create(&wages, NULL, pay_wages, NULL);
    pthread_create(&refunds, NULL, take_refunds, NULL);
    pthread_join(wages, NULL);
    pthread_join(refunds, NULL);
    printf("company %ld, employee %ld\n", company.cents, employee.cents);
    return 0;
}
