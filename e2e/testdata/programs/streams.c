#include <stdio.h>

int main(int argc, char **argv) {
    printf("%d argument%s\n", argc - 1, argc == 2 ? "" : "s");
    fflush(stdout);
    fputs("error\n", stderr);
    int c = getchar(); // @mark:copy
    for (; c != EOF; c = getchar()) putchar(c);
}
