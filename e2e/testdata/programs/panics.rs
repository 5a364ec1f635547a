// Panics with a formatted message, or with a literal one if it has an argument.
fn pick(scores: &[u32], place: usize) -> u32 {
    if place > 3 {
        panic!("no such place");
    }
    scores[place]
}

fn main() {
    let place = std::env::args().count() + 2;
    println!("{}", pick(&[4, 5, 6], place));
}
