// test: cray
// The second load moves up into the wait for the first.

static A: Table<i64, 8> = Table([1, 2, 3, 4, 5, 6, 7, 8]);

fn main() -> i64 {
    let cpu = cpu_number();
    (A[cpu] << 3) + A[cpu + 4]
}
