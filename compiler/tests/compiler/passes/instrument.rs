// test: nova instrument
// The entry and both edges of the branch get a probe.

fn main() {
    if get_char() == 10 {
        put_char(7);
    }
}
