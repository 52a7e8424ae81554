// References to constant expressions outlive the call that made them.

struct Pair {
    low: Int,
    high: Int,
}

const NINE: Int = 9;

fn number(depth: Int) -> &'static Int {
    if depth == 0 {
        return &NINE;
    }
    show(*number(depth - 1));
    if depth == 1 {
        &(2 * 3)
    } else {
        &Pair { low: 7, high: 8 }.high
    }
}

fn row(depth: Int) -> &'static Table<Int, 3> {
    if depth > 0 {
        row(depth - 1);
    }
    &Table([7, 8, 9])
}

fn point_at_pair(depth: Int, pair: &mut &Pair) {
    if depth > 0 {
        point_at_pair(depth - 1, pair);
    } else {
        *pair = &Pair { low: 3, high: 4 };
    }
}

fn use_the_stack(depth: Int) -> Int {
    let junk = Table([depth; 6]);
    if depth == 0 {
        0
    } else {
        use_the_stack(depth - 1) + junk[depth & 3]
    }
}

pub fn main() {
    let one = get_char() & 1 | 1;
    let number = number(one + 2);
    let row = row(one);
    let mut pair = &Pair { low: 0, high: 0 };
    point_at_pair(one, &mut pair);
    show(use_the_stack(one + 5));
    show(*number);
    show(row[0] * 100 + row[1] * 10 + row[2]);
    show(pair.low * 10 + pair.high);
}
