//! Seeded random programs on scalars and vectors. Each result must be the oracle's to the bit, and
//! lie as near to IEEE's as 48 bits allow.

use std::fmt::{self, Write};

use ironmate_compiler::{Package, Target};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::oracle::Cray;
use crate::support::run_every_way;

const VARIABLES: usize = 4;
/// The most that one operation can lose, relative to its operands or its result.
const ROUNDING: f64 = 4.0 / (1_u64 << 47) as f64;

/// One value in both arithmetics, with a bound on how far apart they can have drifted.
#[derive(Clone, Copy)]
struct Value {
    cray: Cray,
    ieee: f64,
    error: f64,
}

impl Value {
    fn of(ieee: f64) -> Self {
        let cray = Cray::nearest(ieee);
        let error = ieee.abs() * ROUNDING;
        Self { cray, ieee, error }
    }

    fn negated(self) -> Self {
        Self {
            cray: self.cray.negated(),
            ieee: -self.ieee,
            ..self
        }
    }

    /// None if the result is out of bounds, or the divisor may be zero.
    fn combine(self, operator: char, other: Self) -> Option<Self> {
        let (a, b) = (self.ieee.abs() + self.error, other.ieee.abs() + other.error);
        let (cray, ieee, error) = match operator {
            '+' => (
                self.cray.plus(other.cray),
                self.ieee + other.ieee,
                self.error + other.error + (a + b) * ROUNDING,
            ),
            '-' => return self.combine('+', other.negated()),
            '*' => (
                self.cray.times(other.cray),
                self.ieee * other.ieee,
                a * other.error + b * self.error + a * b * ROUNDING,
            ),
            _ => {
                let least = Some(other.ieee.abs() - other.error).filter(|&least| least > 1e-30)?;
                let error = (self.error + a * (other.error / least + ROUNDING)) / least;
                (self.cray.over(other.cray), self.ieee / other.ieee, error)
            }
        };
        let is_tame = |x: f64| x == 0.0 || (1e-30..1e30).contains(&x.abs());
        (is_tame(ieee) && is_tame(cray.value())).then_some(Self { cray, ieee, error })
    }
}

#[derive(Clone)]
enum Expr {
    Literal(f64),
    Scalar(usize),
    Vector(usize),
    Negate(Box<Self>),
    Binary(Box<Self>, char, Box<Self>),
    Root(Box<Self>),
    /// Through an integer and back.
    Cast(Box<Self>, &'static str),
    /// The first if the comparison holds, and else the second.
    Choose(Box<Self>, &'static str, Box<Self>),
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(value) => write!(f, "({value:?}_f64)"),
            Self::Scalar(number) => write!(f, "s{number}"),
            Self::Vector(number) => write!(f, "lanes.load(&v{number}, 0)"),
            Self::Negate(x) => write!(f, "(-{x})"),
            Self::Binary(x, operator, y) => write!(f, "({x} {operator} {y})"),
            Self::Root(x) => write!(f, "{x}.abs().sqrt()"),
            Self::Cast(x, integer) => write!(f, "({x} as {integer} as f64)"),
            Self::Choose(x, test, y) => {
                write!(
                    f,
                    "({{ let x = {x}; let y = {y}; if x {test} y {{ x }} else {{ y }} }})"
                )
            }
        }
    }
}

#[derive(Clone)]
struct State {
    scalars: Vec<Value>,
    vectors: Vec<Vec<Value>>,
}

