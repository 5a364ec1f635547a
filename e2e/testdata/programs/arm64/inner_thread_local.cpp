// Clang gives a static to its function, whichever block declares it, and a thread-local has no location.
int total;
static inline __attribute__((always_inline)) void inlined(int depth) {
    {
        static thread_local int depth = 60;
        total += ++depth;
    }
    total += depth; // @mark:inlined
}
int main(int count, char **) {
    {
        static thread_local int count = 50;
        total += ++count; // @mark:inside
    }
    inlined(3); // @mark:after
    return 0;
}

//$ "$CLANGXX" --target=aarch64-linux-gnu -g "$SRC" -o app
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@inside", "@after", "@inlined"]}
//= count  ->  50
//> continue_execution
//+ count = 1\b
//= count  ->  1
//> continue_execution
//+ @inlined
//= depth  ->  3
