// test: nova checks
// Ranges decide neither test, but the second of each pair repeats the first.

fn main() -> i16 {
    let a = switches();
    let b = switches();
    assert!(a < b);
    assert!(a < b);
    ((a + b) ^ (a + b)) as i16
}
