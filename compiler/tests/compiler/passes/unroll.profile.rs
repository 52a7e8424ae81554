// test: nova profile final
// No counter steps here, but the profile shows two trips.

fn main() {
    let key = get_char();
    let mut side = 0;
    loop {
        put_char(key + side); put_char(side + 1); put_char(side + 2); put_char(side + 3);
        if side == 64 {
            break;
        }
        side = 64;
    }
}
