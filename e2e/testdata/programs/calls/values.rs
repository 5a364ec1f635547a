// Calls with each kind of argument and result.
#[derive(Clone, Copy)]
struct Point {
    x: i32,
    y: i32,
}

enum Shape {
    Dot,
    Square(u32),
}

fn clamp(value: i64, low: i64, high: i64) -> i64 {
    if value > high { low } else { value }
}

fn find(items: &[i32], wanted: i32) -> Option<usize> {
    let mut at = 0;
    while at < items.len() {
        if items[at] == wanted {
            return Some(at);
        }
        at += 1;
    }
    None
}

fn shout(text: &str, mark: char) -> String {
    format!("{}{}", text, mark)
}

fn length(text: String) -> Result<u8, bool> {
    if text.is_empty() { Err(true) } else { Ok(text.len() as u8) }
}

fn area(shape: &Shape) -> f64 {
    match shape {
        Shape::Dot => 0.0,
        Shape::Square(side) => (side * side) as f64,
    }
}

impl Point {
    fn swapped(&self) -> Point {
        Point { x: self.y, y: self.x }
    }
}

fn fail(code: u8) {
    panic!("code {}", code);
}

fn attempt() {
    fail(3);
}

fn large(first: &i32, each: i32) -> i32 {
    let frame = [each; 2000];
    frame[3] + *first
}

fn wide(numbers: (u8, [u8; 3])) -> u8 {
    numbers.0
}

fn main() {
    clamp(300, 0, 255);
    find(&[3, 4, 5], 5);
    find(&[], 5);
    let text = shout("héllo", '!');
    let _ = length(text);
    area(&Shape::Dot);
    area(&Shape::Square(3));
    Point { x: 1, y: -2 }.swapped();
    let _ = std::panic::catch_unwind(attempt);
    clamp(1, 0, 255);
    large(&4, 2);
    wide((0, [1, 2, 3]));
}
