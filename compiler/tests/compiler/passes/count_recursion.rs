// test: nova checks
// Each call of `again` steps a counter, which is checked against the limit.

const RECURSION_LIMIT: Int = 5;

fn again() {
    again();
}

fn main() {
    again();
}