impl State {
    fn evaluate(&self, expr: &Expr, lane: usize) -> Option<Value> {
        let of = |expr| self.evaluate(expr, lane);
        Some(match expr {
            &Expr::Literal(value) => Value::of(value),
            &Expr::Scalar(number) => self.scalars[number],
            &Expr::Vector(number) => self.vectors[number][lane],
            Expr::Negate(x) => of(x)?.negated(),
            Expr::Binary(x, operator, y) => of(x)?.combine(*operator, of(y)?)?,
            Expr::Root(x) => {
                let x = of(x).filter(|x| x.ieee.abs() > x.error)?;
                let ieee = x.ieee.abs().sqrt();
                let (cray, error) = (x.cray.root(), x.error / ieee + ieee * ROUNDING);
                Value { cray, ieee, error }
            }
            // Both arithmetics go on from what the Cray decides, which its exact value says.
            Expr::Cast(x, integer) => Value::of(match (of(x)?.cray.value(), *integer) {
                (x, "i64") => x as i64 as f64,
                (x, "u64") => x as u64 as f64,
                (x, _) => f64::from(Some(x).filter(|x| x.abs() < 8e6)? as i32),
            }),
            Expr::Choose(x, test, y) => {
                let (x, y) = (of(x)?, of(y)?);
                let order = x.cray.value().total_cmp(&y.cray.value());
                let holds = match *test {
                    "<" => order.is_lt(),
                    "<=" => order.is_le(),
                    ">" => order.is_gt(),
                    ">=" => order.is_ge(),
                    "==" => order.is_eq(),
                    _ => order.is_ne(),
                };
                if holds { x } else { y }
            }
        })
    }
}

/// The order of `Vector::sum`: the last half is added to the first until one lane is left.
fn sum(mut lanes: Vec<Value>) -> Option<Value> {
    while lanes.len() > 1 {
        let last_half = lanes.split_off(lanes.len().div_ceil(2));
        for (lane, other) in lanes.iter_mut().zip(last_half) {
            *lane = lane.combine('+', other)?;
        }
    }
    lanes.pop()
}

struct Generator(TestRng);

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn number(&mut self) -> f64 {
        match self.below(3) {
            0 => self.pick(&[0.0, 1.0, -1.0, 2.0, 0.5, 3.0, 0.1, 10.0, 1e15, -7.0]),
            _ => {
                (self.below(1 << 53) as f64 / 2f64.powi(53) - 0.4)
                    * 10f64.powi(self.below(9) as i32 - 3)
            }
        }
    }

    fn operator(&mut self) -> char {
        self.pick(&['+', '-', '*', '/'])
    }

    fn constant(&mut self, depth: usize) -> Box<Expr> {
        Box::new(match depth {
            0 => Expr::Literal(self.number()),
            _ => Expr::Binary(self.constant(depth - 1), self.operator(), self.constant(0)),
        })
    }

    fn scalar(&mut self, depth: usize) -> Box<Expr> {
        let below = depth.saturating_sub(1);
        Box::new(match self.below(if depth == 0 { 3 } else { 13 }) {
            0 => Expr::Literal(self.number()),
            1 | 2 => Expr::Scalar(self.below(VARIABLES)),
            3 => Expr::Negate(self.scalar(below)),
            4 => Expr::Root(self.scalar(below)),
            5 => Expr::Cast(self.scalar(below), self.pick(&["i32", "i64", "u64"])),
            6 | 7 => {
                let test = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
                Expr::Choose(self.scalar(below), test, self.scalar(below))
            }
            _ => Expr::Binary(self.scalar(below), self.operator(), self.scalar(below)),
        })
    }

    fn vector(&mut self, depth: usize) -> Box<Expr> {
        let below = depth.saturating_sub(1);
        Box::new(match self.below(if depth == 0 { 1 } else { 6 }) {
            0 => Expr::Vector(self.below(VARIABLES)),
            1 => Expr::Negate(self.vector(below)),
            2 => Expr::Binary(self.scalar(0), self.operator(), self.vector(below)),
            3 => Expr::Binary(self.vector(below), self.operator(), self.scalar(0)),
            _ => Expr::Binary(self.vector(below), self.operator(), self.vector(below)),
        })
    }

    /// A statement, the state after it, and what it shows. None if it would go out of bounds.
    fn statement(&mut self, mut state: State) -> Option<(String, State, Vec<Value>)> {
        let (to, length) = (self.below(VARIABLES), state.vectors[0].len());
        let lanes = |state: &State, expr: &Expr| {
            (0..length)
                .map(|lane| state.evaluate(expr, lane))
                .collect::<Option<Vec<_>>>()
        };
        let text = match self.below(6) {
            0 => {
                let expr = self.constant(3);
                state.scalars[to] = state.evaluate(&expr, 0)?;
                format!("{{ const K: f64 = {expr}; s{to} = K; }}")
            }
            1 => {
                let expr = self.vector(2);
                state.scalars[to] = sum(lanes(&state, &expr)?)?;
                format!("s{to} = {expr}.sum();")
            }
            2 => {
                let expr = self.vector(2);
                state.vectors[to] = lanes(&state, &expr)?;
                let text = format!("{expr}.store(&mut v{to}, 0); show_all(&v{to});");
                let shown = state.vectors[to].clone();
                return Some((text, state, shown));
            }
            _ => {
                let (trips, operator) = (self.pick(&[1, 1, 11]), self.operator());
                let expr = self.scalar(3);
                for _ in 0..trips {
                    let operand = state.evaluate(&expr, 0)?;
                    state.scalars[to] = state.scalars[to].combine(operator, operand)?;
                }
                format!("for _ in 0..{trips} {{ s{to} {operator}= {expr}; }}")
            }
        };
        let shown = vec![state.scalars[to]];
        Some((format!("{text} show(s{to});"), state, shown))
    }
}

