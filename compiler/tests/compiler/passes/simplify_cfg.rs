// test: nova
// The empty arm is bypassed, and straight lines of blocks are merged.

fn main() {
    if get_char() == 13 {
        put_char(10);
    } else {
    }
    'once: {
        put_char(62);
        break 'once;
    }
    put_char(32);
}
