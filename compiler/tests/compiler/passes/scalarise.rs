// test: cray cray1
// The Cray-1 has no gather, so a loop fetches two lanes in each trip.

static NEXT: Table<u64, 3> = Table([1, 2, 0]);

fn main() -> i64 {
    Lanes::new(3).load(&NEXT, 0).gather(&NEXT).get(1) as i64
}
