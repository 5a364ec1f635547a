#include <stdio.h>

#include "samples.h"
#include "stats.h"

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: stats FILE\n");
        return 2;
    }
    FILE *file = fopen(argv[1], "r");
    if (file == NULL) {
        perror(argv[1]);
        return 1;
    }
    struct samples latencies = {0};
    read_samples(file, &latencies);
    fclose(file);

    if (latencies.count == 0) {
        fprintf(stderr, "%s has no samples\n", argv[1]);
        return 1;
    }
    printf("average latency: %d ms\n", average(&latencies));
    return 0;
}
