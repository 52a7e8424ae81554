// test: cray
// The slots become B and T registers, which are pushed around the recursive call.

fn later() -> i64 {
    let time = clock();
    if time < 0 { time } else { later() - time }
}

fn main() -> i64 {
    later()
}
