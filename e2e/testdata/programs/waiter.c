#include <stdio.h>
#include <sys/prctl.h>

int served;

int main(void) {
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); // the debugger is not our parent
    int request;
    puts("ready");
    fflush(stdout);
    while ((request = getchar()) != EOF) { // @mark:wait
        served++; // @mark:serve
        printf("%d\n", served);
        fflush(stdout);
    }
    return 0;
}
