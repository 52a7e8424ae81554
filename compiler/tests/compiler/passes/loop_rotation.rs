// test: nova
// The test is copied in front of the loop, whose own test then comes last.

fn main() {
    let mut count = get_char();
    while count > 0 {
        put_char(count);
        count -= 1;
    }
}
