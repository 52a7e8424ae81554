// test: nova profile
// The key is 53, so the loop goes round 53 times, and one number in four is printed.

fn main() {
    let mut left = get_char();
    while left != 0 {
        if left & 3 == 0 {
            put_char(left);
        }
        left -= 1;
    }
}
