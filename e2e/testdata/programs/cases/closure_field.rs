struct Cfg { retries: i32 }
fn main() {
    let cfg = Cfg { retries: 6 };
    let f = |d: i32| {
        d + cfg.retries // @mark:here
    };
    println!("{}", f(2));
}

//% --edition 2021 -Awarnings --crate-name app
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= cfg.retries  ->  6
