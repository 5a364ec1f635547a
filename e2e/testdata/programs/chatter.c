// Uses its three streams, and prints what looks like DAP.
#include <stdio.h>

int main(void) {
    char line[100] = "nothing";
    fgets(line, sizeof line, stdin);
    printf("Content-Length: 2\r\n\r\n{}\xff\nread %s\n", line);
    fflush(stdout);
    fputs("an error\n", stderr);
    int total = 0; // @mark:printed
    for (int i = 0; i < 100000; i++) {
        total += printf("line %d\n", i);
    }
    return total == 0; // @mark:end
}
