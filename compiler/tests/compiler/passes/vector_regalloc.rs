// test: cray
// Each vector gets the V register that has been idle longest.

fn main() -> i64 {
    let ones = Lanes::new(4).splat(1u64);
    (ones + ones).get(0) as i64
}
