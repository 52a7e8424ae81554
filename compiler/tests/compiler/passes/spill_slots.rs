// test: nova all
// The two keys are never live together, so they share a word.

#[inline(never)]
fn square() {
    put_char(get_char() * get_char());
}

fn main() {
    let first = get_char();
    square();
    put_char(first);
    let second = get_char();
    square();
    put_char(second);
}
