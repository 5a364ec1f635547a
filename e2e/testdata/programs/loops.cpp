// The calls above the loop end only by a throw.
#include <cstdio>

static volatile long sink;

static void leaf() {
    for (int i = 0; i < 2000000; i++) sink = sink + i;
    throw 1;
}

static void middle() { leaf(); }

static void run(int wanted) {
    std::puts("looping");
    while (wanted != 0) {
        try {
            middle();
        } catch (int) {
        }
    }
}

int main() { run(7); }
