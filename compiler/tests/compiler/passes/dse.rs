// test: nova
// The first store to each word is overwritten before the load that could see it.

fn main() -> i16 {
    let mut table: Table<Int, 2> = Table([1, 2]);
    table[0] = get_char();
    table[get_char() & 1]
}
