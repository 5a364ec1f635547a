#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
static volatile int ticks;
static void tick(int s) { ticks++; }
int main(void) {
  signal(SIGALRM, tick);
  struct itimerval t = {{0, 50000}, {0, 50000}};
  setitimer(ITIMER_REAL, &t, 0);
  int a = 1; // @mark:here
  a++; // @mark:next
  printf("done %d\n", a);
}

//% -pthread
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//~
//> step_over
//+ @next
//~
//> continue_execution
//+ Exited with code 0
