// test: nova
// A subtraction has two patterns: one for each operand that it may overwrite.

fn main() -> i16 {
    switches() as i16 - switches() as i16
}
