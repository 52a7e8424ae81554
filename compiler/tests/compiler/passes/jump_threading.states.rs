// test: cray profile
// Each state of a hot state machine goes straight to the next, past the head of the loop.

fn main() {
    let (mut left, mut state) = (get_char(), 0);
    loop {
        if state == 0 {
            put_char(left);
            state = 1;
        } else if state == 1 {
            left -= 1;
            state = 2;
        } else if left == 0 {
            break;
        } else {
            state = 0;
        }
    }
}
