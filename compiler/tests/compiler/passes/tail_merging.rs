// test: nova
// Two arms do the same, so one is enough.

fn main() {
    let key = get_char();
    if key == 10 {
        put_char(32);
    } else if key == 13 {
        put_char(32);
    }
    put_char(key);
}
