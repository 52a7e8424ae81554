//! The scalar operators, each given its meaning by the same operation on Rust's own integers.

use crate::random::tree::{Node, Operator, attempt};
use crate::random::types::{Integer, Type, natively};

/// An operator on `$integer` whose operands are called `$a` and `$b`, and which may give `None`.
macro_rules! operator {
    ($integer:expr, $text:expr, |$a:ident, $b:ident| $body:expr) => {{
        let integer: Integer = $integer;
        Operator::new($text, move |operands| {
            let (first, last) = (operands[0][0], operands[operands.len() - 1][0]);
            let result: i128 = natively!(integer, T => {
                let ($a, $b) = (first as T, last as T);
                $body?.into()
            });
            integer.range().contains(&result).then(|| vec![result])
        })
    }};
}

pub const ARITHMETIC: [&str; 12] = ["+", "+", "+", "-", "-", "*", "*", "/", "%", "&", "|", "^"];
pub const METHODS: [&str; 5] = ["min", "max", "wrapping_add", "wrapping_sub", "wrapping_mul"];
pub const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

pub fn literal(integer: Integer, value: i128) -> Node {
    let text = if value < 0 {
        format!("({value}{integer})")
    } else {
        format!("{value}{integer}")
    };
    Operator::new(text, move |_| Some(vec![value])).of(&[])
}

pub fn truth(value: bool) -> Node {
    Operator::new(value.to_string(), move |_| Some(vec![value.into()])).of(&[])
}

/// An infix operator, or a method with one argument.
pub fn binary(integer: Integer, name: &str) -> Operator {
    let text = if name.len() > 2 {
        format!("$0.{name}($1)")
    } else {
        format!("($0 {name} $1)")
    };
    match name {
        "+" => operator!(integer, text, |a, b| a.checked_add(b)),
        "-" => operator!(integer, text, |a, b| a.checked_sub(b)),
        "*" => operator!(integer, text, |a, b| a.checked_mul(b)),
        "/" => operator!(integer, text, |a, b| a.checked_div(b)),
        "%" => operator!(integer, text, |a, b| a.checked_rem(b)),
        "&" => operator!(integer, text, |a, b| Some(a & b)),
        "|" => operator!(integer, text, |a, b| Some(a | b)),
        "^" => operator!(integer, text, |a, b| Some(a ^ b)),
        "<<" => operator!(integer, text, |a, b| a.checked_shl(b as _)),
        ">>" => operator!(integer, text, |a, b| a.checked_shr(b as _)),
        "min" => operator!(integer, text, |a, b| Some(a.min(b))),
        "max" => operator!(integer, text, |a, b| Some(a.max(b))),
        "wrapping_add" => operator!(integer, text, |a, b| Some(a.wrapping_add(b))),
        "wrapping_sub" => operator!(integer, text, |a, b| Some(a.wrapping_sub(b))),
        "wrapping_mul" => operator!(integer, text, |a, b| Some(a.wrapping_mul(b))),
        _ => unreachable!("no operator `{name}`"),
    }
}

/// `left name right`, or something that cannot fail if that does.
pub fn arithmetic(integer: Integer, name: &str, left: &Node, right: &Node) -> Node {
    let with = |name, right: &Node| binary(integer, name).of(&[left, right]);
    let safe = match name {
        "&" | "|" | "^" | ">>" | "min" | "max" => return with(name, right),
        "<<" => with(">>", right),
        "/" | "%" => attempt(
            with(name, &arithmetic(integer, "|", right, &literal(integer, 1))),
            with("^", right),
        ),
        _ if integer == Integer::I32 => with("^", right),
        "+" => with("wrapping_add", right),
        "-" => with("wrapping_sub", right),
        "*" => with("wrapping_mul", right),
        _ => return with(name, right),
    };
    if integer == Integer::I32 && name.starts_with("wrapping") {
        safe
    } else {
        attempt(with(name, right), safe)
    }
}

/// `place name= value`.
pub fn compound(integer: Integer, name: &str) -> Operator {
    Operator {
        text: format!("$0 {name}= $1"),
        ..binary(integer, name)
    }
}

pub fn assignment() -> Operator {
    Operator::new("$0 = $1", |operands| Some(operands[1].clone()))
}

