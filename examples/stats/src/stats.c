#include "stats.h"

static int total(const struct samples *samples) {
    int sum = 0;
    for (int i = 0; i < samples->count; i++) {
        sum += samples->values[i];
    }
    return sum;
}

int average(const struct samples *samples) {
    int sum = total(samples);
    return sum / samples->count;
}
