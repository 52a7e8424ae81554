// test: cray profile
// The trace that never ran goes to the end, so that no hot jump has to cross it.

fn main() {
    let mut left = get_char();
    while left != 0 {
        if left > 100 {
            put_char(33);
            put_char(get_char());
        } else if left & 1 == 0 {
            put_char(left);
            put_char(44);
        }
        left -= 1;
    }
    put_char(46);
}
