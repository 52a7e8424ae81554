#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Peg {
    #[default]
    A,
    B,
    C,
}

#[derive(Default)]
struct Towers {
    discs: Table<Table<Int, 8>, 3>,
    height: Table<Int, 3>,
    moves: Int,
}

impl Towers {
    fn shift(&mut self, from: Peg, to: Peg) {
        self.height[from as Int] -= 1;
        let d = self.discs[from as Int][self.height[from as Int]];
        self.discs[to as Int][self.height[to as Int]] = d;
        self.height[to as Int] += 1;
        self.moves += 1;
    }
    fn solve(&mut self, n: Int, a: Peg, b: Peg, c: Peg) {
        if n > 0 {
            self.solve(n - 1, a, c, b);
            self.shift(a, c);
            self.solve(n - 1, b, a, c);
        }
    }
}

fn queens(n: Int, cols: Int, l: Int, r: Int) -> Int {
    let all = (1 << n) - 1;
    if cols == all {
        return 1;
    }
    let mut free = all & !(cols | l | r);
    let mut t = 0;
    while free != 0 {
        let bit = free & -free;
        free ^= bit;
        t += queens(n, cols | bit, ((l | bit) << 1) & all, (r | bit) >> 1);
    }
    t
}

fn place(mut b: Table<Int, 6>, row: Int) -> Int {
    if row == 6 {
        for i in 0..6 {
            show(b[i]);
        }
        return 1;
    }
    let mut t = 0;
    'c: for c in 0..6 {
        for r in 0..row {
            if b[r] == c || (b[r] - c).abs() == row - r {
                continue 'c;
            }
        }
        b[row] = c;
        t += place(b, row + 1);
    }
    t
}

fn male(n: Int) -> Int {
    if n == 0 { 0 } else { n - female(male(n - 1)) }
}

fn female(n: Int) -> Int {
    if n == 0 { 1 } else { n - male(female(n - 1)) }
}

fn permute(t: &mut Table<Int, 4>, k: Int, n: &mut Int) {
    if k == 1 {
        *n += 1;
        show(t[0] * 1000 + t[1] * 100 + t[2] * 10 + t[3]);
        return;
    }
    for i in 0..k {
        permute(t, k - 1, n);
        let j = if k % 2 == 0 { i } else { 0 };
        let x = t[j];
        t[j] = t[k - 1];
        t[k - 1] = x;
    }
}

pub fn main() {
    let mut t = Towers::default();
    for i in 0..7 {
        t.discs[0][i] = 7 - i;
    }
    t.height[0] = 7;
    t.solve(7, Peg::A, Peg::B, Peg::C);
    show(t.moves);
    for i in 0..8 {
        show(t.discs[2][i]);
    }
    for n in 1..=7 {
        show(queens(n, 0, 0, 0));
    }
    show(place(Table([0; 6]), 0));
    for n in 0..15 {
        show(male(n));
        show(female(n));
    }
    let mut n = 0;
    permute(&mut Table([1, 2, 3, 4]), 4, &mut n);
    show(n);
}
