// Exits while its threads are still starting others.
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static void *spawn(void *depth) {
    pthread_t child;
    if ((long)depth < 4) {
        pthread_create(&child, NULL, spawn, (void *)((long)depth + 1));
    }
    pause();
    return NULL;
}

int main(void) {
    pthread_t child;
    puts("leaving");
    for (int i = 0; i < 3; i++) {
        pthread_create(&child, NULL, spawn, NULL);
    }
    return 7;
}
