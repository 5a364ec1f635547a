// Counts the lines of two access logs in parallel.
#include <cstdio>
#include <mutex>
#include <thread>

struct Totals {
    std::mutex lock;
    long requests = 0;
    long failures = 0;
};

static void record(Totals &totals, int status) {
    if (status >= 500) {
        totals.failures++;
        return;
    }
    std::lock_guard<std::mutex> held(totals.lock);
    totals.requests++;
}

static void scan(Totals &totals, int lines) {
    for (int line = 0; line < lines; line++) {
        record(totals, line < lines / 2 ? 503 : 200);
    }
}

int main() {
    Totals totals;
    std::thread east(scan, std::ref(totals), 200000), west(scan, std::ref(totals), 200000);
    east.join();
    west.join();
    std::printf("%ld served, %ld failed\n", totals.requests, totals.failures);
}
