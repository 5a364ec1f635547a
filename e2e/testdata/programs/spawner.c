#include <stdlib.h>

int main(void) {
    int status = system("exit 3");
    return WEXITSTATUS(status); // @mark:after
}
