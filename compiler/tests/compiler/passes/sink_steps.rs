// test: nova final
// The loop over an iterator ends up as a counted one.

fn main() {
    for key in (65..90 as Int).step_by(2) {
        put_char(key);
    }
}
