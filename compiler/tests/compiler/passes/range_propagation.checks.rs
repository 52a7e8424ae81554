// test: nova checks
// The index cannot be negative, but it can be too large. The sum cannot overflow.

static BITS: Table<Int, 4> = Table([1, 2, 4, 8]);

fn main() -> i16 {
    BITS[get_char()] + 1
}
