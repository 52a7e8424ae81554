// test: cray
// The vector load could overtake the store to the same table.

fn main() -> i64 {
    let mut table: Table<u64, 2> = Table([1, 2]);
    Lanes::new(2).splat(0u64).store(&mut table, 0);
    Lanes::new(2).load(&table, 0).get(1) as i64
}
