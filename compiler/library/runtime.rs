//! The built-ins of both machines, as the guest compiler sees `ironmate_machine`. rustc never builds
//! this folder. An `#[intrinsic]` function is lowered in place, so its body is left empty.

fn print_text(text: &Table<Int, 1>) {
    let mut at = 0;
    while text[at] != 0 {
        put_char(text[at]);
        at += 1;
    }
}

pub fn print_number(number: Widest) {
    if number < 0 {
        put_char(b'-' as Int);
    }
    // Every magnitude exists as a negative number.
    let negative = if number > 0 { -number } else { number };
    let mut power = 1;
    while negative / power <= -10 {
        power *= 10;
    }
    while power > 0 {
        put_char(b'0' as Int - (negative / power % 10) as Int);
        power /= 10;
    }
}

/// A literal never comes here: the compiler hands that to `print_text`.
pub fn print(text: &str) {
    crate::fmt::print_str(text);
}

#[intrinsic(put_char)]
pub fn put_char(character: Int) {}
#[intrinsic(get_char)]
pub fn get_char() -> Int {}
#[intrinsic(char_waiting)]
pub fn char_waiting() -> bool {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Table<T, const N: usize>(pub [T; N]);

pub type Generated<T, const N: usize> = Table<T, N>;
