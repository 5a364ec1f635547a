int main(void) {
    int sum = 0; // @mark:here
    for (int i = 0; i < 5; i++) { // @mark:loop
        sum += i; // @mark:body
    }
    return sum - 10;
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here", "@body if i == 99"]}
//> step_over
//+ @loop
//> step_over
//+ @body
//> step_over
//+ @loop
//> step_over
//+ @body
//> step_over
//+ @loop
//> step_over
//+ @body
//> clear_all_breakpoints
//> add_logpoint {"fileFullPath": "step_onto_condition.c", "line": 4, "logMessage": "i is {i}"}
//> step_over {"count": 2}
//+ @body.*i is 3
//> step_over
//+ @loop
//- i is
