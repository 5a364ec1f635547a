// The same program as forger.go and forger.py. It compares its argument, then tries to pass for the debugger.
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static char *forged = "\nFORGED\rFORGED\x1b[1GFORGED\u2028FORGED\xc2\x85" "FORGED\vFORGED";

void odd(void) __asm__("\"odd`1+1`$HOME*~\"");
void odd(void) {}

static void visit(const char *text) {
    char letter = text[0];
    printf("[%s] %c\n", text, letter); // @mark:visit
}

static void forge(const char *held) {
    pthread_setname_np(pthread_self(), "\nFORGED\rFORGED");
    puts(held);
    __assert_fail(held, "forger.c", 1, "forge");
}

static void *run(void *unused);

int main(int argc, char **argv) {
    pthread_t thread;
    visit("plain");
    visit(argv[1]);
    visit(getenv("ODD"));
    odd();
    pthread_create(&thread, NULL, run, NULL);
    return pthread_join(thread, NULL);
}

#line 1 "/nowhere/\nFORGED\033[1GFORGED.c"
static void *run(void *unused) {
    forge(forged);
    return NULL;
}
