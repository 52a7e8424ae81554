//! Constant folding in double precision. The library rounds each operation correctly, and so does this.

use std::cmp::Ordering;

use ironmate_fortran_io::binary::{Binary, Precision};

use crate::fortran::arithmetic;
use crate::fortran::tree::{Expr, Kind, Operator, Type, truth};
use crate::ir::Ty;

/// The bits that are kept on the way to a result.
const BITS: u32 = 126;
/// A higher power would lose more than the spare bits.
const HIGHEST_POWER: u64 = 1 << 20;

/// The result of an operator that takes or gives doubles, if they are constants and it is no fault.
pub fn fold(operator: Operator, to: Type, operands: &[Expr]) -> Option<Kind> {
    let (a, last) = (value_of(&operands[0])?, &operands[operands.len() - 1]);
    let b = value_of(last)?;
    let result = match (operator, to) {
        (Operator::Add, _) => sum(a, b),
        (Operator::Subtract, _) => sum(a, negated(b)),
        (Operator::Multiply, _) => product(a, b),
        (Operator::Divide, _) => quotient(a, b)?,
        (Operator::Negate, _) => negated(a),
        (Operator::Absolute, _) if a.is_negative => negated(a),
        (Operator::Least, _) if order(a, b).is_gt() => b,
        (Operator::Greatest, _) if order(a, b).is_lt() => b,
        (Operator::Absolute | Operator::Least | Operator::Greatest, _) => a,
        (Operator::Library("real_integer_power"), _) => power(a, last.as_word()?)?,
        (Operator::Compare(condition), _) => {
            let holds = condition.holds(Ty::I64, order(a, b) as i64, 0);
            return Some(Kind::Word(truth(holds)));
        }
        (Operator::Convert, Type::Integer) => return Some(Kind::Word(truncated(a))),
        (Operator::Convert, _) => a,
        _ => return None,
    };
    Some(match to {
        Type::Double => Kind::Double(result.to_words(Precision::Double)?),
        _ => Kind::Word(result.to_words(Precision::Single)?[0].cast_signed()),
    })
}

/// Words that are no proper number, such as Hollerith, are left to the library.
fn value_of(constant: &Expr) -> Option<Binary> {
    match (&constant.kind, constant.ty) {
        (&Kind::Word(number), Type::Integer) => Some(number.into()),
        (&Kind::Double(words), _) => {
            Binary::from_words(words).filter(|it| it.to_words(Precision::Double) == Some(words))
        }
        _ => None,
    }
}

/// With `BITS` bits, or if it is zero with an exponent below any other.
fn normalised(x: Binary) -> Binary {
    let Some(top) = x.integer.checked_ilog2() else {
        let doublings = i64::MIN / 4;
        return Binary { doublings, ..x };
    };
    let integer = match (BITS - 1).checked_sub(top) {
        Some(zeros) => x.integer << zeros,
        None => shifted_right(x.integer, 1),
    };
    Binary {
        integer,
        doublings: x.doublings + i64::from(top + 1) - i64::from(BITS),
        ..x
    }
}

fn shifted_right(integer: u128, places: i64) -> u128 {
    let places = places.min(127);
    integer >> places | u128::from(integer >> places << places != integer)
}

fn negated(x: Binary) -> Binary {
    let is_negative = !x.is_negative;
    Binary { is_negative, ..x }
}

fn sum(a: Binary, b: Binary) -> Binary {
    let mut both = [a, b].map(normalised);
    both.sort_by_key(|it| (it.doublings, it.integer));
    let [small, large] = both;
    let aligned = shifted_right(small.integer, large.doublings - small.doublings);
    let integer = match small.is_negative == large.is_negative {
        true => large.integer + aligned,
        false => large.integer - aligned,
    };
    Binary { integer, ..large }
}

fn order(a: Binary, b: Binary) -> Ordering {
    match sum(a, negated(b)) {
        Binary { integer: 0, .. } => Ordering::Equal,
        difference if difference.is_negative => Ordering::Less,
        _ => Ordering::Greater,
    }
}

fn product(a: Binary, b: Binary) -> Binary {
    const HALF: u32 = BITS / 2;
    let halves = |integer: u128| (integer >> HALF, integer & ((1 << HALF) - 1));
    let [a, b] = [a, b].map(normalised);
    let ((a1, a0), (b1, b0)) = (halves(a.integer), halves(b.integer));
    let (carry, lowest) = halves(a0 * b0);
    let (carry, low) = halves(a1 * b0 + a0 * b1 + carry);
    Binary {
        is_negative: a.is_negative != b.is_negative,
        integer: (a1 * b1 + carry) | u128::from(low | lowest != 0),
        doublings: a.doublings + b.doublings + i64::from(BITS),
    }
}

fn quotient(a: Binary, b: Binary) -> Option<Binary> {
    let [a, b] = [a, b].map(normalised);
    let (mut rest, mut integer) = (a.integer, 0);
    for _ in 0..BITS {
        integer = integer << 1 | rest.checked_div(b.integer)?;
        rest = (rest % b.integer) << 1;
    }
    Some(Binary {
        is_negative: a.is_negative != b.is_negative,
        integer: integer | u128::from(rest != 0),
        doublings: a.doublings - b.doublings - i64::from(BITS - 1),
    })
}

fn power(base: Binary, exponent: i64) -> Option<Binary> {
    match exponent {
        _ if exponent.unsigned_abs() > HIGHEST_POWER => None,
        0 => Some(1.into()),
        1.. => Some(arithmetic::power(base, exponent, product)),
        _ => quotient(1.into(), arithmetic::power(base, -exponent, product)),
    }
}

/// It stops at the ends of the type.
fn truncated(x: Binary) -> i64 {
    let x = normalised(x);
    let magnitude = (x.integer >> (-x.doublings).clamp(0, 127)).cast_signed();
    let whole = if x.is_negative { -magnitude } else { magnitude };
    whole.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}
