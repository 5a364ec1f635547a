#ifndef SAMPLES_H
#define SAMPLES_H

#include <stdio.h>

struct samples {
    int count;
    int values[8];
};

/* Reads one number from each line, until the file ends or samples is full. */
void read_samples(FILE *file, struct samples *samples);

#endif
