//! Constant expressions, evaluated exactly as rustc does, overflow errors included.

use super::tree::{Body, ExprId, IntegerMethod, Kind, Operation};
use super::types::{Integer, Type};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{BinaryOp, Condition, Ty};
use crate::source::Span;

/// The number in each word of a value.
pub type Words = Vec<i128>;

/// The most words in a constant. No machine has more memory, so a longer table is an error anyway.
const MAX_WORDS: u32 = 1 << 23;

pub fn evaluate(body: &Body, id: ExprId) -> Result<Words> {
    let expr = &body.expressions[id];
    if expr.ty.words() > MAX_WORDS {
        return Err(Diagnostic::new(
            expr.span,
            "this constant is larger than any guest's memory",
        ));
    }
    let size = expr.ty.words() as usize;
    Ok(match &expr.kind {
        Kind::Constant(_, constant) => constant.words.clone(),
        Kind::Elements(elements) => {
            let elements = elements.iter().map(|&element| evaluate(body, element));
            elements.collect::<Result<Vec<_>>>()?.concat()
        }
        Kind::Repeat(element) => evaluate(body, *element)?
            .into_iter()
            .cycle()
            .take(size)
            .collect(),
        Kind::Struct { fields, rest } => {
            let mut words = rest.map_or(Ok(vec![0; size]), |rest| evaluate(body, rest))?;
            for &(position, value) in fields {
                let (offset, value) = (field_offset(&expr.ty, position), evaluate(body, value)?);
                words[offset..offset + value.len()].copy_from_slice(&value);
            }
            words
        }
        Kind::Field(owner, position) => {
            let offset = field_offset(&body.expressions[*owner].ty, *position);
            evaluate(body, *owner)?[offset..offset + size].to_vec()
        }
        Kind::Index(table, index) => {
            let (index, words) = (scalar(body, *index)?, evaluate(body, *table)?);
            let element = usize::try_from(index)
                .ok()
                .and_then(|at| words.chunks(size.max(1)).nth(at));
            element
                .ok_or_else(|| Diagnostic::new(expr.span, "the index is out of bounds"))?
                .to_vec()
        }
        Kind::Block {
            statements,
            tail: Some(tail),
        } if statements.is_empty() => evaluate(body, *tail)?,
        Kind::If {
            condition,
            then,
            otherwise: Some(otherwise),
        } => evaluate(
            body,
            if scalar(body, *condition)? != 0 {
                *then
            } else {
                *otherwise
            },
        )?,
        _ => vec![arithmetic(body, id)?],
    })
}

pub fn scalar(body: &Body, id: ExprId) -> Result<i128> {
    evaluate(body, id)?
        .first()
        .copied()
        .ok_or_else(|| not_constant(body.expressions[id].span))
}

/// A number as the contents of a register, if it fits.
pub fn machine_word(value: i128, ty: Ty, span: Span) -> Result<i64> {
    let word = ty.wrap(value as i64);
    if ty.number(word) == value {
        return Ok(word);
    }
    let error = Diagnostic::new(span, format!("{value} does not fit in {} bits", ty.bits()));
    Err(match ty {
        Ty::A(bits) if value == i32::MAX.into() || value == i32::MIN.into() => error.help(format!(
            "`Int::MIN` and `Int::MAX` are the limits of the Cray's {bits}-bit registers"
        )),
        Ty::A(bits) => error.help(format!(
            "an `i32` lives in a {bits}-bit A register on the Cray; use `i64`"
        )),
        _ => error,
    })
}

/// Visits the type of each word of a value.
pub fn for_each_scalar(ty: &Type, visit: &mut impl FnMut(&Type)) {
    match ty {
        _ if ty.words() == 0 => {}
        Type::Struct(ty) => ty
            .fields
            .iter()
            .for_each(|field| for_each_scalar(&field.ty, visit)),
        Type::Table(element, length) => (0..*length).for_each(|_| for_each_scalar(element, visit)),
        _ => visit(ty),
    }
}

