#include <signal.h>

static volatile sig_atomic_t traps;

static void count(int number) { traps += number == SIGTRAP; }

int main(void) {
    signal(SIGTRAP, count);
    raise(SIGTRAP);
    return 10 + traps;
}

//%
//> start_debugging {"fileFullPath": "@program", "stopOnEntry": false}
//+ SIGTRAP.*Its handler runs
//> continue_execution
//+ Exited with code 11
