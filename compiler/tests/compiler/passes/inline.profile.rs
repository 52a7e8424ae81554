// test: nova profile
// `show` is too large to inline at a guess. The profile has it inlined in the loop, and only there.

fn show(key: Int) {
    put_char(key + 1); put_char(key + 2); put_char(key + 3); put_char(key + 4);
    put_char(key + 5); put_char(key + 6); put_char(key + 7); put_char(key + 8);
    put_char(key + 9); put_char(key + 10); put_char(key + 11);
}

fn main() {
    let mut key = get_char();
    if key == 1 {
        show(get_char());
    }
    while key != 0 {
        show(key);
        key -= 1;
    }
}
