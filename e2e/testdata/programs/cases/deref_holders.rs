use std::{cell::{Cell, RefCell}, mem::ManuallyDrop, pin::Pin, rc::Rc, sync::{Mutex, RwLock}};
fn main() {
    let shared = Rc::new(7);
    let (cell, plain) = (RefCell::new(shared.clone()), Cell::new(shared.clone()));
    let (mutex, lock) = (Mutex::new(shared.clone()), RwLock::new(shared.clone()));
    let (guard, writer) = (mutex.lock().unwrap(), lock.write().unwrap());
    let (pinned, kept) = (Pin::new(shared.clone()), ManuallyDrop::new(shared.clone()));
    let (boxed, number) = (ManuallyDrop::new(Box::new(8)), Mutex::new(9));
    let mut counter = number.lock().unwrap();
    println!("{} {} {} {} {} {} {}", **cell.borrow(), **guard, **writer, *pinned, **kept, **boxed, *counter); // @mark:here
}

//% --edition 2021 -Awarnings --crate-name app
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= *cell.borrow()  ->  7 <strong=7>
//= **cell.borrow()  ->  7$
//= *plain  ->  7$
//= *guard  ->  7 <strong=7>
//= **guard  ->  7$
//= **writer  ->  7$
//= *pinned  ->  7$
//= *kept  ->  7 <strong=7>
//= **kept  ->  7$
//= **boxed  ->  8$
//= *counter + 1  ->  10$
