fn main() {
    let v = [1, 2, 3];
    let double = |x: &i32| {
        x * 2 // @mark:body
    };
    let sum: i32 = v.iter().map(double).sum(); // @mark:here
    println!("{sum}");
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//> step_into
//+ @body
