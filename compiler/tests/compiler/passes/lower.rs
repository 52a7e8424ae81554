// test: nova checks
// An index becomes a check and a load; nothing is folded yet.

static SQUARES: Table<Int, 4> = Table([0, 1, 4, 9]);

fn main() -> i16 {
    SQUARES[get_char()] + 1
}
