#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Op {
    Push = 1,
    Add,
    Mul = 10,
    Dup,
    Jnz = -3,
    Dec,
    Print = 200,
    Swap,
    Halt,
}

#[derive(Clone, Copy)]
struct I(Op, Int);
const CODE: Table<I, 12> = Table([
    I(Op::Push, 1),
    I(Op::Push, 6),
    I(Op::Swap, 0),
    I(Op::Push, 3),
    I(Op::Mul, 0),
    I(Op::Print, 0),
    I(Op::Swap, 0),
    I(Op::Dec, 0),
    I(Op::Dup, 0),
    I(Op::Jnz, 2),
    I(Op::Add, 0),
    I(Op::Halt, 0),
]);
mod stack {
    use super::*;
    #[derive(Default)]
    pub struct S {
        pub d: Table<Int, 8>,
        n: Int,
    }
    impl S {
        pub fn push(&mut self, v: Int) {
            self.d[self.n] = v;
            self.n += 1;
        }
        pub fn pop(&mut self) -> Int {
            self.n -= 1;
            self.d[self.n]
        }
        pub fn top(&mut self) -> &mut Int {
            &mut self.d[self.n - 1]
        }
    }
}

use stack::S as Stack;

#[derive(Clone, Copy, PartialEq)]
enum St {
    Start,
    Word,
    Number,
}

fn many(
    a: Int,
    b: Int,
    c: Int,
    d: Int,
    e: Int,
    f: Int,
    g: Int,
    h: Int,
    i: Int,
    j: Int,
    k: bool,
    l: Op,
) -> Int {
    if a == 0 {
        b + 2 * c + 3 * d + 4 * e + 5 * f + 6 * g + 7 * h + 8 * i + 9 * j + k as Int + l as Int
    } else {
        many(a - 1, c, d, e, f, g, h, i, j, b, !k, l) - b
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    key: Int,
    left: Int,
    right: Int,
}

struct Tree {
    n: Table<Node, 40>,
    used: Int,
}

impl Tree {
    fn insert(&mut self, at: Int, key: Int) -> Int {
        if at < 0 {
            self.n[self.used] = Node {
                key,
                left: -1,
                right: -1,
            };
            self.used += 1;
            return self.used - 1;
        }
        if key < self.n[at].key {
            self.n[at].left = self.insert(self.n[at].left, key);
        } else {
            self.n[at].right = self.insert(self.n[at].right, key);
        }
        at
    }
    fn walk(&self, at: Int) {
        if at >= 0 {
            let n = &self.n[at];
            self.walk(n.left);
            show(n.key);
            self.walk(n.right);
        }
    }
}

pub fn main() {
    let mut s = Stack::default();
    let mut pc = 0;
    let r = loop {
        let i = CODE[pc];
        pc += 1;
        use Op::*;
        match i.0 {
            Push => s.push(i.1),
            Add => {
                let v = s.pop() + s.pop();
                s.push(v);
            }
            Mul => {
                let v = s.pop();
                *s.top() *= v;
            }
            Dup => {
                let v = *s.top();
                s.push(v);
            }
            Jnz if s.pop() != 0 => pc = i.1,
            Jnz => {}
            Dec => *s.top() -= 1,
            Print => show(*s.top()),
            Swap => {
                let a = s.pop();
                let b = s.pop();
                s.push(a);
                s.push(b);
            }
            Halt => break s.pop(),
        }
        show(i.0 as Int);
    };
    show(r);
    let mut st = St::Start;
    let mut c = get_char();
    while c != 13 {
        let n = match c {
            65..=90 => St::Word,
            48..58 if st != St::Word || c == 57 => St::Number,
            _ => St::Start,
        };
        if n != st {
            show(n as Int);
        }
        st = n;
        c = get_char();
    }
    for a in 0..4 {
        show(many(a * 3, 1, 2, 3, 4, 5, 6, 7, 8, 9, a > 1, Op::Dec));
    }
    let mut t = Tree {
        n: Table::default(),
        used: 0,
    };
    let mut root = -1;
    for i in 0..40 {
        root = t.insert(root, i * 37 % 41);
    }
    t.walk(root);
    fn inner(x: Int) -> Int {
        const K: Int = 4;
        'a: {
            if x > K {
                break 'a 1;
            }
            if x < 0 {
                break 'a -1;
            }
            0
        }
    }
    for x in -1..7 {
        show(inner(x));
    }
    let z;
    if r > 3 {
        z = 5;
    } else {
        z = 6;
    }
    show(z);
    for mut i in 0..3 {
        i *= 2;
        show(i);
    }
    for i in 5..2 {
        show(i);
    }
    for i in (3..=3).rev() {
        show(i);
    }
}
