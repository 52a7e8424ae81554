// test: nova
// The empty blocks that allocation put on the edges are bypassed.

fn main() {
    if switches() == 0 {
        put_char(48);
    }
}
