#include "samples.h"

void read_samples(FILE *file, struct samples *samples) {
    const int capacity = sizeof samples->values / sizeof samples->values[0];
    int value = 0;
    while (!feof(file) && samples->count < capacity) {
        fscanf(file, "%d", &value);
        samples->values[samples->count++] = value;
    }
}
