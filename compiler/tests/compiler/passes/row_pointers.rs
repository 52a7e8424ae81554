// test: nova
// The table's address is added to the row before the loop, and not each time round.

fn main() {
    let mut grid: Table<Int, 256> = Table([0; 256]);
    let row = get_char();
    loop {
        grid[row + get_char()] = row;
        put_char(grid[0]);
    }
}
