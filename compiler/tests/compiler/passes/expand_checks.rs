// test: nova checks
// The product overflows exactly when the key is above 109.

fn main() -> i16 {
    get_char() * 300
}
