// Reports how long a service has been up, in milliseconds.
#include <stdio.h>
#include <stdlib.h>

static long long to_milliseconds(int days, int hours) {
    int seconds = (days * 24 + hours) * 3600;
    return seconds * 1000;
}

int main(int argc, char **argv) {
    int days = argc > 1 ? atoi(argv[1]) : 1;
    printf("%lld ms\n", to_milliseconds(days, 6));
    return 0;
}
