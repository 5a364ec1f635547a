#include <stdio.h>
#include <stdlib.h>

int answer(void);

int main(void) {
    puts("a file's buffer is larger than a terminal's, which moves the heap");
    fflush(stdout);
    int *slot = malloc(sizeof *slot);
    *slot = answer();
    return 0; // @mark:here
}

//$ echo 'int answer(void) { return 1; }' > answer.c && $GCC -shared -fPIC answer.c -o libanswer.so && $GCC -g $SRC -o app -L. -lanswer -Wl,-rpath,"$PWD"
//$ mkdir -p .vscode && echo '{"configurations": [{"name": "x", "type": "lldb", "request": "launch", "program": "${workspaceFolder}/app", "stdio": [null, "out.txt"]}]}' > .vscode/launch.json
//> start_debugging {"configurationName": "x", "breakpoints": ["@here"]}
//$ echo kept >> out.txt
//> find_writes {"expression": "*slot"}
//+ ^\*slot = 1, after 1 write.*Not compared: the output
//$ grep -q kept out.txt
//$ $GCC -shared -fPIC answer.c -o libanswer.so
//> find_writes {"expression": "*slot"}
//+ libanswer.so has been rebuilt
