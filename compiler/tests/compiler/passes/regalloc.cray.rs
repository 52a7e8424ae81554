// test: cray all
// The callee overwrites S1, so `time` waits in a spill slot.

#[inline(never)]
fn later() -> i64 {
    clock()
}

fn main() -> i64 {
    let time = clock();
    later() - time
}
