int main(void) {
    int a = 1;
    return a - 1; // @mark:here
}

//$ "$GCC" -g -gsplit-dwarf "$SRC" -o app && rm *.dwo
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//+ \.dwo
