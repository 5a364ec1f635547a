// What generated Rust programs share: random values, and printing.
#![allow(warnings)]
use std::cell::{Cell, RefCell};
use std::collections::*;
use std::io::Write;
use std::num::NonZero;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

static mut TRUTH: Option<std::io::BufWriter<std::fs::File>> = None;
static mut RANDOM_STATE: u64 = 0;
static mut NESTING: usize = 0;

#[inline(never)]
fn write(text: std::fmt::Arguments) { unsafe { TRUTH.as_mut().unwrap().write_fmt(text).unwrap() } }
macro_rules! put { ($($word:tt)*) => { write(format_args!("\t{}", format_args!($($word)*))) } }
#[inline(never)] fn word(text: &str) { put!("{text}") }
#[inline(never)] fn before(probe: u32) { write(format_args!("\nbefore\t{probe}")) }
#[inline(never)] fn after(probe: u32) { write(format_args!("\nafter\t{probe}")) }
#[inline(never)] fn returned(site: u32) { write(format_args!("\nreturned\t{site}")) }
#[inline(never)] fn reach(site: u32) { write(format_args!("\nreach\t{site}\n")); flush() }
#[inline(never)] fn stay() { std::hint::black_box(0); }
fn flush() { unsafe { TRUTH.as_mut().unwrap().flush().unwrap() } }

fn begin() {
    let args: Vec<String> = std::env::args().collect();
    unsafe {
        TRUTH = Some(std::io::BufWriter::new(std::fs::File::create(&args[1]).unwrap()));
        RANDOM_STATE = args[2].parse().unwrap();
    }
}

#[inline(never)]
fn next() -> u64 {
    let mut z = unsafe { RANDOM_STATE = RANDOM_STATE.wrapping_add(0x9e3779b97f4a7c15); RANDOM_STATE };
    z = (z ^ z >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d049bb133111eb);
    z ^ z >> 31
}
fn below(limit: usize) -> usize { next() as usize % limit }

// Only an outermost container may be long.
fn repeat(add: &mut dyn FnMut()) {
    let nesting = unsafe { NESTING };
    let count = if nesting == 0 && below(5) == 0 { 10 + below(150) } else { below(if nesting > 1 { 3 } else { 6 }) };
    unsafe { NESTING += if count > 9 { 2 } else { 1 } };
    for _ in 0..count { add() }
    unsafe { NESTING = nesting };
}

trait Make { fn make() -> Self; }
trait Show {
    fn show(&self);
    fn name(&self) -> &'static str { std::any::type_name::<Self>() }
}
fn make<T: Make>() -> T { T::make() }
fn part<T: Show + ?Sized>(how: &str, it: &T) { word(how); it.show() }
fn holder<T: Show + ?Sized>(how: &str, it: &T) { word("holder("); part(how, it); word(")") }
fn put_bytes(kind: &str, bytes: &[u8], end: &str) {
    put!("{kind}:");
    for byte in bytes { write(format_args!("{byte:02x}")) }
    write(format_args!("{end}"))
}

