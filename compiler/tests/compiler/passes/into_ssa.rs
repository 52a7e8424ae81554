// test: nova
// `sum` has two definitions, which meet in a phi at the loop's header.

fn main() {
    let mut sum = 0;
    loop {
        sum += get_char();
        put_char(sum);
    }
}
