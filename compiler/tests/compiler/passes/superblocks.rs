// test: cray profile
// The loop is one trace, and gets a second copy of itself with temporaries of its own.

fn main() -> i64 {
    let (mut left, mut sum) = (get_char(), 0);
    while left != 0 {
        sum += left * left;
        left -= 1;
    }
    sum as i64
}
