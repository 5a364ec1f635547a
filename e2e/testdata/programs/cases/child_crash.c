#include <stdio.h>
#include <unistd.h>
#include <sys/wait.h>
int work(int n) { int *p = n == 3 ? 0 : &n; return *p * 2; }
int main(void) {
    if (fork() == 0) { printf("child %d\n", work(3)); _exit(0); }
    int st; wait(&st);
    printf("parent done\n");
    return 0;
}

//%
//> start_debugging {"fileFullPath": "@program", "stopOnEntry": false}
//+ Exited with code 0.*killed by SIGSEGV.*follow="child"
//> start_debugging {"fileFullPath": "@program", "stopOnEntry": false, "follow": "child"}
//+ Stopped: SIGSEGV.*n = 3
