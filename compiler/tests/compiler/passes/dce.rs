// test: nova
// Value numbering turns `(key + 1) - 1` into `key`, which leaves the sum unused.

fn main() {
    let key = get_char();
    put_char(key + 1 - 1);
}
