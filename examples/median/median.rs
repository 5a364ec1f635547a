//! Prints the median and the slowest response time of each route.
use std::collections::BTreeMap;

const REQUESTS: [(&str, u32); 7] =
    [("/cart", 48), ("/home", 12), ("/cart", 95), ("/home", 15), ("/login", 230), ("/cart", 51), ("/home", 11)];

fn percentile(sorted: &[u32], percent: usize) -> u32 {
    let rank = sorted.len() * percent / 100;
    sorted[rank]
}

fn summarize(route: &str, times: &mut [u32]) -> String {
    times.sort_unstable();
    format!("{route}: median {} ms, slowest {} ms", percentile(times, 50), percentile(times, 100))
}

fn main() {
    let mut by_route: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
    for (route, millis) in REQUESTS {
        by_route.entry(route).or_default().push(millis);
    }
    for (route, times) in &mut by_route {
        println!("{}", summarize(route, times));
    }
}
