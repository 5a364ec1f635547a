int add(int a, int b) {
    int sum = a + b;
    return sum;
}
int main(void) { return add(1, -1); }

//$ mkdir gone && cp "$SRC" gone/moved.c && rm "$SRC" && "$GCC" -g -O0 gone/moved.c -o app && rm -r gone
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["add"]}
//+ moved.c:2
//+ sourceMap
//> step_over
//+ moved.c:3