fn arithmetic(body: &Body, id: ExprId) -> Result<i128> {
    let expr = &body.expressions[id];
    let of = |id: &ExprId| scalar(body, *id);
    let integer = integer_of(&expr.ty);
    let value = match &expr.kind {
        Kind::Literal(value) => Some(*value),
        Kind::Negate(operand) => Some(-of(operand)?),
        Kind::Not(operand) if expr.ty == Type::Bool => Some(1 - of(operand)?),
        Kind::Not(operand) => Some(integer.wrap(!of(operand)?)),
        Kind::Cast(operand) => Some(integer.wrap(of(operand)?)),
        Kind::Binary(op, left, right) => binary(*op, integer, of(left)?, of(right)?),
        Kind::Compare(condition, left, right) => {
            let order = of(left)?.cmp(&of(right)?) as i64;
            Some(Condition::holds(*condition, Ty::I64, order, 0).into())
        }
        Kind::And(left, right) => Some((of(left)? != 0 && of(right)? != 0).into()),
        Kind::Or(left, right) => Some((of(left)? != 0 || of(right)? != 0).into()),
        Kind::Builtin(Operation::Identity, arguments) => Some(of(&arguments[0])?),
        Kind::Builtin(Operation::NewLanes, arguments) => {
            Some(of(&arguments[0])?).filter(|length| (1..=64).contains(length))
        }
        Kind::Builtin(Operation::Integer(method), arguments) => {
            let values = arguments.iter().map(of).collect::<Result<Words>>()?;
            let receiver = integer_of(&body.expressions[arguments[0]].ty);
            integer_method(*method, receiver, &values).ok_or_else(|| not_constant(expr.span))?
        }
        _ => return Err(not_constant(expr.span)),
    };
    value
        .filter(|value| integer.range().contains(value))
        .ok_or_else(|| {
            let message = match expr.kind {
                Kind::Literal(value) => format!("{value} is out of range for `{integer}`"),
                _ => format!("this constant overflows `{integer}`, or divides by zero"),
            };
            Diagnostic::new(expr.span, message)
        })
}

fn integer_of(ty: &Type) -> Integer {
    if let Type::Integer(integer) = ty {
        *integer
    } else {
        Integer::I64
    }
}

fn binary(op: BinaryOp, integer: Integer, left: i128, right: i128) -> Option<i128> {
    let count = u32::try_from(right)
        .ok()
        .filter(|&count| count < integer.bits);
    match op {
        BinaryOp::Add => Some(left + right),
        BinaryOp::Subtract => Some(left - right),
        BinaryOp::Multiply => left.checked_mul(right),
        BinaryOp::Divide => left.checked_div(right),
        BinaryOp::Remainder => left.checked_rem(right),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        BinaryOp::ShiftLeft => Some(integer.wrap(left << count?)),
        BinaryOp::ShiftRight => Some(left >> count?),
    }
}

/// Evaluates a method. Gives `None` if it is not allowed in constants, and `Some(None)` if it
/// overflows.
fn integer_method(
    method: IntegerMethod,
    integer: Integer,
    values: &[i128],
) -> Option<Option<i128>> {
    let bits = (values[0] as u64) << (64 - integer.bits);
    Some(match (method, values) {
        (IntegerMethod::Abs, [value]) => Some(value.abs()),
        (IntegerMethod::Pow, [base, power]) => u32::try_from(*power)
            .ok()
            .and_then(|power| base.checked_pow(power)),
        (IntegerMethod::CountOnes, _) => Some(bits.count_ones().into()),
        (IntegerMethod::LeadingZeros, _) => Some(bits.leading_zeros().min(integer.bits).into()),
        (IntegerMethod::TrailingZeros, [value]) => {
            Some(value.trailing_zeros().min(integer.bits).into())
        }
        _ => return None,
    })
}

fn field_offset(owner: &Type, position: usize) -> usize {
    match owner {
        Type::Struct(ty) => ty.fields[position].offset as usize,
        _ => 0,
    }
}

fn not_constant(span: Span) -> Diagnostic {
    Diagnostic::new(
        span,
        "the guest compiler cannot work this out as a constant",
    )
    .help("use literals, operators and other constants, or compute it when the program runs")
}
