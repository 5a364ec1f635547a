#include <pthread.h>
pthread_barrier_t gate;
void *work(void *argument) {
    long id = (long)argument;
    pthread_barrier_wait(&gate);
    return (void *)(id + 1); // @mark:here
}
int main(void) {
    pthread_t threads[8];
    pthread_barrier_init(&gate, 0, 8);
    for (long i = 0; i < 8; i++) pthread_create(&threads[i], 0, work, (void *)i);
    for (int i = 0; i < 8; i++) pthread_join(threads[i], 0);
}

//% -pthread
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//> continue_execution
//> continue_execution
//> continue_execution
//> continue_execution
//> continue_execution
//> continue_execution
//> continue_execution
//* id = 0
//* id = 1
//* id = 2
//* id = 3
//* id = 4
//* id = 5
//* id = 6
//* id = 7
//> continue_execution
//+ Exited with code 0
