// Each function logs its call first, and CALLS counts those before it.
#![allow(dead_code, static_mut_refs)]
use std::{fmt, future::Future, pin::{pin, Pin}, task::{Context, Poll, Waker}};

static mut CALLS: u32 = 0;
fn note(tag: &str) -> u32 {
    unsafe { println!("call {CALLS} {tag}"); CALLS += 1; CALLS }
}

struct Stack<T>(Vec<T>);
impl<T> Stack<T> {
    fn push(&mut self, item: T) {
        note(if size_of::<T>() == 1 { "push-u8" } else { "push-str" });
        self.0.push(item)
    }
    async fn load(&self) {
        note("load");
        Yield(false).await
    }
}

trait Shape {
    fn area(&self) -> u32;
    fn double(&self) -> u32 { note("double") }
}
struct Square;
impl Shape for Square { fn area(&self) -> u32 { note("area-square") } }
impl<T> Shape for Stack<T> { fn area(&self) -> u32 { note("area-stack") } }
impl fmt::Display for Square {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result { note("fmt"); Ok(()) }
}

mod geo {
    pub fn write(n: u32) -> u32 {
        super::note("geo-write");
        let closure = || super::note("closure") + n;
        closure()
    }
    impl super::Square { pub fn side(&self) -> u32 { super::note("side") } }
}
fn write() -> u32 { note("write") }
fn largest<T: PartialOrd>(a: T, b: T) -> T {
    note("largest");
    if a > b { a } else { b }
}
fn ghost<T>(item: T) -> T { item }
fn get() {}

struct Yield(bool);
impl Future for Yield {
    type Output = ();
    fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<()> {
        if std::mem::replace(&mut self.0, true) { Poll::Ready(()) } else { Poll::Pending }
    }
}

async fn fetch(id: u32, name: &str) -> usize {
    note("fetch"); // @mark:fetch
    Yield(false).await;
    async { Yield(false).await }.await;
    id as usize + name.len()
}
async fn relay<T>(item: T) -> T {
    note("relay");
    Yield(false).await;
    item
}

static mut ROUNDS: u32 = 0;
fn again() -> bool {
    unsafe { if ROUNDS == 0 { note("serve"); } ROUNDS = (ROUNDS + 1) % 3; ROUNDS != 0 }
}
// No instruction of its body comes before the loop.
async fn serve() {
    loop {
        if !again() { break }
        let kept = [7u64; 2]; // it puts the future's state at an offset
        Yield(false).await;
        assert_eq!(kept[0], 7);
    }
}

// This is what async_trait makes of an `async fn`.
macro_rules! boxed {
    ($async:tt fn $name:ident($argument:ident: u32) $body:tt) => {
        fn $name($argument: u32) -> Pin<Box<dyn Future<Output = u32>>> { Box::pin($async move $body) }
    };
}
boxed! { async fn store(key: u32) {
    note("store");
    Yield(false).await;
    key
} }

fn run<F: Future>(future: F) {
    let mut future = pin!(future);
    while future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {}
}

fn main() {
    note("main"); // @mark:main
    let mut bytes = Stack(vec![]);
    bytes.push(1u8);
    Stack(vec![]).push("a");
    let _ = (Square.area(), bytes.area(), Square.double(), Square.side(), Square.to_string(), bytes.0.get(0));
    let _ = (geo::write(1), write(), largest(1, 2), largest(1.0, 2.0));
    let (first, second) = (fetch(7, "ab"), fetch(8, "c"));
    note("built");
    run(first);
    run(second);
    run(bytes.load());
    run(relay(1u8));
    run(relay("a"));
    run(serve());
    run(serve());
    let (first, second) = (store(1), store(2));
    run(first);
    run(second);
}
