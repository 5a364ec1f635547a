#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct login {
    const char *user;
    const char *password;
};

int main(void) {
    struct login login = {"bob", getenv("PASS")};
    const char *key = "name", *token = "IDENT";
    char header[64] = "ghp_";
    for (int i = 0; i < 18; i++) {
        strcat(header, "x7");
    }
    puts(header); // @mark:stop
    return 0; // @mark:end
}
