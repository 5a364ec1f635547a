// Values and expressions that are easy to get wrong. traps_test.go has the right answers.
use std::collections::VecDeque;

fn main() {
    let (flags, mask, mut count) = (6u32, 2u8, 5);
    let (borrowed, boxed) = (&mut count, Box::new(7));
    let queue = &VecDeque::from([1, 2, 3]);
    println!("{flags} {mask} {borrowed} {boxed} {queue:?}"); // @mark:stop
}
