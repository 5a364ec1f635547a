struct Stack<T> { v: Vec<T> }
impl<T> Stack<T> {
    fn depth(&self) -> usize {
        self.v.len()
    }
}
// Its first instruction is of a comparison that is inlined.
fn largest<T: PartialOrd + Copy>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
fn main() {
    let st = Stack { v: vec![1, 2, 3] };
    println!("{} {}", st.depth(), largest(1, 2));
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["Stack::depth", "largest"]}
//+ #0 \S*depth
//> continue_execution
//+ #0 \S*largest
//= a * 10 + b  ->  12
