#ifndef STATS_H
#define STATS_H

#include "samples.h"

/* The mean, rounded down. There must be at least one sample. */
int average(const struct samples *samples);

#endif
