// Parses and prints regular expressions and JSON.
use regex_syntax::hir::literal::Literals;
use regex_syntax::utf8::Utf8Sequences;
use serde_json::{json, Value};

const ORDER: &str = r#"{"id": 7, "price": 12.625, "tags": ["t\u00e9a", null, true], "stock": {"low": -3, "high": 18446744073709551615}}"#;

fn main() {
    for pattern in [r"(?i)^(?P<word>ab|c[d-f&&[^e]]){2,5}?\b", r"foo(bar|é\x{1F600})+[[:digit:]]*$", r"a(b"] {
        match regex_syntax::Parser::new().parse(pattern) {
            Ok(hir) => println!("{hir} {:?}", Literals::prefixes(&hir)),
            Err(error) => println!("{error}"),
        }
    }
    println!("{}", Utf8Sequences::new('a', '\u{2603}').count());

    let mut order: Value = serde_json::from_str(ORDER).unwrap();
    order["more"] = json!({"list": [1, 2.5e-7, "three"], "empty": {}});
    println!("{:?}", order.pointer("/more/list/1"));
    println!("{}", serde_json::to_string_pretty(&order).unwrap());
    println!("{:?}", serde_json::from_str::<Vec<(u8, Option<f32>)>>("[[1, null], [2, 0.1], [300, 1]]"));
}
