// test: nova
// The second sum is the first, the product becomes a shift, and the constants combine.

fn main() {
    let a = get_char();
    let b = get_char();
    put_char((a + b) * 4);
    put_char(b + a + 1 + 2);
}
