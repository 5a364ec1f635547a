// Prints the variables whose names begin with X_, in order, with each control character as its number.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    for (char name[] = "X_A"; name[2] <= 'Z'; name[2]++) {
        const char *value = getenv(name);
        if (!value) continue;
        printf("%s=", name);
        for (; *value; value++) printf(*value < ' ' ? "<%d>" : "%c", *value);
        puts("");
    }
}
