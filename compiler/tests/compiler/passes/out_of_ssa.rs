// test: nova
// The phis swap two values, so their copies need a temporary.

fn main() {
    let mut a = get_char();
    let mut b = get_char();
    loop {
        put_char(a);
        let old = a;
        a = b;
        b = old;
    }
}
