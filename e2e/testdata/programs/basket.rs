fn main() {
    let names = vec![String::from("tea"), String::from("jam"), String::new()];
    let squares = vec![7u64; 1_000_000];
    for i in 0..names.len() {
        let pair = (i, names[i].len());
        let found: Option<String> = names.get(i + 1).cloned();
        std::hint::black_box((&pair, &found)); // @mark:log
        std::hint::black_box(&squares); // @mark:stop
    }
}
