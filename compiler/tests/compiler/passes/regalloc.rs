// test: nova
// The subtraction takes the pattern that leaves its result in AC0.

fn main() -> i16 {
    switches() as i16 - switches() as i16
}
