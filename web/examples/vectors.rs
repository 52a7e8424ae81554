// y = a*x + y, a strip of 64 elements at a time.
const N: usize = 256;

#[inline(never)]
fn daxpy(a: f64, x: &[f64], y: &mut [f64]) {
    let mut i = 0;
    while i < x.len() {
        let lanes = Lanes::new((x.len() - i).min(VECTOR_LENGTH));
        (a * lanes.load(x, i) + lanes.load(y, i)).store(y, i);
        i += lanes.len();
    }
}

pub fn main() {
    let (mut x, mut y) = ([0.0; N], [1.0; N]);
    x[N - 1] = 0.5;
    daxpy(3.0, &x, &mut y);
    println!("{}", y[N - 1]);
}
