// test: cray
// A short `if` becomes a merge, with no branch.

fn main() -> i64 {
    let time = clock();
    if time < 0 { 5 } else { time }
}
