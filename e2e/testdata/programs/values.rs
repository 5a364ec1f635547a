// One of each kind of Rust value, for e2e/testdata/values/values.rs.tsv.
#![allow(dead_code, unused_variables)]
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

#[derive(Debug)]
struct Point { x: i32, y: i32 }
struct Meters(f64);
#[derive(Clone, Copy)]
enum Color { Red, Green }
enum Shape { Circle { r: i32 }, Rect(i32, i32), Empty }
enum Token { Word(String), Number(i64), End }
enum List { Cons(i32, Box<List>), Nil }
enum Only { One(i32) }
#[repr(C)] // keeps the niche away from offset 0
struct Account { id: u64, name: String }

static LIMIT: i32 = 10;

fn main() {
    let n = 3i32;
    let byte = 200u8;
    let small = -5i8;
    let huge = 1u128 << 100;
    let ratio = 2.5f64;
    let letter = 'é';
    let unit = ();
    let s = String::from("hi");
    let text = "tea";
    let boxed_text: Box<str> = "box".into();
    let shared_text: Rc<str> = "rc".into();
    let path = std::path::PathBuf::from("/tmp/a");
    let v = vec![1, 2, 3];
    let no_items: Vec<i32> = Vec::new();
    let names = vec![String::from("ann"), String::from("bob")];
    let slice = &v[1..];
    let array = [4u8, 5, 6];
    let mut deque = VecDeque::from([2, 3]);
    deque.push_front(1);
    let m = HashMap::from([(String::from("a"), 1)]);
    let set = HashSet::from([5]);
    let tree: BTreeMap<i32, i32> = (0..200).map(|i| (i, i * 2)).collect();
    let tree_set = BTreeSet::from([2, 1]);
    let point = Point { x: 1, y: 2 };
    let p = &point;
    let raw = p as *const Point;
    let meters = Meters(1.5);
    let boxed = Box::new(Point { x: 3, y: 4 });
    let dynamic: Box<dyn std::fmt::Debug> = Box::new(Point { x: 7, y: 8 });
    let rc = Rc::new(RefCell::new(Point { x: 5, y: 6 }));
    let arc = Arc::new(Mutex::new(7));
    let cell = Cell::new(8);
    let some = Some(String::from("x"));
    let some_empty = Some(String::new());
    let none: Option<String> = None;
    let nested: Option<Option<String>> = Some(None);
    let some_ref = Some(&n);
    let no_ref: Option<&i32> = None;
    let some_bool = Some(false);
    let no_char: Option<char> = None;
    let some_huge = Some(5u128);
    let no_color: Option<Color> = None;
    let inner_niche: Option<Account> = None;
    let inner_some = Some(Account { id: 1, name: String::new() });
    let borrowed = std::borrow::Cow::from("cow");
    let no_huge: Option<Option<u128>> = None;
    let ok: Result<i32, String> = Ok(5);
    let err: Result<i32, String> = Err(String::from("bad"));
    let color = Color::Green;
    let order = 1.cmp(&2);
    let no_order: Option<std::cmp::Ordering> = None;
    let circle = Shape::Circle { r: 2 };
    let rect = Shape::Rect(3, 4);
    let empty = Shape::Empty;
    let tokens = vec![Token::Word(String::from("w")), Token::Number(1), Token::End];
    let list = List::Cons(1, Box::new(List::Nil));
    let only = Only::One(1);
    let t = (1, "a");
    let pairs = ((1, 2), 3);
    let shadowed = 1;
    let shadowed = shadowed + LIMIT;
    println!("{}", shadowed); // @mark:stop
    let later = vec![n];
    println!("{}", later.len());
}
