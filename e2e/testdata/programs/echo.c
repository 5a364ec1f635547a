#include <stdio.h>
#include <string.h>

int main(void) {
    char line[64] = "";
    int lines = 0;
    for (;;) {
        if (fgets(line, sizeof line, stdin) == NULL) return lines; // @mark:read
        printf("%.*s\n", (int)strcspn(line, "\n"), line); // @mark:echo
        lines++;
    }
}
