#include <signal.h>
static void handle(int number) {}
int twice(int n) { return 2 * n; }
int main(void) {
    signal(SIGALRM, handle);
    return twice(0); // @mark:stop
}
