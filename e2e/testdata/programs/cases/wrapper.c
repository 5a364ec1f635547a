#include <stdlib.h>
int main(int argc, char **argv) {
    const char *mode = getenv("MODE");
    return argc; // @mark:here
}

//$ "$GCC" -g "$SRC" -o app
//$ printf '#!/bin/sh\nMODE=fast ./app one two\necho done $?\n' > run.sh && chmod +x run.sh
//> start_debugging {"fileFullPath": "app", "breakpoints": ["@here"], "via": ["./run.sh"]}
//+ argc = 3.*mode = "fast"
//> continue_execution
//+ Exited with code 3.*run.sh exited with code 0.*done 3
