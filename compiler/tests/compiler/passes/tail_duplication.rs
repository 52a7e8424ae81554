// test: nova profile final
// Each arm gets its own copy of the second test, which it then decides.

fn main() {
    let mut key = get_char();
    while key != 0 {
        let odd = key & 1;
        if odd == 0 { put_char(1) } else { put_char(2) }
        put_char(key);
        put_char(key + 1);
        put_char(key + 2);
        if odd == 0 { put_char(3) } else { put_char(4) }
        key -= 1;
    }
}
