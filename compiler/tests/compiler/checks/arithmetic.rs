//! Arithmetic traps exactly when Rust's own checked methods give `None`, whatever the compiler knows
//! of the operands, since that decides the form of the test.

use ironmate_compiler::{Options, Package, Target, compile};

use crate::support::{Finish, Loaded};

const OPERATORS: [&str; 5] = ["+", "-", "*", "/", "%"];

/// Ways to write an operand `$`, and the value that each then has.
type Form = (&'static str, fn(i128) -> i128);
const ANY: Form = ("$", |x| x);
const SIGNED_FORMS: [Form; 5] = [
    ANY,
    ("$.max(0)", |x| x.max(0)),
    ("$.min(-1)", |x| x.min(-1)),
    ("3", |_| 3),
    ("(-1)", |_| -1),
];
const UNSIGNED_FORMS: [Form; 3] = [ANY, ("($ & 255)", |x| x & 255), ("3", |_| 3)];

struct Integer {
    name: &'static str,
    target: Target,
    low: i128,
    high: i128,
}

impl Integer {
    fn edges(&self) -> Vec<i128> {
        let root = self.high.isqrt();
        let positive = [
            1,
            2,
            root,
            root + 1,
            self.high / 3,
            self.high / 3 + 1,
            self.high,
        ];
        let negative = positive.map(|n| -n).into_iter().filter(|&n| n >= self.low);
        [0, self.low]
            .into_iter()
            .chain(positive)
            .chain(negative)
            .collect()
    }

    fn expected(&self, operator: &str, a: i128, b: i128) -> Option<i128> {
        let fits = |n: &i128| (self.low..=self.high).contains(n);
        match operator {
            "+" => Some(a + b),
            "-" => Some(a - b),
            "*" => a.checked_mul(b),
            "/" => a.checked_div(b),
            // The least 24-bit number is not `i32::MIN`, the one whose remainder Rust refuses.
            _ if self.name == "i32" => a.checked_rem(b),
            _ => a.checked_div(b).filter(fits).map(|_| a % b),
        }
        .filter(fits)
    }

    /// One program has every operator and pair of forms, and three keys choose what it computes.
    fn check(&self) {
        let forms = if self.low < 0 {
            &SIGNED_FORMS[..]
        } else {
            &UNSIGNED_FORMS
        };
        let pairs = || {
            forms
                .iter()
                .flat_map(|left| forms.iter().map(move |right| (left, right)))
        };
        let pairs =
            || pairs().filter(|(left, right)| left.0.contains('$') || right.0.contains('$'));
        let cases = Vec::from_iter(
            OPERATORS
                .iter()
                .flat_map(|op| pairs().map(move |pair| (op, pair))),
        );
        let arms = cases.iter().zip(1..).map(|((op, (left, right)), key)| {
            format!(
                "{key} => {} {op} {},\n",
                left.0.replace('$', "a"),
                right.0.replace('$', "b")
            )
        });
        let (Self { name, target, .. }, edges) = (self, self.edges());
        let widest = if *target == Target::Nova {
            "i16"
        } else {
            "i64"
        };
        let source = format!(
            "static EDGES: Table<{name}, {}> = Table({edges:?});
            pub fn main() -> {widest} {{
                let a = EDGES[get_char() - 32];
                let b = EDGES[get_char() - 32];
                (match get_char() {{ {} _ => 0 }}) as {widest}
            }}",
            edges.len(),
            String::from_iter(arms),
        );
        for optimise in [false, true] {
            let mut options = Options::new(*target);
            options.optimise = optimise;
            let compiled = compile(&Package::file("test.rs", &source), options).unwrap();
            let loaded = Loaded::new(options, &compiled);
            for ((op, (left, right)), key) in cases.iter().zip(1..) {
                let operands = |form: &Form| {
                    let mut values = Vec::from_iter((32..).zip(edges.iter().map(|&x| form.1(x))));
                    values.sort_by_key(|value| value.1);
                    values.dedup_by_key(|value| value.1);
                    values
                };
                for (first, a) in operands(left) {
                    for (second, b) in operands(right) {
                        let found = match loaded.run(&[first, second, key]).finish {
                            Finish::Returned(result) => Some(result),
                            Finish::Trapped(_) => None,
                            Finish::Stopped(why) => panic!("{why}"),
                        };
                        let wrap = |n| {
                            if widest == "i16" {
                                (n as i16).into()
                            } else {
                                n as i64
                            }
                        };
                        let context = format!("{} {op} {}, {optimise}", left.0, right.0);
                        assert_eq!(
                            found,
                            self.expected(op, a, b).map(wrap),
                            "{a}, {b}: {context}"
                        );
                    }
                }
            }
        }
    }
}

macro_rules! types {
    ($($name:ident on $target:ident: $low:expr, $high:expr;)*) => {$(
        #[test]
        fn $name() {
            let (name, target) = (stringify!($name), Target::$target);
            Integer { name, target, low: $low, high: $high }.check();
        }
    )*};
}

types! {
    i16 on Nova: i16::MIN.into(), i16::MAX.into();
    u16 on Nova: 0, u16::MAX.into();
    i32 on Cray: -(1 << 23), (1 << 23) - 1;
    i64 on Cray: i64::MIN.into(), i64::MAX.into();
    u64 on Cray: 0, u64::MAX.into();
}
