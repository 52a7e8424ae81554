// test: nova
// `unused` is only passed round the recursion, and nobody reads the result.

fn walk(depth: Int, unused: Int) -> Int {
    put_char(depth);
    if depth > 0 {
        walk(depth - 1, unused + 1)
    } else {
        unused
    }
}

fn main() {
    walk(get_char(), get_char());
}
