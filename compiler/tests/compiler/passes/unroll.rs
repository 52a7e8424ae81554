// test: nova final
// A short loop in hot code is written out, and then folds to a constant.

static WEIGHTS: Table<Int, 2> = Table([7, 11]);

fn total(depth: Int) -> Int {
    if depth > 0 {
        return total(depth - 1);
    }
    let mut sum = 0;
    for index in 0..2 {
        sum += WEIGHTS[index];
    }
    sum
}

fn main() -> i16 {
    total(get_char())
}
