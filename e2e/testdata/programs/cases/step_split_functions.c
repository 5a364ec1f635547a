#include <stdio.h>
#include <stdlib.h>

__attribute__((cold, noinline)) static void complain(int n) { printf("odd: %d\n", n); }

__attribute__((noinline)) int leaf(int n) {
    printf("leaf %d\n", n);
    return n + 1;
}

__attribute__((noinline)) int checked(int n) {
    if (n > 100) {
        complain(n);
        abort();
    }
    int got = leaf(n); // @mark:call
    printf("got %d\n", got); // @mark:after
    return got * 2;
}

int main(int count, char **words) {
    int sum = 0;
    for (int i = 0; i < 3; i++) {
        if (!words[0]) complain(i);
        sum += checked(i * count); // @mark:outer
    }
    return sum - 12;
}

//% -O2
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["leaf"]}
//> step_out
//+ Stopped: step.*#0 checked
//> step_out
//+ Stopped: step.*#0 main
//> clear_all_breakpoints
//> continue_execution {"until": "@call"}
//> step_over
//+ @after
