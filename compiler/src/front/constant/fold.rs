//! Plain constant expressions, evaluated exactly as rustc does, overflow errors included.

use std::rc::Rc;

use super::Value;
use crate::diagnostic::Diagnostic;
use crate::front::intrinsic::{IntegerMethod, Operation};
use crate::front::tree::{Body, ExprId, Kind};
use crate::front::types::{Integer, Type};
use crate::ir::{BinaryOp, Condition, Ty};

/// The most elements in a constant array. No machine has more memory.
const MAX_ELEMENTS: i128 = 1 << 23;

pub enum Unfolded {
    /// It has variables, statements or calls.
    NotPlain,
    Faulty(Diagnostic),
}

type Folded<T> = Result<T, Unfolded>;

/// Folds the expressions of a body that has no generic parameters.
#[derive(Clone, Copy)]
pub struct Folder<'b> {
    body: &'b Body,
    /// Whether `&` of a constant is a constant.
    takes_references: bool,
}

impl<'b> Folder<'b> {
    pub fn new(body: &'b Body) -> Self {
        Self {
            body,
            takes_references: false,
        }
    }

    pub fn with_references(body: &'b Body) -> Self {
        Self {
            body,
            takes_references: true,
        }
    }

    pub fn value(self, id: ExprId) -> Folded<Value> {
        let expr = &self.body.expressions[id];
        let faulty = |message: &str| Unfolded::Faulty(Diagnostic::new(expr.span, message));
        Ok(match &expr.kind {
            Kind::Value(value, _) => value.clone(),
            Kind::Elements(elements) => Value::Parts(
                elements
                    .iter()
                    .map(|&it| self.value(it))
                    .collect::<Folded<_>>()?,
            ),
            Kind::Repeat(element) => match (self.value(*element)?, expr.ty.parts().nth(1)) {
                (element, Some(&Type::Number(length @ ..=MAX_ELEMENTS))) => {
                    Value::Parts(std::iter::repeat_n(element, length as usize).collect())
                }
                _ => return Err(faulty("this constant is larger than any guest's memory")),
            },
            Kind::Construct {
                variant,
                fields,
                rest,
            } => {
                let mut values = match rest {
                    Some(rest) => self.value(*rest)?.parts().to_vec(),
                    None => vec![Value::Number(0); fields.len()],
                };
                for &(position, field) in fields {
                    values[position] = self.value(field)?;
                }
                Value::record(*variant, values)
            }
            Kind::Field(owner, _, position) => {
                (self.value(*owner)?.parts().get(*position).cloned()).ok_or(Unfolded::NotPlain)?
            }
            Kind::Index(owner, index) => {
                let (index, mut elements) = (self.number(*index)?, self.value(*owner)?);
                if self.body.expressions[*owner]
                    .ty
                    .library_arguments("Table")
                    .is_some()
                {
                    elements = elements.parts()[0].clone();
                }
                let element = usize::try_from(index)
                    .ok()
                    .and_then(|at| elements.parts().get(at));
                element
                    .ok_or_else(|| faulty("the index is out of bounds"))?
                    .clone()
            }
            Kind::Deref(reference) => match self.value(*reference)? {
                Value::Reference(referent) => (*referent).clone(),
                _ => return Err(Unfolded::NotPlain),
            },
            Kind::Borrow(place) if self.takes_references => match expr.ty {
                Type::Reference {
                    is_mutable: false, ..
                } => Value::Reference(Rc::new(self.value(*place)?)),
                _ => return Err(Unfolded::NotPlain),
            },
            Kind::Unsize(reference) => self.value(*reference)?,
            Kind::Reify(function)
                if let function = &self.body.expressions[*function]
                    && matches!(function.kind, Kind::Zeros | Kind::Closure(_)) =>
            {
                Value::Function(Rc::new(function.ty.clone()))
            }
            Kind::Builtin(Operation::NewLanes, arguments) => match self.number(arguments[0])? {
                length @ 1..=64 => Value::Parts(Rc::new([Value::Number(length)])),
                _ => return Err(faulty("a vector length in a constant must be from 1 to 64")),
            },
            Kind::Block {
                statements,
                tail: Some(tail),
            } if statements.is_empty() => self.value(*tail)?,
            Kind::If {
                condition,
                then,
                otherwise: Some(otherwise),
            } => self.value(if self.number(*condition)? != 0 {
                *then
            } else {
                *otherwise
            })?,
            _ => Value::Number(self.arithmetic(id)?),
        })
    }

