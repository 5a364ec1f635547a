int main(int argc, char **argv) {
    register int total = argc + 40;
    total += 1;
    return total - 42; // @mark:here
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//+ total = 42
//- optimised
