// Does the awkward things that its arguments name, in turn.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int work(int n) {
    return n + 1; // @mark:work
}

// The child passes the line of the parent's breakpoint, and must not die of it.
static void forks(void) {
    int status = -1;
    if (fork() == 0) {
        printf("child %d\n", work(1));
        exit(5);
    }
    wait(&status);
    int shell = system("exit 6");
    work(WEXITSTATUS(status) * 10 + WEXITSTATUS(shell));
}

static void floods(long lines) {
    for (long i = 0; i != lines; i++) {
        printf("flood %ld %0200d\n", i, 0); // @mark:flood
    }
}

static void prints_bytes(void) {
    for (int byte = 255; byte >= 0; byte--) {
        putchar(byte);
    }
    puts("\n\xe2\x82 cut\nContent-Length: 2\r\n\r\n{}\n{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}");
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        const char *act = argv[i];
        if (!strcmp(act, "fork")) forks();
        if (!strcmp(act, "flood")) floods(-1);
        if (!strcmp(act, "burst")) floods(6000);
        if (!strcmp(act, "bytes")) prints_bytes();
        if (!strcmp(act, "work")) work(argc);
        if (!strcmp(act, "read")) getchar();
        if (!strcmp(act, "exec")) execv(argv[i] = argv[0], argv + i);
        if (!strcmp(act, "close")) close(1), close(2);
        if (!strcmp(act, "orphan") && fork() == 0) pause();
        if (!strcmp(act, "sleep"))
            pause(); // @mark:sleep
    }
    return 7;
}