    pub fn number(self, id: ExprId) -> Folded<i128> {
        self.value(id)?.number().ok_or(Unfolded::NotPlain)
    }

    fn arithmetic(self, id: ExprId) -> Folded<i128> {
        let expr = &self.body.expressions[id];
        let of = |id: &ExprId| self.number(*id);
        let integer = expr.ty.as_integer().ok_or(Unfolded::NotPlain)?;
        let value = match &expr.kind {
            Kind::Literal(value) => Some(*value),
            Kind::Negate(operand) => Some(-of(operand)?),
            Kind::Not(operand) => Some(integer.wrap(!of(operand)?)),
            Kind::Cast(operand) => Some(integer.wrap(of(operand)?)),
            Kind::Binary(op, left, right) => binary(*op, integer, of(left)?, of(right)?),
            Kind::Compare(_, left, _) if self.body.expressions[*left].ty.is_float() => {
                return Err(Unfolded::NotPlain);
            }
            Kind::Compare(condition, left, right) => {
                let order = of(left)?.cmp(&of(right)?) as i64;
                Some(Condition::holds(*condition, Ty::I64, order, 0).into())
            }
            Kind::And(left, right) => Some((of(left)? != 0 && of(right)? != 0).into()),
            Kind::Or(left, right) => Some((of(left)? != 0 || of(right)? != 0).into()),
            Kind::Builtin(Operation::Identity, arguments) => Some(of(&arguments[0])?),
            Kind::Builtin(Operation::Length, arguments) => match self.value(arguments[0])? {
                Value::Reference(elements) => Some(elements.parts().len() as i128),
                _ => return Err(Unfolded::NotPlain),
            },
            Kind::Builtin(Operation::Integer(method), arguments) => {
                let values = arguments.iter().map(of).collect::<Folded<Vec<_>>>()?;
                let receiver = self.body.expressions[arguments[0]].ty.as_integer();
                integer_method(*method, receiver.unwrap_or(integer), &values)?
            }
            _ => return Err(Unfolded::NotPlain),
        };
        value.filter(|&value| integer.holds(value)).ok_or_else(|| {
            let message = match expr.kind {
                Kind::Literal(value) => format!("{value} is out of range for `{integer}`"),
                _ => format!("this constant overflows `{integer}`, or divides by zero"),
            };
            Unfolded::Faulty(Diagnostic::new(expr.span, message))
        })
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
        BinaryOp::Remainder => integer
            .holds(left.checked_div(right)?)
            .then(|| left % right),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        BinaryOp::ShiftLeft => Some(integer.wrap(left << count?)),
        BinaryOp::ShiftRight => Some(left >> count?),
        BinaryOp::Float(_) => None,
    }
}

/// Evaluates the commonest methods. The result is `None` if it overflows.
fn integer_method(
    method: IntegerMethod,
    integer: Integer,
    values: &[i128],
) -> Folded<Option<i128>> {
    let bits = (values[0] as u64) << (64 - integer.bits);
    Ok(match (method, values) {
        (IntegerMethod::Abs, [value]) => Some(value.abs()),
        (IntegerMethod::Pow, [base, power]) => u32::try_from(*power)
            .ok()
            .and_then(|power| base.checked_pow(power)),
        (IntegerMethod::CountOnes, _) => Some(bits.count_ones().into()),
        (IntegerMethod::LeadingZeros, _) => Some(bits.leading_zeros().min(integer.bits).into()),
        (IntegerMethod::TrailingZeros, [value]) => {
            Some(value.trailing_zeros().min(integer.bits).into())
        }
        _ => return Err(Unfolded::NotPlain),
    })
}
