// test: nova
// A key has seven bits, so the mask and the test are needless. `mark` is 33 at the only call.

fn show(mark: Int) {
    let key = get_char() & 255;
    if key < 200 {
        put_char(key + mark);
    }
}

fn main() {
    show(33);
}
