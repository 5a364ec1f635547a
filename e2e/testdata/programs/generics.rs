use std::hint::black_box;

struct Stack<T>(Vec<T>);

#[inline(never)]
fn first<T: Clone>(all: &[T]) -> T {
    all[0].clone() // @mark:first
}

impl<T: Clone> Stack<T> {
    #[inline(never)]
    fn top<U: From<T>>(&self) -> Option<U> {
        Some(first(&self.0).into())
    }
}

#[inline(never)]
fn in_memory() -> i32 {
    let mut cells = [1; 40];
    black_box(&mut cells);
    cells[3] // @mark:memory
}

fn main() {
    let stack = Stack(vec![String::from("a")]);
    let top: Option<Box<str>> = black_box(&stack).top();
    println!("{top:?} {}", in_memory());
}
