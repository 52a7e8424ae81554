// test: nova
// The two keys are never live together, so they share a word.

#[inline(never)]
fn prompt() {
    print("?");
}

fn main() {
    let first = get_char();
    prompt();
    put_char(first);
    let second = get_char();
    prompt();
    put_char(second);
}
