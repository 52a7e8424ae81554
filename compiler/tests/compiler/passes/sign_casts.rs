// test: nova
// The shift reads the `u16` itself, and the cast is left for `dce`.

fn main() {
    put_char((switches() as i16) >> 12);
}
