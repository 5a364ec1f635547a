fn risky(n: i32) -> i32 {
    if n > 0 { panic!("too big: {n}"); } // @mark:panics
    n
}
fn main() {
    let first = std::panic::catch_unwind(|| risky(1)); // @mark:first
    let second = std::panic::catch_unwind(|| risky(2)); // @mark:second
    assert!(first.is_err() && second.is_err());
    risky(3); // @mark:last
}

//% --edition 2021
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@first"]}
//> clear_all_breakpoints
//> step_over
//+ @first.*caught a panic: too big: 1
//> continue_execution {"until": "@panics"}
//> step_over
//+ caught a panic: too big: 2.*main at \S*@second
//> continue_execution {"until": "@last"}
//> step_over
//+ Stopped: panic.*too big: 3
