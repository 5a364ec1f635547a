// Draws a histogram of the numbers on its command line.
#include <stdio.h>
#include <stdlib.h>

enum { BUCKETS = 8 };

struct histogram {
    int low, high;
    int counts[BUCKETS];
};

static void fit(struct histogram *histogram, int count, char **numbers) {
    histogram->low = histogram->high = atoi(numbers[0]);
    for (int i = 1; i < count; i++) {
        int sample = atoi(numbers[i]);
        if (sample < histogram->low) histogram->low = sample;
        if (sample > histogram->high) histogram->high = sample;
    }
}

static void record(struct histogram *histogram, int sample) {
    int width = (histogram->high - histogram->low) / BUCKETS;
    int bucket = (sample - histogram->low) / width;
    histogram->counts[bucket < BUCKETS ? bucket : BUCKETS - 1]++;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: histogram NUMBER...\n");
        return 2;
    }
    struct histogram *histogram = calloc(1, sizeof *histogram);
    fit(histogram, argc - 1, argv + 1);
    for (int i = 1; i < argc; i++) record(histogram, atoi(argv[i]));
    for (int i = 0; i < BUCKETS; i++) printf("%d %.*s\n", i, histogram->counts[i], "####################");
    free(histogram);
    return 0;
}
