// test: cray
// VL is set once, and the address is computed once.

fn main() {
    let mut table: Table<u64, 2> = Table([1, 2]);
    let lanes = Lanes::new(2).load(&table, 0);
    (lanes + lanes).store(&mut table, 0);
}
