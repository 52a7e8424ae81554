// test: nova all
// `next` is inlined, and `show` may not be.

fn next(key: Int) -> Int {
    key + 1
}

#[inline(never)]
fn show(key: Int) {
    put_char(key);
}

fn main() {
    show(next(get_char()));
}
