// test: cray
// No strip reads what another writes, so the loop needs no `CMR`, and is unrolled.

#[inline(never)]
fn double(x: &mut [f64; 640]) {
    let mut start = 0;
    while start < 640 {
        let strip = Lanes::new(64).load(x, start);
        (strip + strip).store(x, start);
        start += 64;
    }
}

fn main() -> i64 {
    let mut x = [0.0; 640];
    double(&mut x);
    x[9].to_bits() as i64
}
