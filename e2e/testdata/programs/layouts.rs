#![allow(unused)]
use std::{any::Any, borrow::Cow, cell::OnceCell, fmt::Debug, io, path::Path, rc::Rc, sync::{Arc, RwLock}};

#[derive(Debug)]
struct Tail<T: ?Sized> { head: u8, tail: T }
enum Never {}
#[repr(C)]
enum Shape { Dot(u8), Line { from: f32, to: u64 } }
#[repr(i8)]
enum Signed { Low(u8) = -5, High(u16) = 100 }

fn double(n: u8) -> u8 { n * 2 }

fn main() {
    let cow: Cow<str> = Cow::Borrowed("cow");
    let slice_tail: &Tail<[u16]> = &Tail { head: 1, tail: [7, 8, 9] };
    let object_tail: Box<Tail<dyn Debug>> = Box::new(Tail { head: 2, tail: 77u128 });
    let text: Rc<str> = "shared".into();
    let names: Arc<[String]> = vec!["x".to_string()].into();
    let path: Rc<Path> = Path::new("/p").into();
    let sure: Result<u8, Never> = Ok(3);
    let shape = Shape::Line { from: 1.0, to: 2 };
    let signed = Signed::Low(1);
    let item = double;
    let pointer: fn(u8) -> u8 = double;
    let offset = 5;
    let closure: Box<dyn Fn(i32) -> i32> = Box::new(move |n| n + offset);
    let any: Box<dyn Any> = Box::new("literal");
    let once = OnceCell::from(3u8);
    let pinned = Box::pin(6u8);
    let lock = RwLock::new(vec![1]);
    let guard = lock.read().unwrap();
    let mut numbers = [1, 2, 3].iter();
    let mut letters = "abc".chars();
    let system = io::Error::from_raw_os_error(2);
    let simple = io::Error::from(io::ErrorKind::NotFound);
    let custom = io::Error::other("bad");
    let parsed: Box<dyn std::error::Error> = "x".parse::<i32>().unwrap_err().into();
    let taken = (numbers.next(), letters.next());
    println!("{taken:?}"); // @mark:stop
}
