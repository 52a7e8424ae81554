//! The types of operators, and conversions.

use super::expression::mismatch;
use super::{Checker, refuse};
use crate::diagnostic::Result;
use crate::fortran::tree::{Expr, Kind, Operator, Type};
use crate::ir::Condition;
use crate::source::Span;

/// A constant power up to this is multiplied out.
const HIGHEST_PRODUCT: i64 = 64;

impl Checker<'_, '_> {
    /// An operator of the source.
    pub(super) fn operation(
        &self,
        operator: Operator,
        operands: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let are_all = |ty| operands.iter().all(|it| it.ty == ty);
        let (ty, operands) = match operator {
            Operator::Power => return self.power(operands, span),
            Operator::Complex => (Type::Complex, self.all_converted(operands, Type::Real)?),
            Operator::Concatenate => (
                Type::Character,
                self.all_converted(operands, Type::Character)?,
            ),
            Operator::Compare(_) if are_all(Type::Character) => (Type::Logical, operands),
            Operator::Compare(Condition::Equal | Condition::NotEqual) if are_all(Type::Logical) => {
                (
                    Type::Logical,
                    operands
                        .into_iter()
                        .map(|it| it.retyped(Type::Integer))
                        .collect(),
                )
            }
            Operator::Compare(condition) => match self.numbers(operands)? {
                (Type::Complex, _)
                    if !matches!(condition, Condition::Equal | Condition::NotEqual) =>
                {
                    return refuse(span, "complex numbers have no order");
                }
                (_, operands) => (Type::Logical, operands),
            },
            Operator::And | Operator::Or | Operator::Xor | Operator::Equivalent | Operator::Not => {
                match operands.iter().any(|it| it.ty == Type::Logical) {
                    true => (Type::Logical, self.all_converted(operands, Type::Logical)?),
                    false => (Type::Boolean, self.all_converted(operands, Type::Boolean)?),
                }
            }
            _ => self.numbers(operands)?,
        };
        Ok(Expr::apply(operator, ty, operands, span))
    }

    /// The operands in the type of the highest. Text that is written among numbers is Hollerith.
    pub(super) fn numbers(&self, operands: Vec<Expr>) -> Result<(Type, Vec<Expr>)> {
        let typed = || {
            operands
                .iter()
                .filter(|it| !matches!(it.kind, Kind::Text(_)))
        };
        if let Some(other) = typed().find(|it| !it.ty.is_numeric()) {
            return Err(mismatch(other, "a number"));
        }
        let ty = typed().map(|it| it.ty).fold(Type::Integer, Type::max);
        Ok((ty, self.all_converted(operands, ty)?))
    }

    pub(super) fn all_converted(&self, operands: Vec<Expr>, ty: Type) -> Result<Vec<Expr>> {
        operands
            .into_iter()
            .map(|it| self.converted(it, ty))
            .collect()
    }

    /// A value as an assignment would convert it.
    pub(super) fn converted(&self, value: Expr, ty: Type) -> Result<Expr> {
        let span = value.span;
        Ok(match (value.ty, ty) {
            (from, to) if from == to => value,
            (Type::Character, _) if let Kind::Text(text) = &value.kind => {
                let mut word = [b' '; 8];
                let Some(start) = word.get_mut(..text.len()) else {
                    return refuse(
                        span,
                        "this text is used as a number, and a word holds only eight characters",
                    );
                };
                start.copy_from_slice(text);
                self.converted(
                    Expr::word(Type::Boolean, i64::from_be_bytes(word), span),
                    ty,
                )?
            }
            (from, Type::Complex) if from.is_numeric() => {
                let parts = vec![
                    self.converted(value, Type::Real)?,
                    Expr::word(Type::Real, 0, span),
                ];
                Expr::apply(Operator::Complex, ty, parts, span)
            }
            (Type::Complex, Type::Integer | Type::Real | Type::Double) => self.converted(
                Expr::apply(Operator::Convert, Type::Real, vec![value], span),
                ty,
            )?,
            (Type::Character | Type::Complex, _) | (_, Type::Character | Type::Complex) => {
                return Err(mismatch(&value, ty.name()));
            }
            (Type::Boolean, _) | (_, Type::Boolean) => value.retyped(ty),
            (Type::Logical, _) | (_, Type::Logical) => return Err(mismatch(&value, ty.name())),
            (Type::Real, Type::Double) => value.retyped(ty),
            _ => Expr::apply(Operator::Convert, ty, vec![value], span),
        })
    }

    fn power(&self, mut operands: Vec<Expr>, span: Span) -> Result<Expr> {
        if operands[1].ty > Type::Integer {
            let (ty, operands) = self.numbers(operands)?;
            let name = if ty == Type::Complex {
                "complex_power"
            } else {
                "real_power"
            };
            return Ok(Expr::apply(Operator::Library(name), ty, operands, span));
        }
        let exponent = self.converted(operands.remove(1), Type::Integer)?;
        let (ty, mut operands) = self.numbers(operands)?;
        let is_constant = operands[0].bytes().is_some();
        let operator = match (exponent.as_word(), ty) {
            // The library keeps spare bits from one product to the next.
            (_, Type::Double) => Operator::Library("real_integer_power"),
            (Some(power @ 1..), _) if power <= HIGHEST_PRODUCT || is_constant => Operator::Power,
            (Some(power @ ..=0), _) if is_constant && power > i64::MIN => {
                let one = self.converted(Expr::integer(1, span), ty)?;
                if power == 0 {
                    return Ok(one);
                }
                operands.push(Expr::integer(-power, span));
                let divisor = Expr::apply(Operator::Power, ty, operands, span);
                return Ok(Expr::apply(Operator::Divide, ty, vec![one, divisor], span));
            }
            (_, Type::Integer) => Operator::Library("integer_power"),
            (_, Type::Complex) => Operator::Library("complex_integer_power"),
            _ => Operator::Library("real_integer_power"),
        };
        operands.push(exponent);
        Ok(Expr::apply(operator, ty, operands, span))
    }
}
