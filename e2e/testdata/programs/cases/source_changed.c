int main(void) {
    int a = 1; // @mark:here
    a += 10;
    return a - 11;
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//$ sed -i '1i int first_new_line;\nint second_new_line;' "$SRC"
//> step_over
//+ a \+= 10|changed since|newer than
