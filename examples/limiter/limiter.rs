//! A token bucket that should let through bursts of at most five requests, but lets through more.

struct Bucket {
    capacity: u64,
    tokens: u64,
    last_second: u64,
}

impl Bucket {
    fn allow(&mut self, second: u64) -> bool {
        let earned = second - self.last_second;
        self.last_second = second;
        self.tokens += earned.min(self.capacity);
        let allowed = self.tokens > 0;
        if allowed {
            self.tokens -= 1;
        }
        allowed
    }
}

fn main() {
    let mut bucket = Bucket { capacity: 5, tokens: 5, last_second: 0 };
    let steady = [0, 0, 0, 1, 2, 2, 4, 5];
    let passed = steady.into_iter().filter(|&second| bucket.allow(second)).count();
    let burst = (0..20).filter(|_| bucket.allow(60)).count();
    println!("{passed} steady requests passed, then a burst of {burst}");
}
