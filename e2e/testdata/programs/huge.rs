// Containers of a million elements, for e2e/testdata/values/huge.rs.tsv.
use std::collections::{BTreeMap, HashMap};

fn main() {
    let v: Vec<i32> = (0..1_000_000).collect();
    let slice = &v[1..];
    let m: HashMap<i32, i32> = v.iter().map(|&i| (i, i * 2)).collect();
    let tree: BTreeMap<i32, i32> = v.iter().map(|&i| (i, i * 2)).collect();
    let text = "x".repeat(v.len());
    println!("{}", slice.len() + m.len() + tree.len() + text.len()); // @mark:stop
}
