// Each row! prints an expression and its value. The debugger must give the same in the caller of the next stop().
#![allow(warnings)]
use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, HashMap};
use std::ops::{Add, Deref, Index, Neg};
use std::rc::Rc;

macro_rules! row { ($($e:expr),*) => { $(println!("{}\t{:?}", stringify!($e), $e);)* } }
fn stop() {
    println!("stop"); // @mark:stop
}

#[derive(Clone, Copy, Eq)]
struct Key { id: i32, hits: i32 }
impl PartialEq for Key { fn eq(&self, other: &Key) -> bool { self.id == other.id } }
impl PartialOrd for Key { fn partial_cmp(&self, other: &Key) -> Option<Ordering> { Some(self.cmp(other)) } }
impl Ord for Key { fn cmp(&self, other: &Key) -> Ordering { other.id.cmp(&self.id) } }
impl Add for Key { type Output = Key; fn add(self, other: Key) -> Key { Key { id: self.id + other.id, hits: 100 } } }
impl Neg for Key { type Output = i32; fn neg(self) -> i32 { -self.hits } }
impl Key { fn score(&self, by: i32) -> i32 { self.hits * by } fn make(id: i32) -> Key { Key { id, hits: 0 } } }

#[derive(PartialEq, PartialOrd)]
struct Version(u8, u8);
#[derive(PartialEq)]
struct Unused(u8);
struct Uncalled(u8);
impl PartialEq for Uncalled { fn eq(&self, _: &Uncalled) -> bool { true } }
struct Bare(u8);
struct Stack<T>(Vec<T>);
impl<T> Stack<T> { fn len(&self) -> usize { 99 } }
impl PartialEq<&str> for Key { fn eq(&self, other: &&str) -> bool { self.id == 1 && *other == "one" } }
fn peek(n: &mut i32) -> i32 { *n }
struct Ring(Vec<i32>);
impl Index<usize> for Ring { type Output = i32; fn index(&self, i: usize) -> &i32 { &self.0[i % self.0.len()] } }
struct Second(Key, Key);
impl Deref for Second { type Target = Key; fn deref(&self) -> &Key { &self.1 } }

static LEVEL: i32 = 1;
mod inner {
    pub static LEVEL: i32 = 2;
    pub fn which() -> i32 { 2 }
    pub fn run() { row!(LEVEL, super::LEVEL, crate::LEVEL, which(), super::which()); super::stop(); }
}
fn which() -> i32 { 1 }
fn half(n: u32) -> Option<u32> { if n % 2 == 0 { Some(n / 2) } else { None } }
fn split(n: u32) -> (u32, u32) { (n / 10, n % 10) }
fn mean(a: f32, b: f64) -> (f32, f64) { (a / 2.0, b / 2.0) }
fn length(text: &str) -> usize { text.len() }
fn total(items: &[i32]) -> i32 { items.iter().sum() }
fn shout(text: &str) -> String { text.to_uppercase() }
fn consume(text: String) -> usize { text.len() }
fn twice<T: Add<Output = T> + Copy>(x: T) -> T { x + x }
extern "C" fn as_c(key: Key) -> i32 { key.hits }

fn main() {
    let (a, b, c) = (Key { id: 1, hits: 5 }, Key { id: 1, hits: 9 }, Key { id: 4, hits: 0 });
    let (old, new, unused, uncalled, bare) = (Version(1, 2), Version(1, 3), [Unused(1), Unused(2)], Uncalled(1), Bare(1));
    let (ring, second, some, others) = (Ring(vec![1, 2, 3]), Second(a, c), vec![a, c], vec![b, c]);
    let (maybe, borrowed, few, same) = (Some(a), &a, [1, 2], [1, 2]);
    row!(a == b, a != b, a < c, c <= a, &a == &b, borrowed == &b, some == others, maybe == Some(b), some.contains(&b), (a + c).hits, -a);
    row!(old < new, old == new, few == same, ring[4], second.id, (*second).hits, second.score(2), (1, 2) < (1, 3));

    let (text, numbers) = (String::from("hello"), vec![1, 2, 3]);
    row!(half(8), half(7), split(42), mean(1.0, 3.0), length("abc"), length(&text), total(&numbers), shout(&text), twice(4i32));
    row!(a.score(3), borrowed.score(1), Key::make(7).id, as_c(b), which(), inner::which(), LEVEL, inner::LEVEL);
    consume(text.clone());

    let grid = HashMap::from([((1, 2), 12), ((3, 4), 34)]);
    let (names, ranks) = (HashMap::from([("ann", 1)]), BTreeMap::from([(a, 10), (c, 40)]));
    let shared = Rc::new(1);
    let (again, weak) = (shared.clone(), Rc::downgrade(&shared));
    row!(grid[&(3, 4)], grid.get(&(1, 2)), grid.get(&(9, 9)), names.get("ann") == Some(&1), ranks[&b], numbers.get(1), numbers.last());
    let cell = std::cell::RefCell::new(&5);
    row!(**cell.borrow() + 1, *cell.borrow());
    let (lent, owned) = (std::borrow::Cow::from("x"), std::borrow::Cow::from(String::from("x")));
    row!(lent == "x", lent == owned);
    row!(Rc::strong_count(&shared), Rc::weak_count(&again), weak.strong_count());

    let (byte, single, signed) = (200u8, 0.1f32, -7i8);
    row!(byte / 3, byte << 1, !byte, byte.wrapping_add(100), byte as i8, single * 3.0, single == 0.1, signed % 4, (single * -10.0) as u8);
    let (stack, mut count, up, down) = (Stack(vec![5u8]), 1, Reverse(1), Reverse(2));
    row!(u8::MAX - byte, byte.min(7), -128i8, stack.len(), a == "one", up < down, peek(&mut count));
    stop();
    inner::run();
    let closure = |n: i32| { row!(a.hits + n, old.1); stop(); };
    closure(1);
}
