#include <unistd.h>

int main(void) {
    int ends[2];
    pipe(ends);
    close(ends[0]);
    write(ends[1], "x", 1);
}

//% -w
//> start_debugging {"fileFullPath": "@program", "stopOnEntry": false}
//+ Stopped: SIGPIPE, broken pipe
//> continue_execution
//+ Killed by SIGPIPE
