// The iterator adaptors and consumers, with closures of each kind.

struct Countdown(u8);

impl Iterator for Countdown {
    type Item = u8;
    fn next(&mut self) -> Option<u8> {
        self.0 = self.0.checked_sub(1)?;
        Some(self.0)
    }
}

fn list<T: std::fmt::Debug>(items: impl IntoIterator<Item = T>) {
    for item in items {
        print!("{item:?} ");
    }
    println!();
}

fn multiples(of: i16, within: &[i16]) -> impl Iterator<Item = i16> + '_ {
    within.iter().copied().filter(move |n| n % of == 0)
}

fn compose(f: impl Fn(i16) -> i16, g: impl Fn(i16) -> i16) -> impl Fn(i16) -> i16 {
    move |n| g(f(n))
}

fn twice(mut action: impl FnMut()) {
    action();
    action();
}

fn negate(n: i16) -> i16 {
    -n
}

const STEPS: [(&str, fn(i16) -> i16); 3] = [("neg", negate), ("abs", i16::abs), ("up", |n| n + 1)];

fn adaptors(numbers: &[i16]) {
    list(numbers.iter().rev().enumerate().skip(2).step_by(2));
    list(numbers.iter().zip("abc".chars()).chain([(&0, 'z')]));
    list((1..=10i16).step_by(4).rev());
    list((250..=255u8).step_by(3));
    list(numbers.iter().enumerate().rev().take(2));
    list(numbers.iter().skip_while(|&&n| n > 0).take_while(|&&n| n != 8));
    list((1..4i16).flat_map(|a| (0..a).map(move |b| 10 * a + b)));
    list([Some(1i16), None, Some(3)].into_iter().flatten());
    list(numbers.iter().scan(0, |total, n| {
        *total += n;
        Some(*total)
    }));
    list(Countdown(3).chain(('a'..='c').map(|c| c as u8).cycle().take(4)));
    list(std::iter::successors(Some(1u8), |n| n.checked_mul(3)));
    list(multiples(2, numbers).filter_map(|n| u8::try_from(n).ok()));
}

fn consumers(numbers: &[i16]) {
    let all = || numbers.iter();
    println!("{} {}", all().sum::<i16>(), (1..6).product::<i16>());
    println!("{:?} {:?}", all().min(), all().max_by_key(|&&n| n % 4));
    println!("{:?} {:?}", all().position(|&n| n < 0), all().rposition(|&n| n < 0));
    println!("{} {}", all().any(|&n| n == 8), all().all(|n| *n > -5));
    println!("{:?} {}", all().last(), all().filter(|n| n.is_negative()).count());
    println!("{}", all().fold(0, |hash, n| (hash * 7 + n) % 101));
    println!("{:?}", all().try_fold(1i16, |product, &n| product.checked_mul(n * 9)));
    let mut ahead = all().peekable();
    while let Some(n) = ahead.next_if(|&&n| n > 0) {
        print!("{n},");
    }
    println!("{:?} {}", ahead.peek(), all().eq(all().rev().rev()));
}

pub fn main() {
    let numbers = [5, 12, -3, 7, 8, -20, 6];
    adaptors(&numbers);
    consumers(&numbers);
    let (mut calls, offset) = (0u8, 3);
    twice(|| calls += 1);
    println!("{calls} {}", compose(|n| n + offset, negate)(4));
    list(STEPS.map(|(name, step)| (name, step(-7))));
}
