pub fn main() {
    print("READY\n");
    let mut total = 0;
    loop {
        match get_char() {
            13 => break,
            digit @ 48..=57 => total = total * 10 + digit - '0' as Int,
            letter => put_char(letter + 1),
        }
    }
    show(total);
    show(-total);
    show(0);
}
