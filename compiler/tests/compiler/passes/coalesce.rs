// test: nova
// The copies that stood for the phi disappear.

fn main() {
    let mut sum = get_char();
    loop {
        sum += get_char();
        put_char(sum);
    }
}
