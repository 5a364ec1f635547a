#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    char folder[4096];
    for (int i = 1; i < argc; i++) {
        printf("[%s]\n", argv[i]);
    }
    printf("ODD=%s\n", getenv("ODD"));
    printf("in %s\n", strrchr(getcwd(folder, sizeof folder), '/'));
    return 0;
}
