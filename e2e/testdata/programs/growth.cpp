// Large programs for scripts/bench: holds argv[2] of what argv[1] names, and then loops in work.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

#include <pthread.h>
#include <unistd.h>

static void work(const std::vector<int> &numbers, const std::map<int, int> &doubles, int count) {
    long total = 0;
    for (;;) {
        total += count; // @mark:start
        total -= 1; // @mark:next
    }
}

static void descend(int depth) {
    if (depth > 0) {
        descend(depth - 1);
    }
    work({}, {}, 3);
}

static pthread_barrier_t all_started;

static void *idle(void *) {
    pthread_barrier_wait(&all_started);
    for (;;) {
        pause();
    }
}

static void start_threads(int count) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    pthread_barrier_init(&all_started, nullptr, count + 1);
    for (int i = 0; i < count; i++) {
        pthread_t thread;
        if (pthread_create(&thread, &small, idle, nullptr) != 0) {
            abort();
        }
    }
    pthread_barrier_wait(&all_started);
}

int main(int, char **argv) {
    int size = atoi(argv[2]);
    std::vector<int> numbers;
    std::map<int, int> doubles;
    if (strcmp(argv[1], "frames") == 0) {
        descend(size);
    } else if (strcmp(argv[1], "threads") == 0) {
        start_threads(size - 1);
    } else if (strcmp(argv[1], "elements") == 0) {
        for (int i = 0; i < size; i++) {
            numbers.push_back(i);
            doubles.emplace_hint(doubles.end(), i, 2 * i);
        }
    } else if (strcmp(argv[1], "output") == 0) {
        for (int i = 1; i <= size / 100; i++) {
            printf("line %09d %084d\n", i, 0); // 100 bytes
        }
        fflush(stdout);
    }
    work(numbers, doubles, 3);
}
