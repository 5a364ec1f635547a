// Waits for a batch of sensor readings to be complete.
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

struct batch {
    int received;
    int expected;
};

static void receive(struct batch *batch) {
    batch->received += 2; // the sensor sends pairs
}

int main(void) {
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); // so that it can be attached to under ptrace_scope 1
    struct batch batch = {0, 7};
    while (batch.received != batch.expected) {
        receive(&batch);
        if (batch.received == 10) {
            puts("still waiting");
            fflush(stdout);
        }
        usleep(1000);
    }
    puts("complete");
    return 0;
}
