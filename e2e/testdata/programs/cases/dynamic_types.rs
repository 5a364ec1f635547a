trait Op { fn run(&self, x: i32) -> i32; }
struct Add { n: i32 }
struct Mul { n: i32 }
impl Op for Add { fn run(&self, x: i32) -> i32 { x + self.n } }
impl Op for Mul { fn run(&self, x: i32) -> i32 { x * self.n } }
fn main() {
    let ops: Vec<Box<dyn Op>> = vec![Box::new(Add { n: 2 }), Box::new(Mul { n: 2 })];
    let never: std::rc::Weak<i32> = std::rc::Weak::new();
    println!("{} {:?}", ops.iter().fold(1, |x, op| op.run(x)), never); // @mark:here
}

//% --edition 2021 -Awarnings --crate-name app
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= ops  ->  .*Add.*Mul
//> evaluate_expression {"expression": "never"}
//- dropped
