#![allow(unused)]
use std::{cell::RefCell, rc::Rc};

struct Boxed { key: u32, next: Option<Box<Boxed>> }
struct Shared { key: u32, next: Option<Rc<RefCell<Shared>>> }
#[repr(u8)]
enum Shape { Dot, Line(u16) }

fn main() {
    let boxed = Some(Box::new(Boxed { key: 1, next: Some(Box::new(Boxed { key: 2, next: None })) }));
    let first = Rc::new(RefCell::new(Shared { key: 1, next: None }));
    let second = Rc::new(RefCell::new(Shared { key: 2, next: Some(first.clone()) }));
    first.borrow_mut().next = Some(second.clone());
    let pairs = vec![(1u8, "a"), (255, "b")];
    let shape = Shape::Line(9);
    println!("{}", pairs.len()); // @mark:stop
}