/// The operators and methods that take an integer alone, or with the literal `count`.
pub fn unary(integer: Integer, count: u32) -> Vec<Operator> {
    let mut operators = vec![
        operator!(integer, "(!$0)", |a, _same| Some(!a)),
        operator!(integer, format!("$0.pow({})", count % 4), |a, _same| a
            .checked_pow(count % 4)),
    ];
    if integer.is_signed() {
        operators.extend([
            operator!(integer, "(-$0)", |a, _same| a.checked_neg()),
            operator!(integer, "$0.abs()", |a, _same| if a > 0 {
                Some(a)
            } else {
                a.checked_neg()
            }),
            Operator::new("$0.signum()", |operands| {
                Some(vec![operands[0][0].signum()])
            }),
        ]);
    }
    if integer != Integer::I32 {
        let method = |name: &str| format!("$0.{name}({count})");
        let bit_count = |name: &str| format!("($0.{name}() as {integer})");
        operators.extend([
            operator!(integer, "$0.wrapping_neg()", |a, _same| Some(
                a.wrapping_neg()
            )),
            operator!(integer, method("wrapping_shl"), |a, _same| Some(
                a.wrapping_shl(count)
            )),
            operator!(integer, method("wrapping_shr"), |a, _same| Some(
                a.wrapping_shr(count)
            )),
            operator!(integer, method("rotate_left"), |a, _same| Some(
                a.rotate_left(count)
            )),
            operator!(integer, method("rotate_right"), |a, _same| Some(
                a.rotate_right(count)
            )),
            operator!(integer, bit_count("count_ones"), |a, _same| Some(
                a.count_ones()
            )),
            operator!(integer, bit_count("leading_zeros"), |a, _same| Some(
                a.leading_zeros()
            )),
            operator!(integer, bit_count("trailing_zeros"), |a, _same| Some(
                a.trailing_zeros()
            )),
        ]);
    }
    operators
}

pub fn cast(from: &Type, to: Integer, value: &Node) -> Node {
    let cast = operator!(to, format!("($0 as {to})"), |a, _same| Some(a));
    match *from {
        Type::Integer(wide @ (Integer::I64 | Integer::U64)) if to == Integer::I32 => {
            let top = arithmetic(wide, ">>", value, &literal(to, 41));
            attempt(cast.of(&[value]), cast.of(&[&top]))
        }
        _ => cast.of(&[value]),
    }
}

/// Works on `bool`s too.
pub fn comparison(name: &'static str) -> Operator {
    Operator::new(format!("($0 {name} $1)"), move |operands| {
        let (left, right) = (operands[0][0], operands[1][0]);
        let holds = match name {
            "==" => left == right,
            "!=" | "^" => left != right,
            "<" => left < right,
            "<=" => left <= right,
            ">" => left > right,
            ">=" => left >= right,
            "&" => left & right != 0,
            "|" => left | right != 0,
            _ => unreachable!("no comparison `{name}`"),
        };
        Some(vec![holds.into()])
    })
}

pub fn negation() -> Operator {
    Operator::new("(!$0)", |operands| Some(vec![1 - operands[0][0]]))
}

/// `value` itself if it is always from 0 up to `limit`, and otherwise some of its low bits.
pub fn below(integer: Integer, limit: usize, value: &Node) -> Node {
    let check = Operator::new("$0", move |operands| {
        (0..limit as i128)
            .contains(&operands[0][0])
            .then(|| operands[0].clone())
    });
    let mask = literal(integer, (1 << limit.ilog2()) - 1);
    attempt(check.of(&[value]), arithmetic(integer, "&", value, &mask))
}

/// A struct or table literal, of which every part is given.
pub fn aggregate(ty: &Type, parts: usize) -> Operator {
    let list = |label: &dyn Fn(usize) -> String| {
        let parts: Vec<_> = (0..parts)
            .map(|part| format!("{}${part}", label(part)))
            .collect();
        parts.join(", ")
    };
    let text = match ty {
        Type::Struct(..) => format!("({ty} {{ {} }})", list(&|field| format!("f{field}: "))),
        _ => format!("Table([{}])", list(&|_| String::new())),
    };
    Operator::new(text, |operands| Some(operands.concat()))
}

pub fn repeated(length: usize) -> Operator {
    Operator::new(format!("Table([$0; {length}])"), move |operands| {
        Some(operands[0].repeat(length))
    })
}

pub fn zeroed(ty: &Type) -> Node {
    let text = match ty {
        Type::Table(..) => "Table::default()".to_owned(),
        _ => format!("{ty}::default()"),
    };
    let words = ty.words();
    Operator::new(text, move |_| Some(vec![0; words])).of(&[])
}

/// Triples a sum and adds a word, so that a change to any one word changes the sum.
pub fn mixing(integer: Integer) -> Operator {
    let text = "$0 = $0.wrapping_add($0 << 1).wrapping_add($1)";
    operator!(integer, text, |a, b| Some(
        a.wrapping_add(a << 1).wrapping_add(b)
    ))
}
