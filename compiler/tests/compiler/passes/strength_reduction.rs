// test: nova
// The index of the loop that clears the table becomes a pointer, and its limit an address.

fn main() -> i16 {
    let mut table: Table<Int, 300> = Table([0; 300]);
    table[7] = get_char();
    table[get_char()]
}
