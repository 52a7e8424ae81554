fn ackermann(m: Int, n: Int) -> Int {
    match m {
        0 => n + 1,
        _ if n == 0 => ackermann(m - 1, 1),
        _ => ackermann(m - 1, ackermann(m, n - 1)),
    }
}

fn is_even(n: Int) -> bool {
    n == 0 || is_odd(n - 1)
}

fn is_odd(n: Int) -> bool {
    n != 0 && is_even(n - 1)
}

/// Each call has a table of its own, which is too large for one displacement to span.
fn nested_sum(depth: Int, outer: &Table<Int, 200>) -> Int {
    let mut own: Table<Int, 200> = Table::default();
    for i in 0..200 {
        own[i] = outer[199 - i] + depth;
    }
    let below = if depth > 0 { nested_sum(depth - 1, &own) } else { 0 };
    below + own[0] + own[199]
}

fn queens(size: Int, columns: Int, left: Int, right: Int, count: &mut Int) {
    let all = (1 << size) - 1;
    let mut free = all & !(columns | left | right);
    *count += (columns == all) as Int;
    while free != 0 {
        let bit = free & -free;
        free ^= bit;
        queens(size, columns | bit, ((left | bit) << 1) & all, (right | bit) >> 1, count);
    }
}

pub fn main() {
    show(ackermann(2, 5));
    show(is_even(101) as Int);
    let mut first = Table([0; 200]);
    first[0] = 7;
    show(nested_sum(4, &first));
    let mut solutions = 0;
    queens(7, 0, 0, 0, &mut solutions);
    show(solutions);
}
