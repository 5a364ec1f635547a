#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc > 1) execl("/bin/true", "true", (char *)NULL);
    int status = system("exit 3");
    return WEXITSTATUS(status); // @mark:after
}
