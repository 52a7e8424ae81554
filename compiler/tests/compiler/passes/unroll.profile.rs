// test: nova profile final
// No counter steps here, but the profile shows two trips.

fn main() {
    let key = get_char();
    let mut side = 0;
    loop {
        put_char(key + side);
        if side == 64 {
            break;
        }
        side = 64;
    }
}
