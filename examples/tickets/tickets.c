// Walks a support ticket through its states.
#include <stdio.h>
#include <stdlib.h>

enum state { OPENED, ASSIGNED, ESCALATED, CLOSED };

static int hours_allowed(enum state state) {
    switch (state) {
    case OPENED: return 4;
    case ASSIGNED: return 48;
    case CLOSED: return 0;
    default: abort();
    }
}

int main(void) {
    const enum state history[] = {OPENED, ASSIGNED, ESCALATED, CLOSED};
    int total = 0;
    for (size_t step = 0; step < sizeof history / sizeof *history; step++) {
        total += hours_allowed(history[step]);
    }
    printf("%d hours\n", total);
    return 0;
}
