// test: nova checks
// The product is from 0 to 38,100, so it has overflowed exactly when it is negative.

fn main() -> i16 {
    get_char() * 300
}
