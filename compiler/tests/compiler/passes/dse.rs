// test: nova
// The first store to `table[0]` is overwritten before any load could see it.

fn main() -> i16 {
    let mut table: Table<Int, 2> = Table([1, 2]);
    table[0] = get_char();
    table[get_char() & 1]
}
