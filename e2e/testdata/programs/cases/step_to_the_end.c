#include <pthread.h>
#include <unistd.h>

static void *work(void *unused) {
    pthread_exit(unused); // @mark:leave
}

int main(int count, char **words) {
    if (count > 1) return 5;
    pthread_t thread;
    pthread_create(&thread, 0, work, 0);
    pthread_join(thread, 0);
    execl(words[0], words[0], "again", (char *)0); // @mark:exec
}

//% -pthread
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@leave"]}
//> step_over
//+ the thread is ending
//> step_out
//+ has not moved.*continue_execution
//> continue_execution {"until": "@exec"}
//> step_over
//+ replaced itself by exec
//> continue_execution
//+ Exited with code 5
