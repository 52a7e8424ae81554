// test: cray
// A recursive call clobbers every S register, so `time` is spilled and reloaded.

fn later() -> i64 {
    let time = clock();
    if time < 0 { time } else { later() - time }
}

fn main() -> i64 {
    later()
}