const SUPPORT: &str = "
fn show(x: f64) { print_number(x.to_bits() as i64); print(\"\\n\"); }
fn show_all(all: &[f64]) { for i in 0..all.len() { show(all[i]); } }
fn hidden(x: f64) -> f64 { f64::from_bits(x.to_bits() + cpu_number() as u64) }
";

fn program(seed: u64) -> (String, Vec<Value>) {
    let mut generator = Generator(TestRng::from_seed(
        RngAlgorithm::ChaCha,
        &seed.to_le_bytes().repeat(4),
    ));
    let length = generator.pick(&[1, 2, 5, 13, 64]);
    let mut source = format!("{SUPPORT}pub fn main() {{\nlet lanes = Lanes::new({length});\n");
    let (mut scalars, mut vectors) = (Vec::new(), Vec::new());
    for variable in 0..VARIABLES {
        let scalar = generator.number();
        let vector: Vec<_> = (0..length).map(|_| generator.number() + 0.25).collect();
        writeln!(source, "let mut s{variable} = hidden({scalar:?});").unwrap();
        writeln!(source, "let mut v{variable} = {vector:?};").unwrap();
        scalars.push(Value::of(scalar));
        vectors.push(vector.into_iter().map(Value::of).collect());
    }
    let (mut state, mut expected) = (State { scalars, vectors }, Vec::new());
    for _ in 0..30 {
        if let Some((text, next, shown)) = generator.statement(state.clone()) {
            writeln!(source, "{text}").unwrap();
            state = next;
            expected.extend(shown);
        }
    }
    (source + "}\n", expected)
}

#[test]
fn programs_agree_with_the_cray_to_the_bit_and_with_ieee_to_its_precision() {
    let (mut results, mut tight) = (0, 0);
    for seed in crate::random::seeds_or(0..5) {
        let (source, expected) = program(seed);
        let words: Vec<_> = expected.iter().map(|value| value.cray.word()).collect();
        for (way, console) in run_every_way(&Package::file("floats.rs", &source), Target::Cray, "")
        {
            let actual = super::words(&console);
            assert_eq!(actual, words, "seed {seed}, {way}:\n{source}");
            for (word, Value { ieee, error, .. }) in actual.into_iter().zip(&expected) {
                let value = Cray::of_word(word).value();
                assert!(
                    (value - ieee).abs() <= *error,
                    "seed {seed}: {value} for {ieee}"
                );
                results += 1;
                tight += usize::from(*error <= ieee.abs() * 1e-11);
            }
        }
    }
    assert!(
        tight * 10 > results * 8,
        "only {tight} of {results} bounds say much"
    );
}
