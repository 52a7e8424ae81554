// test: nova
// The product is made once, before the loop.

fn main() {
    let key = get_char();
    while get_char() != key * key {}
}
