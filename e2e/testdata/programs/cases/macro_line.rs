fn main() {
    let mut texts = vec![];
    for i in 0..4 { // @mark:loop
        texts.push(format!("{i}")); // @mark:format
        assert_eq!(texts.len(), i + 1); // @mark:assert
        println!("pass {}", i); // @mark:print
    }
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@format"]}
//> step_over
//+ @assert
//> continue_execution
//+ @format.*i = 1
//> continue_execution
//+ @format.*i = 2
//> clear_all_breakpoints
//> restart_debugging
//> trace_execution {"locations": ["@format", "@assert", "@print"], "expressions": ["i"]}
//+ ^12 hits
