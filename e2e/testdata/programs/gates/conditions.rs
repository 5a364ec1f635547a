// As conditions.c, with each condition between `if` and the brace.
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Kind { Plain, Rare, Odd }
struct Point(i32, i32);
struct Item { id: u64, delta: i8, weight: f64, ratio: f32, kind: Kind, name: String, counts: Vec<u32>, at: Point, next: Option<u16>, letter: char }
static mut SEEN: Vec<(u32, usize)> = Vec::new();

#[allow(static_mut_refs)]
fn note(line: u32, i: usize) { unsafe { SEEN.push((line, i)) } }

fn check(i: usize, item: &Item, word: &str, part: &[u32], boxed: &Box<Point>, shared: &Rc<Point>, grid: [i16; 3], odd: bool) {
    let wide = &(i as i64 - 60);
    if i % 7 == 3 { note(line!(), i) }
    if item.id * 3 + 1 > 200 && !odd { note(line!(), i) }
    if item.delta < -20 || item.delta / 9 == 3 { note(line!(), i) }
    if (item.delta as u8) > 200 { note(line!(), i) }
    if !item.id & 5 == 4 { note(line!(), i) }
    if *wide % 4 == -1 { note(line!(), i) }
    if -*wide >> 2 > 5 { note(line!(), i) }
    if item.weight * 2.0 > i as f64 - 30.5 { note(line!(), i) }
    if item.ratio == 0.1 { note(line!(), i) }
    if item.kind == Kind::Rare { note(line!(), i) }
    if item.name == "two" { note(line!(), i) }
    if word != "one" && word.len() == 3 { note(line!(), i) }
    if word.starts_with("tw") { note(line!(), i) }
    if item.counts.len() > 1 && item.counts[1] > 50 { note(line!(), i) }
    if !part.is_empty() && part[0] % 3 == 0 { note(line!(), i) }
    if item.at.0 - item.at.1 > 40 { note(line!(), i) }
    if boxed.1 == 2 || shared.0 == 9 { note(line!(), i) }
    if grid[i % 3] > 100 { note(line!(), i) }
    if item.next == None { note(line!(), i) }
    if item.next == Some(4) { note(line!(), i) }
    if item.next.is_some() && item.letter == 'c' { note(line!(), i) }
}

#[allow(static_mut_refs)]
fn main() {
    let (names, kinds) = (["one", "two", "", "twos"], [Kind::Plain, Kind::Rare, Kind::Odd]);
    for i in 0..120usize {
        let n = i as i32;
        let item = Item {
            id: i as u64, delta: (i * 37) as i8, weight: i as f64 * 0.3, ratio: (i % 10) as f32 / 10.0, kind: kinds[i % 3], name: names[i % 4].into(),
            counts: vec![i as u32; i % 4], at: Point(n, n % 50), next: (i % 3 > 0).then_some(i as u16 % 5), letter: (b'a' + i as u8 % 4) as char,
        };
        check(i, &item, names[i / 2 % 4], &item.counts, &Box::new(Point(n, n % 5)), &Rc::new(Point(n % 11, 0)), [i as i16, 0, 2 * i as i16], i % 2 == 1);
    }
    print!("{}", unsafe { SEEN.iter().map(|(line, i)| format!("true {line} {i}\n")).collect::<String>() });
    std::hint::black_box(0); // @mark:end
}
