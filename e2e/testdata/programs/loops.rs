fn leaf(rounds: u64) -> u64 {
    (0..rounds).map(|i| i % 3).sum()
}

fn run(wanted: u64) {
    println!("looping");
    for pass in 0u64.. {
        if leaf(1000 + pass % 2) == wanted {
            break;
        }
    }
}

fn main() {
    run(7);
}
