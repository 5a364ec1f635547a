fn half(n: u32) -> Option<u32> {
    if n % 2 == 0 { Some(n / 2) } else { None }
}
fn split(n: u32) -> (u32, u32) {
    (n / 10, n % 10)
}
fn number(s: &str) -> Result<i32, Box<dyn std::error::Error>> {
    Ok(s.parse()?)
}
fn main() {
    let text = "12";
    let h = half(8);
    let p = split(42);
    println!("{h:?} {p:?} {:?}", number(text)); // @mark:here
}

//% --edition 2021 -Awarnings --crate-name app
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//> evaluate_expression {"expressions": ["half(8)", "split(42)"]}
//- Some\(0\)|\(4, 0\)
