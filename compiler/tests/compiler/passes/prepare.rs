// test: cray
// `doubled` passes vectors, so it is inlined. `main` does not recurse, so its table becomes a global.

fn doubled(lanes: Vector) -> Vector {
    lanes + lanes
}

fn main() {
    let mut table: Table<u64, 2> = Table([1, 2]);
    doubled(Lanes::new(2).load(&table, 0)).store(&mut table, 0);
}
