//! Double precision, which is two words and mostly calls of the library.

use super::{Lowerer, ZERO};
use crate::fortran::tree::{Expr, Kind, Operator, Type};
use crate::ir::Operand;

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn double_value(&mut self, value: &'p Expr) -> [Operand; 2] {
        let value = self.unwrapped(value);
        let (operator, operands) = match &value.kind {
            Kind::Double(words) => return words.map(|it| Operand::Const(it.cast_signed())),
            Kind::Load(reference) => {
                let place = self.place(reference);
                return self.read_pair(place);
            }
            Kind::Call(call) => return self.call(call, value.ty),
            Kind::Apply(operator, operands) => (*operator, operands),
            _ => unreachable!("this is not a double"),
        };
        let routine = match (operator, operands[0].ty) {
            (Operator::Retype, Type::Double) => return self.double_value(&operands[0]),
            (Operator::Retype, _) => return [self.word(&operands[0]), ZERO],
            (Operator::Negate | Operator::Absolute | Operator::Sign, _) => {
                let all = Vec::from_iter(operands.iter().map(|it| self.double_value(it)));
                let ([first, second], [sign, _]) = (all[0], all[all.len() - 1]);
                return [self.apply(operator, Type::Real, first, sign), second];
            }
            (Operator::Least | Operator::Greatest, _) => {
                let [a, b] = [0, 1].map(|side| self.double_value(&operands[side]));
                let order = self.compare_doubles([a, b]);
                let [if_less, other] = if operator == Operator::Least {
                    [a, b]
                } else {
                    [b, a]
                };
                return [0, 1].map(|word| {
                    self.if_less(Type::Integer, [order, ZERO], [if_less[word], other[word]])
                });
            }
            (Operator::Convert, _) => "float",
            (Operator::Add, _) => "add",
            (Operator::Subtract, _) => "subtract",
            (Operator::Multiply, _) => "multiply",
            (Operator::Divide, _) => "divide",
            (Operator::SquareRoot, _) => "square_root",
            (Operator::Exponential, _) => "exponential",
            (Operator::Library(name), _) => name,
            _ => unreachable!("{operator:?} does not give a double"),
        };
        self.library_function(&format!("double::{routine}"), value.ty, operands)
    }

    /// A double as a value of one word: converted, or else its first word as it stands.
    pub(super) fn word_of_double(
        &mut self,
        operator: Operator,
        ty: Type,
        value: &'p Expr,
    ) -> Operand {
        let words = self.double_value(value);
        match (operator, ty) {
            (Operator::Retype, _) => words[0],
            (_, Type::Integer) => self.library("double::fix", &words),
            _ => self.library("double::single", &words),
        }
    }

    /// An integer with the sign of the left less the right.
    pub(super) fn compare_doubles(&mut self, sides: [[Operand; 2]; 2]) -> Operand {
        self.library("double::compare", sides.as_flattened())
    }
}
