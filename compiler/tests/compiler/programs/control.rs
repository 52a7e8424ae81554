fn collatz(mut n: Int) -> Int {
    let mut steps = 0;
    while n != 1 {
        n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
        steps += 1;
    }
    steps
}

fn classify(n: Int) -> Int {
    const LUCKY: Int = 7;
    match n {
        Int::MIN..=-10 => -2,
        -9..0 => -1,
        0 | LUCKY => 0,
        small @ 1..=20 if small % 2 == 0 => small * 10,
        1..=20 => 1,
        other => other + 100,
    }
}

fn noisy(value: bool, mark: Int) -> bool {
    put_char(mark);
    value
}

fn ranges() {
    for i in (3..7).rev() {
        show(i);
    }
    for i in (-2..=1).rev() {
        show(i);
    }
    for i in 32_765..=32_767 {
        show(i);
    }
    let mut end: Int = 3;
    for mut i in 0..end {
        end += 1;
        i *= 2;
        show(i);
    }
    for i in end..=2 {
        show(i);
    }
    for _ in 0..3 {
        print("x");
    }
}

pub fn main() {
    show(collatz(27));
    for n in -12..24 {
        show(classify(n));
    }
    ranges();
    let mut longest = 0;
    for n in 1..10 {
        longest = longest.max(Int::min(collatz(n), 18));
    }
    show(longest);
    'rows: for row in 0..5 {
        for column in 0..5 {
            if column > row {
                continue 'rows;
            }
            if row * column == 9 {
                break 'rows;
            }
            show(row * 10 + column);
        }
    }
    let mut n: Int = 0;
    let square = loop {
        n += 1;
        if n * n > 200 {
            break n * n;
        }
    };
    let clipped = 'clip: {
        if square > 220 {
            break 'clip 220;
        }
        square
    };
    show(clipped);
    for bits in 0..8 {
        let a = noisy(bits & 1 != 0, b'a' as Int);
        show(((a || noisy(bits & 2 != 0, b'b' as Int)) && !noisy(bits > 3, b'c' as Int)) as Int);
        show(Int::from(matches!(bits, 2 | 5..=6)) + bits);
    }
    n += {
        n = 100;
        5
    };
    show(n + { n = 1; n });
}
