// test: nova final
// An inlined `bool` becomes plain branches.

fn is_digit(key: Int) -> bool {
    key >= 48 && key <= 57
}

fn main() {
    if is_digit(get_char()) {
        put_char(33);
    }
}
