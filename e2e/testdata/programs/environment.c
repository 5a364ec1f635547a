// Prints its environment. A second run can find the write to `count`.
#include <stdio.h>

extern char **environ;
int count;

int main(void) {
    for (char **entry = environ; *entry; entry++) {
        printf("variable %s\n", *entry);
    }
    count = 1;
    return 0; // @mark:end
}
