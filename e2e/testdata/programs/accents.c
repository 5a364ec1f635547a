// Every name and text here has a letter outside ASCII.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern char **environ;

struct größe { int höhe; };
int zähler;

static int añadir(int número, const char *texto) {
    struct größe maß = {número};
    zähler += maß.höhe; // @mark:add
    return zähler;      // @mark:added
}

int main(int argc, char **argv) {
    for (char **entry = environ; *entry; entry++) {
        if (!strncmp(*entry, "LANG", 4) || !strncmp(*entry, "LC_", 3) || !strncmp(*entry, "PYTHON", 6)) {
            printf("locale: %s\n", *entry);
        }
    }
    printf("got %s and %s, home [%s]\n", argv[argc - 1], getenv("GREETING"), getenv("HOME"));
    for (int i = 0; i < 6; i++) {
        añadir(i, "naïve ☃");
    }
    int *niño = NULL;
    return *niño;
}
