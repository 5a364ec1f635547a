#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
  if (!fork()) {
    puts("hello"); // @mark:here
    return 0;
  }
  wait(0);
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//+ Exited with code 0.*Breakpoint 1 was never hit.*forked once.*follow="child".*hello
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"], "follow": "child"}
//+ Stopped: breakpoint.*in a child
