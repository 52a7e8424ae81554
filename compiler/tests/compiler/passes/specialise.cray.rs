// test: cray unchanged final
// On the Cray a second copy costs more in instruction fetches than a known number saves.

#[inline(never)]
fn report(side: Int) {
    put_char(if side == 0 { 87 } else { 66 });
}

fn main() {
    loop {
        report(0);
        report(1);
        again();
    }
}

fn again() {
    report(0);
    if get_char() == 0 {
        again();
    }
}
