// test: nova checks
// The first access has made the check that the second would repeat.

static BITS: Table<Int, 4> = Table([1, 2, 4, 8]);

fn main() {
    let key = get_char();
    put_char(BITS[key]);
    put_char(BITS[key]);
}
