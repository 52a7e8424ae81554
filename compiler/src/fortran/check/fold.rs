//! Constant folding, with the machine's own arithmetic.

use std::rc::Rc;

use ironmate_fortran_io::binary::{Binary, Precision};
use ironmate_fortran_io::real;

use super::fold_double;
use crate::fortran::arithmetic::{self, Reals};
use crate::fortran::tree::{Expr, Kind, Operator, Type, truth};
use crate::ir::{Arithmetic, BinaryOp, Ty};
use crate::source::Span;

/// Longer text is joined as the program runs, so that constants cannot double without end.
const LONGEST_JOINED: usize = 1 << 16;

/// The host's copy of the floating units. A result is absent once anything has overflowed.
struct Folder;

impl Reals for Folder {
    type Value = Option<i64>;

    fn operate(&mut self, op: Arithmetic, left: Option<i64>, right: Option<i64>) -> Option<i64> {
        op.apply(left?, right?)
    }
}

impl Expr {
    /// An operation, or its result if the operands are constants.
    pub fn apply(operator: Operator, ty: Type, operands: Vec<Self>, span: Span) -> Self {
        let words: Option<Vec<_>> = operands.iter().map(Self::as_word).collect();
        let folded = match (words, operands[0].ty) {
            (Some(words), _) if (operator, ty) == (Operator::Retype, Type::Double) => {
                return Self::word(ty, words[0], span);
            }
            (_, from) if from == Type::Double || ty == Type::Double => {
                fold_double::fold(operator, ty, &operands)
            }
            (Some(words), from) => fold_words(operator, from, ty, &words),
            (None, Type::Character) => fold_texts(operator, &operands),
            (None, Type::Complex) => fold_complex(operator, &operands, span),
            _ => None,
        };
        let kind = folded.unwrap_or(Kind::Apply(operator, operands));
        Self { kind, ty, span }
    }

    /// The `REAL` or the double that is nearest to an unsigned numeral, unless that is too large.
    pub fn real(numeral: &str, ty: Type, span: Span) -> Option<Self> {
        let kind = match ty {
            Type::Double => Kind::Double(real::parse(numeral, Precision::Double)?),
            _ => Kind::Word(real::parse(numeral, Precision::Single)?[0].cast_signed()),
        };
        Some(Self { kind, ty, span })
    }

    pub fn retyped(self, ty: Type) -> Self {
        match self.ty == ty {
            true => self,
            false => {
                let span = self.span;
                Self::apply(Operator::Retype, ty, vec![self], span)
            }
        }
    }

    /// What a constant is in memory.
    pub fn bytes(&self) -> Option<Rc<[u8]>> {
        match &self.kind {
            Kind::Word(word) => Some(word.to_be_bytes().into()),
            Kind::Double(words) => Some(words.map(u64::to_be_bytes).concat().into()),
            Kind::Text(text) => Some(Rc::clone(text)),
            _ => Some(self.as_complex()?.map(i64::to_be_bytes).concat().into()),
        }
    }

    fn as_complex(&self) -> Option<[i64; 2]> {
        match &self.kind {
            Kind::Apply(Operator::Complex, parts) => {
                Some([parts[0].as_word()?, parts[1].as_word()?])
            }
            _ => None,
        }
    }
}

fn negated(real: i64) -> i64 {
    if real == 0 { 0 } else { real ^ i64::MIN }
}

fn fold_words(operator: Operator, from: Type, to: Type, words: &[i64]) -> Option<Kind> {
    let (a, b) = (words[0], words[words.len() - 1]);
    let arithmetic = |op: Operator, a, b| match from == Type::Real {
        true => op.arithmetic()?.apply(a, b),
        false => op.on_integers()?.apply(Ty::I64, a, b),
    };
    let order = || match from == Type::Real {
        true => Some(Arithmetic::Subtract.apply(a, b)?.signum()),
        false => Some(a.cmp(&b) as i64),
    };
    let negate = |word: i64| {
        if from == Type::Real {
            negated(word)
        } else {
            word.wrapping_neg()
        }
    };
    Some(Kind::Word(match operator {
        Operator::Power => {
            arithmetic::power(Some(a), b, |x, y| arithmetic(Operator::Multiply, x?, y?))?
        }
        Operator::Negate => negate(a),
        Operator::Absolute => {
            if a < 0 {
                negate(a)
            } else {
                a
            }
        }
        Operator::Least => {
            if order()? < 0 {
                a
            } else {
                b
            }
        }
        Operator::Greatest => {
            if order()? > 0 {
                a
            } else {
                b
            }
        }
        Operator::Compare(condition) => truth(condition.holds(Ty::I64, order()?, 0)),
        Operator::Equivalent => !(a ^ b),
        Operator::Not => !a,
        Operator::ShiftLeft(count) => a << count,
        Operator::ShiftRight(count) => BinaryOp::ShiftRight.apply(Ty::U64, a, count.into())?,
        Operator::Retype => a,
        Operator::Convert if to == Type::Integer => {
            sim_cray::float::to_f64(a.cast_unsigned()) as i64
        }
        Operator::Convert => Binary::from(a).to_words(Precision::Single)?[0].cast_signed(),
        Operator::Character => return Some(Kind::Text([a as u8].into())),
        _ => arithmetic(operator, a, b)?,
    }))
}

fn fold_texts(operator: Operator, operands: &[Expr]) -> Option<Kind> {
    let texts: Vec<_> = operands.iter().map(Expr::bytes).collect::<Option<_>>()?;
    Some(match (operator, &texts[..]) {
        (Operator::Length, [text]) => Kind::Word(text.len() as i64),
        (Operator::Convert, [text]) => Kind::Word((*text.first()?).into()),
        (Operator::Concatenate, [a, b]) if a.len() + b.len() <= LONGEST_JOINED => {
            Kind::Text(texts.concat().into())
        }
        (Operator::Compare(condition), [a, b]) => {
            let padded = |text: &[u8], length| [text, &vec![b' '; length - text.len()]].concat();
            let [a, b] = [a, b].map(|text| padded(text, a.len().max(b.len())));
            Kind::Word(truth(condition.holds(Ty::I64, a.cmp(&b) as i64, 0)))
        }
        _ => return None,
    })
}

fn fold_complex(operator: Operator, operands: &[Expr], span: Span) -> Option<Kind> {
    let (a, last) = (operands[0].as_complex()?, &operands[operands.len() - 1]);
    let parts = match operator {
        Operator::Convert => return Some(Kind::Word(a[0])),
        Operator::Imaginary => return Some(Kind::Word(a[1])),
        Operator::Negate => a.map(negated).map(Some),
        Operator::Power => arithmetic::power(a.map(Some), last.as_word()?, |x, y| {
            Folder.complex(Arithmetic::Multiply, x, y)
        }),
        _ => Folder.complex(
            operator.arithmetic()?,
            a.map(Some),
            last.as_complex()?.map(Some),
        ),
    };
    let parts = parts
        .into_iter()
        .map(|part| Some(Expr::word(Type::Real, part?, span)));
    Some(Kind::Apply(
        Operator::Complex,
        parts.collect::<Option<_>>()?,
    ))
}
