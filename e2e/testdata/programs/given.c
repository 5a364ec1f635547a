// Prints what it was given by its parent.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int constructed;

__attribute__((constructor)) static void construct(void) {
    constructed = 1; // @mark:constructor
}

int main(int argc, char **argv) {
    char line[100] = "", folder[4096];
    const char *mode = getenv("MODE");
    fgets(line, sizeof line, stdin);
    getcwd(folder, sizeof folder);
    printf("%s [%s] in %s, mode %s, ", argv[0], argv[1], strrchr(folder, '/'), mode); // @mark:print
    printf("hangup %s, read %s", signal(SIGHUP, SIG_DFL) == SIG_IGN ? "ignored" : "default", line);
    dprintf(7, "written to 7\n");
    if (argc > 2) raise(SIGTERM);
    return 40 + constructed;
}
