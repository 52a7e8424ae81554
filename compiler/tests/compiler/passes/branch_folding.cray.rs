// test: cray
// A jump to a short return becomes that return.

#[inline(never)]
fn answer() {
    if clock() < 0 {
        put_char(45);
    } else {
        put_char(43);
    }
}

fn main() {
    answer();
}
