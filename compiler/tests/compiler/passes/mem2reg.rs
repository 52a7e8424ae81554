// test: nova final
// Once `half` is inlined, its `Option` is two registers, and then only a branch.

fn half(n: Int) -> Option<Int> {
    if n & 1 == 0 { Some(n >> 1) } else { None }
}

fn main() {
    if let Some(key) = half(get_char()) {
        put_char(key);
    }
}
