// The built-ins that are simpler as guest code than as instructions. This file is the source of
// `ironmate_machine::nova` and `::cray` as the guest compiler sees them; rustc never builds it.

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
