use std::future::Future;
use std::task::{Context, Waker};

async fn add(n: i32) -> i32 {
    n + 5 // @mark:body
}

async fn outer() -> i32 {
    let first = add(1).await; // @mark:first
    add(first).await // @mark:second
}

fn main() {
    let _ = Box::pin(outer()).as_mut().poll(&mut Context::from_waker(Waker::noop()));
}

//% --edition 2021
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@first"]}
//> step_into
//+ @body.*n = 1
//> continue_execution {"until": "@second"}
//> step_into {"target": "add"}
//+ @body.*n = 6
