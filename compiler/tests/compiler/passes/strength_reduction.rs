// test: nova
// The index becomes a pointer, and the loop's limit an address.

fn main() -> i16 {
    let mut table: Table<Int, 300> = Table([0; 300]);
    for index in 0..300 {
        table[index] = get_char();
    }
    table[7]
}