fn random_integer(bits: u32) -> u128 {
    match below(8) {
        0 => (1 << bits - 1) - below(2) as u128,
        1 => (below(3) as i128 - 1) as u128,
        2 | 3 => (below(200) as i128 - 100) as u128,
        _ => (next() as u128) << 64 | next() as u128,
    }
}
// A number is printed from a copy, so that an optimiser can keep it in a register.
#[inline(never)] fn put_integer<T: std::fmt::Display>(kind: &str, n: T) { put!("{kind}:{n}") }
macro_rules! integers { ($($t:ty)*) => { $(
    impl Make for $t { fn make() -> Self { random_integer(Self::BITS) as Self } }
    impl Show for $t { #[inline] fn show(&self) { put_integer("int", *self) } }
    impl Make for NonZero<$t> { fn make() -> Self { Self::new(make()).unwrap_or(Self::MAX) } }
    impl Show for NonZero<$t> { fn show(&self) { self.get().show() } }
)* } }
integers!(i8 u8 i16 u16 i32 u32 i64 u64 i128 u128 isize usize);

fn random_float() -> f64 {
    match below(6) {
        0 => [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 1e-42, 1e-310, 1e30, 1e300, 0.1][below(10)],
        1 | 2 => (below(2000) as f64 - 1000.0) / 8.0,
        _ => next() as i64 as f64 / (1u64 << below(64)) as f64 / 3.0,
    }
}
impl Make for f32 { fn make() -> Self { random_float() as f32 } }
impl Make for f64 { fn make() -> Self { random_float() } }
impl Show for f32 { #[inline] fn show(&self) { put_bytes("float", &self.to_le_bytes(), "") } }
impl Show for f64 { #[inline] fn show(&self) { put_bytes("float", &self.to_le_bytes(), "") } }
impl Make for bool { fn make() -> Self { below(2) == 0 } }
impl Show for bool { #[inline] fn show(&self) { word(if *self { "word:true" } else { "word:false" }) } }
impl Make for char { fn make() -> Self { ['a', 'Z', ' ', '7', 'é', '日', '😀', '"', '\\', '\n', '\'', ',', '}', '<', '\0', '\u{10ffff}'][below(16)] } }
impl Show for char { #[inline] fn show(&self) { put_integer("char", *self as u32) } }
impl Make for () { fn make() {} }
impl Show for () { fn show(&self) { word("word:()") } }

impl Make for String {
    fn make() -> Self {
        let (count, is_plain) = (if below(12) == 0 { below(200) } else { below(9) }, below(2) == 0);
        let mut it = String::new();
        for _ in 0..count { it.push(if is_plain { (b'a' + below(26) as u8) as char } else { make() }) }
        it
    }
}
impl Show for str { fn show(&self) { put_bytes("text", self.as_bytes(), "("); part("?%.len()", &self.len()); word(")") } }
impl Show for String { fn show(&self) { self.as_str().show() } }
impl Make for &'static str { fn make() -> Self { String::make().leak() } }
impl Make for Box<str> { fn make() -> Self { String::make().into() } }
impl Make for Rc<str> { fn make() -> Self { String::make().into() } }

fn show_items<'a, T: Show + 'a>(kind: &str, items: impl Iterator<Item = &'a T>, is_indexed: bool) {
    word(kind);
    let mut count = 0usize;
    for item in items {
        if is_indexed { put!("=%[{count}]") }
        item.show();
        count += 1;
    }
    part("?%.len()", &count);
    word(")")
}
impl<T: Show> Show for [T] { fn show(&self) { show_items("list(", self.iter(), true) } }
impl<T: Make, const N: usize> Make for [T; N] { fn make() -> Self { std::array::from_fn(|_| make()) } }
impl<T: Show, const N: usize> Show for [T; N] { fn show(&self) { self[..].show() } }
impl<T: Make> Make for Vec<T> { fn make() -> Self { let mut it = Self::new(); repeat(&mut || it.push(make())); it } }
impl<T: Show> Show for Vec<T> { fn show(&self) { self[..].show() } }
impl<T: Make> Make for &'static [T] { fn make() -> Self { Vec::make().leak() } }
impl<T: Make> Make for Box<[T]> { fn make() -> Self { Vec::make().into() } }
impl<T: Make> Make for Arc<[T]> { fn make() -> Self { Vec::make().into() } }
macro_rules! two_ended { ($($c:ident $indexed:literal)*) => { $(
    impl<T: Make> Make for $c<T> {
        fn make() -> Self {
            let mut it = Self::new();
            repeat(&mut || if below(2) == 0 { it.push_back(make()) } else { it.push_front(make()) });
            it
        }
    }
    impl<T: Show> Show for $c<T> { fn show(&self) { show_items("list(", self.iter(), $indexed) } }
)* } }
two_ended!(VecDeque true LinkedList false);

macro_rules! keyed { ($($map:ident $set:ident $prefix:literal)*) => { $(
    impl<K: Make + Ord + std::hash::Hash, V: Make> Make for $map<K, V> {
        fn make() -> Self {
            let mut it = Self::new();
            repeat(&mut || { it.insert(make(), make()); if below(4) == 0 { it.remove(&make()); } });
            it
        }
    }
    impl<K: Show, V: Show> Show for $map<K, V> {
        fn show(&self) {
            word(concat!($prefix, "map("));
            for (key, value) in self { key.show(); part("=%[#]", value) }
            part("?%.len()", &self.len());
            word(")")
        }
    }
    impl<K: Make + Ord + std::hash::Hash> Make for $set<K> { fn make() -> Self { let mut it = Self::new(); repeat(&mut || { it.insert(make()); }); it } }
    impl<K: Show> Show for $set<K> { fn show(&self) { show_items(concat!($prefix, "set("), self.iter(), false) } }
)* } }
keyed!(HashMap HashSet "hash" BTreeMap BTreeSet "");

macro_rules! tuple { ($($t:ident $i:tt)*) => {
    impl<$($t: Make),*> Make for ($($t,)*) { fn make() -> Self { ($($t::make(),)*) } }
    impl<$($t: Show),*> Show for ($($t,)*) { fn show(&self) { word("tuple("); $(part(concat!("=%.", $i), &self.$i);)* word(")") } }
} }
tuple!(A 0 B 1);
tuple!(A 0 B 1 C 2);

impl<T: Make> Make for Option<T> { fn make() -> Self { if below(3) == 0 { None } else { Some(make()) } } }
impl<T: Show> Show for Option<T> {
    fn show(&self) {
        match self { Some(it) => { word("tuple:Some("); part("=%.unwrap()", it) } None => word("word:None(") }
        part("?%.is_some()", &self.is_some());
        word(")")
    }
}
impl<T: Make, E: Make> Make for Result<T, E> { fn make() -> Self { if below(2) == 0 { Ok(make()) } else { Err(make()) } } }
impl<T: Show, E: Show> Show for Result<T, E> {
    fn show(&self) {
        match self { Ok(it) => { word("tuple:Ok("); part("=%.unwrap()", it) } Err(it) => { word("tuple:Err("); part("=%.0", it) } }
        part("?%.is_ok()", &self.is_ok());
        word(")")
    }
}

impl<T: Make> Make for &'static T { fn make() -> Self { Box::leak(make::<Box<T>>()) } }
impl<T: Show + ?Sized> Show for &T { fn show(&self) { holder("=*%", &**self) } }
impl<T: Make> Make for Box<T> { fn make() -> Self { Box::new(make()) } }
impl<T: Show + ?Sized> Show for Box<T> { fn show(&self) { holder("=*%", &**self) } }
impl<T: Make> Make for *const T { fn make() -> Self { if below(5) == 0 { std::ptr::null() } else { Box::into_raw(make::<Box<T>>()) } } }
impl<T: Show> Show for *const T {
    fn show(&self) {
        if self.is_null() { return word("word:null") }
        put!("pointer:{:p}(", *self);
        part("=*%", unsafe { &**self });
        word(")")
    }
}
macro_rules! counted { ($($p:ident)*) => { $(
    impl<T: Make> Make for $p<T> {
        fn make() -> Self {
            let it = Self::new(make());
            while below(3) == 0 { std::mem::forget(it.clone()) }
            while below(4) == 0 { std::mem::forget(Self::downgrade(&it)) }
            it
        }
    }
    impl<T: Show + ?Sized> Show for $p<T> {
        fn show(&self) { put!("counted:{},{}(", Self::strong_count(self), Self::weak_count(self)); part("=*%", &**self); word(")") }
    }
)* } }
counted!(Rc Arc);
impl<T: Make> Make for Cell<T> { fn make() -> Self { Self::new(make()) } }
impl<T: Show> Show for Cell<T> { fn show(&self) { holder("=%", unsafe { &*self.as_ptr() }) } }
impl<T: Make> Make for RefCell<T> { fn make() -> Self { Self::new(make()) } }
impl<T: Show> Show for RefCell<T> { fn show(&self) { holder("=*%.borrow()", &*self.borrow()) } }
impl<T: Make> Make for Mutex<T> { fn make() -> Self { Self::new(make()) } }
impl<T: Show> Show for Mutex<T> { fn show(&self) { holder("=%", &*self.lock().unwrap()) } }

// A generated trait is implemented for a few types, and its objects are printed with the name of the real one.
fn show_dynamic(it: &dyn Show) { put!("dynamic:{}(", it.name()); it.show(); word(")") }

