#![allow(unused)]
#[derive(Debug)] #[repr(u128)] enum Wide { A(u8) = 1, B(u8) = (1 << 70) + 1 }
fn main() {
    let w = Wide::B(4);
    println!("{w:?}"); // @mark:here
}

//% --edition 2021 -Awarnings --crate-name app
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= w  ->  Wide::B\(4\)
