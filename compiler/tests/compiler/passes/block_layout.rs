// test: nova
// The negation goes under the test's skip, with no jump.

fn main() -> i16 {
    let mut word = switches() as i16;
    if word < 0 {
        word = -word;
    }
    word
}
