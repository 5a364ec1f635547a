fn area(width: i32, height: f64, scale: i32) -> f64 {
    let wide = f64::from(width) > height;
    let result = f64::from(width * scale) * height;
    if wide { result } else { -result } // @mark:stop
}

fn main() {
    println!("{}", area(4, 2.5, 3)); // @mark:call
}
