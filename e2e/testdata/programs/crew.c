#include <pthread.h>

static long tick(long n) {
    return n + 1; // @mark:tick
}

static void *work(void *unused) {
    for (long n = 0;;) {
        n = tick(n);
    }
    return unused;
}

static long audit(long round) {
    return round * 2; // @mark:audit
}

int main(void) {
    pthread_t crew[3];
    for (int i = 0; i < 3; i++) {
        pthread_create(&crew[i], 0, work, 0);
    }
    for (long round = 0, sum = 0;; round++) {
        sum += audit(round); // @mark:first
        sum -= tick(round);  // @mark:second
        sum ^= round;        // @mark:third
    }
}
