//! The intrinsic functions. A specific name is taken as its generic one.

use self::Meaning::{Conjugate, Difference, Elementary, Merge, Operator as Op, Same, Shift};
use std::ops::RangeInclusive;

use super::expression::mismatch;
use super::symbol::Declared;
use super::{Checker, refuse};
use crate::diagnostic::Result;
use crate::fortran::tree::{Action, Expr, Kind, Name, Operator, Role, Type, Unit, UnitKind};
use crate::ir::Condition;
use crate::source::Span;

/// The types that a function takes. Numbers are converted to the highest among them.
#[derive(Clone, Copy)]
enum Takes {
    Numbers,
    Ordered,
    Reals,
    RealsOrComplex,
    Complex,
    Integers,
    /// Any one word, as it stands.
    Words,
    Texts,
}

#[derive(Clone, Copy)]
enum Meaning {
    /// The argument itself.
    Same,
    /// Applied from the left, if there are more than two.
    Operator(Operator),
    /// An operator for reals, and a routine for a complex number.
    Elementary(Operator, &'static str),
    Absolute,
    Remainder,
    Difference,
    Complex,
    Conjugate,
    /// The routine for any count, and the direction if a constant count needs only one instruction.
    Shift(&'static str, Option<i64>),
    /// The first argument if the third compares so with zero, and otherwise the second.
    Merge(Condition),
}

pub struct Intrinsic {
    names: &'static str,
    arguments: RangeInclusive<usize>,
    takes: Takes,
    meaning: Meaning,
    /// The type of the result, if it is not that of the arguments.
    gives: Option<Type>,
}

macro_rules! table {
    ($($names:literal $arguments:expr, $takes:ident, $meaning:expr $(=> $gives:ident)?;)*) => {{
        use Operator::*;
        &[$(Intrinsic {
            names: $names,
            arguments: $arguments,
            takes: Takes::$takes,
            meaning: $meaning,
            gives: [$(Some(Type::$gives),)? None][0],
        }),*]
    }};
}

const MANY: usize = 1_000;

#[rustfmt::skip]
const STANDARD: &[Intrinsic] = table! {
    "INT IFIX IDINT" 1..=1, Numbers, Same => Integer;
    "REAL FLOAT SNGL" 1..=1, Numbers, Same => Real;
    "DBLE" 1..=1, Numbers, Same => Double;
    "CMPLX" 1..=2, Numbers, Meaning::Complex;
    "ICHAR" 1..=1, Texts, Op(Convert) => Integer;
    "CHAR" 1..=1, Integers, Op(Character) => Character;
    "AINT DINT" 1..=1, Reals, Op(Library("truncate"));
    "ANINT DNINT" 1..=1, Reals, Op(Library("round"));
    "NINT IDNINT" 1..=1, Reals, Op(Library("round")) => Integer;
    "ABS IABS DABS CABS" 1..=1, Numbers, Meaning::Absolute;
    "MOD AMOD DMOD" 2..=2, Ordered, Meaning::Remainder;
    "SIGN ISIGN DSIGN" 2..=2, Ordered, Op(Sign);
    "DIM IDIM DDIM" 2..=2, Ordered, Difference;
    "DPROD" 2..=2, Reals, Op(Multiply) => Double;
    "MAX MAX0 AMAX1 DMAX1" 2..=MANY, Ordered, Op(Greatest);
    "AMAX0" 2..=MANY, Ordered, Op(Greatest) => Real;
    "MAX1" 2..=MANY, Ordered, Op(Greatest) => Integer;
    "MIN MIN0 AMIN1 DMIN1" 2..=MANY, Ordered, Op(Least);
    "AMIN0" 2..=MANY, Ordered, Op(Least) => Real;
    "MIN1" 2..=MANY, Ordered, Op(Least) => Integer;
    "LEN" 1..=1, Texts, Op(Length) => Integer;
    "INDEX" 2..=2, Texts, Op(Library("index")) => Integer;
    "AIMAG" 1..=1, Complex, Op(Imaginary) => Real;
    "CONJG" 1..=1, Complex, Conjugate;
    "SQRT DSQRT CSQRT" 1..=1, RealsOrComplex, Elementary(SquareRoot, "complex_root");
    "EXP DEXP CEXP" 1..=1, RealsOrComplex, Elementary(Exponential, "complex_exponential");
    "LOG ALOG DLOG CLOG" 1..=1, RealsOrComplex, Elementary(Library("logarithm"), "complex_logarithm");
    "LOG10 ALOG10 DLOG10" 1..=1, Reals, Op(Library("common_logarithm"));
    "SIN DSIN CSIN" 1..=1, RealsOrComplex, Elementary(Library("sine"), "complex_sine");
    "COS DCOS CCOS" 1..=1, RealsOrComplex, Elementary(Library("cosine"), "complex_cosine");
    "TAN DTAN" 1..=1, Reals, Op(Library("tangent"));
    "ASIN DASIN" 1..=1, Reals, Op(Library("arcsine"));
    "ACOS DACOS" 1..=1, Reals, Op(Library("arccosine"));
    "ATAN DATAN" 1..=1, Reals, Op(Library("arctangent"));
    "ATAN2 DATAN2" 2..=2, Reals, Op(Library("angle"));
    "SINH DSINH" 1..=1, Reals, Op(Library("hyperbolic_sine"));
    "COSH DCOSH" 1..=1, Reals, Op(Library("hyperbolic_cosine"));
    "TANH DTANH" 1..=1, Reals, Op(Library("hyperbolic_tangent"));
    "LGE" 2..=2, Texts, Op(Compare(Condition::GreaterOrEqual)) => Logical;
    "LGT" 2..=2, Texts, Op(Compare(Condition::Greater)) => Logical;
    "LLE" 2..=2, Texts, Op(Compare(Condition::LessOrEqual)) => Logical;
    "LLT" 2..=2, Texts, Op(Compare(Condition::Less)) => Logical;
};

/// A program's own procedure of the same name hides one of these.
#[rustfmt::skip]
const EXTENSIONS: &[Intrinsic] = table! {
    "AND" 2..=MANY, Words, Op(And);
    "OR" 2..=MANY, Words, Op(Or);
    "XOR NEQV" 2..=MANY, Words, Op(Xor);
    "EQV" 2..=2, Words, Op(Equivalent);
    "COMPL" 1..=1, Words, Op(Not);
    "SHIFT" 2..=2, Words, Shift("rotate", None);
    "SHIFTL LSHIFT" 2..=2, Words, Shift("shift_left", Some(1));
    "SHIFTR" 2..=2, Words, Shift("shift_right", Some(-1));
    "MASK" 1..=1, Words, Op(Library("mask"));
    "CSMG" 3..=3, Words, Op(Library("merge_bits"));
    "POPCNT" 1..=1, Words, Op(Population) => Integer;
    "POPPAR" 1..=1, Words, Op(Library("parity")) => Integer;
    "LEADZ" 1..=1, Words, Op(Library("leading_zeros")) => Integer;
    "CVMGZ" 3..=3, Words, Merge(Condition::Equal);
    "CVMGN" 3..=3, Words, Merge(Condition::NotEqual);
    "CVMGP" 3..=3, Words, Merge(Condition::GreaterOrEqual);
    "CVMGM CVMGT" 3..=3, Words, Merge(Condition::Less);
    "IAND" 2..=2, Words, Op(And) => Integer;
    "IOR" 2..=2, Words, Op(Or) => Integer;
    "IEOR" 2..=2, Words, Op(Xor) => Integer;
    "NOT" 1..=1, Words, Op(Not) => Integer;
    "ISHFT" 2..=2, Words, Shift("shift", Some(1)) => Integer;
    "ISHFTC" 3..=3, Integers, Op(Library("rotate_field"));
    "IBITS" 3..=3, Integers, Op(Library("field"));
    "IBSET" 2..=2, Integers, Op(Library("set_bit"));
    "IBCLR" 2..=2, Integers, Op(Library("clear_bit"));
    "BTEST" 2..=2, Integers, Op(Library("test_bit")) => Logical;
    "DFLOAT DREAL" 1..=1, Numbers, Same => Double;
    "DCMPLX" 1..=2, Numbers, Meaning::Complex;
    "DIMAG" 1..=1, Complex, Op(Imaginary) => Real;
    "DCONJG" 1..=1, Complex, Conjugate;
    "CDABS" 1..=1, Complex, Meaning::Absolute;
    "LEN_TRIM LNBLNK" 1..=1, Texts, Op(Library("trimmed_length")) => Integer;
};

pub fn standard(name: &str) -> Option<&'static Intrinsic> {
    STANDARD.iter().find(|it| it.is_called(name))
}

pub fn named(name: &str) -> Option<&'static Intrinsic> {
    standard(name).or_else(|| EXTENSIONS.iter().find(|it| it.is_called(name)))
}

impl Intrinsic {
    fn is_called(&self, name: &str) -> bool {
        self.names.split(' ').any(|known| known == name)
    }

    /// The type that a specific name takes, which its first letter mostly tells.
    fn specific_type(&self, name: &str) -> Type {
        match (self.takes, name.as_bytes()) {
            (Takes::Texts, _) => Type::Character,
            (Takes::Complex, _)
            | (_, b"CABS" | b"CSQRT" | b"CEXP" | b"CLOG" | b"CSIN" | b"CCOS") => Type::Complex,
            (Takes::Integers | Takes::Words, _)
            | (Takes::Numbers | Takes::Ordered, [b'I' | b'M', ..]) => Type::Integer,
            (_, b"DIM" | b"DPROD") => Type::Real,
            (_, [b'D', ..] | b"IDNINT") => Type::Double,
            _ => Type::Real,
        }
    }
}

impl Checker<'_, '_> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: &Intrinsic,
        name: &Name,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        if !intrinsic.arguments.contains(&arguments.len()) {
            return refuse(
                span,
                format!(
                    "`{}` does not take {} arguments",
                    name.text,
                    arguments.len()
                ),
            );
        }
        let (mut ty, mut operands) = self.operands(intrinsic.takes, arguments)?;
        // `DPROD` multiplies in double precision, and `DSQRT` and the like never give less.
        let is_double = intrinsic.specific_type(&name.text) == Type::Double;
        if ty == Type::Real && (is_double || intrinsic.gives == Some(Type::Double)) {
            ty = self.context.double;
            operands = self.all_converted(operands, ty)?;
        }
        let apply = |operator, ty, operands| Expr::apply(operator, ty, operands, span);
        let zero = Expr::word(ty, 0, span);
        let value = match intrinsic.meaning {
            Meaning::Same => operands.remove(0),
            Meaning::Absolute if ty == Type::Complex => {
                apply(Operator::Library("modulus"), Type::Real, operands)
            }
            Meaning::Absolute => apply(Operator::Absolute, ty, operands),
            Meaning::Remainder if ty.is_float() => {
                apply(Operator::Library("real_remainder"), ty, operands)
            }
            Meaning::Remainder => apply(Operator::Remainder, ty, operands),
            Meaning::Difference => apply(
                Operator::Greatest,
                ty,
                vec![apply(Operator::Subtract, ty, operands), zero],
            ),
            Meaning::Complex if operands.len() == 1 => {
                self.converted(operands.remove(0), Type::Complex)?
            }
            Meaning::Complex => self.operation(Operator::Complex, operands, span)?,
            Meaning::Conjugate => apply(Operator::Library("conjugate"), ty, operands),
            Meaning::Elementary(_, name) if ty == Type::Complex => {
                apply(Operator::Library(name), ty, operands)
            }
            Meaning::Merge(condition) => {
                let tested = vec![operands.remove(2), zero];
                operands.push(apply(Operator::Compare(condition), Type::Logical, tested));
                apply(Operator::Select, ty, operands)
            }
            Meaning::Shift(name, direction) => {
                let count = operands[1]
                    .as_word()
                    .filter(|&count| count >= 0 || name == "shift");
                let operator = match count
                    .zip(direction)
                    .map(|(count, sign)| count.wrapping_mul(sign))
                {
                    Some(left @ 0..64) => Operator::ShiftLeft(left as u32),
                    Some(right @ -63..0) => Operator::ShiftRight(-right as u32),
                    _ => Operator::Library(name),
                };
                operands.truncate(if let Operator::Library(_) = operator {
                    2
                } else {
                    1
                });
                apply(operator, ty, operands)
            }
            Meaning::Operator(operator) | Meaning::Elementary(operator, _) => {
                // Only a result that is a number of the arguments' kind is left to be converted.
                let is_converted = matches!(intrinsic.takes, Takes::Ordered | Takes::Reals);
                let ty = intrinsic.gives.filter(|_| !is_converted).unwrap_or(ty);
                let rest = operands.split_off(*intrinsic.arguments.start());
                let join = |left, right| apply(operator, ty, vec![left, right]);
                rest.into_iter().fold(apply(operator, ty, operands), join)
            }
        };
        let ty = intrinsic.gives.map_or(value.ty, |ty| self.in_program(ty));
        Ok(match self.converted(value, ty)? {
            variable @ Expr {
                kind: Kind::Load(_),
                ..
            } => apply(Operator::Retype, ty, vec![variable]),
            value => Expr { span, ..value },
        })
    }

    fn operands(&self, takes: Takes, arguments: Vec<Expr>) -> Result<(Type, Vec<Expr>)> {
        let (allowed, wanted) = match takes {
            Takes::Words => {
                return Ok((Type::Boolean, self.all_converted(arguments, Type::Boolean)?));
            }
            Takes::Texts => {
                return Ok((
                    Type::Character,
                    self.all_converted(arguments, Type::Character)?,
                ));
            }
            Takes::Numbers => (Type::Integer..=Type::Complex, "a number"),
            Takes::Ordered => (Type::Integer..=Type::Double, "an integer or a real"),
            Takes::Reals => (Type::Real..=Type::Double, "a real"),
            Takes::RealsOrComplex => (Type::Real..=Type::Complex, "a real or a complex number"),
            Takes::Complex => (Type::Complex..=Type::Complex, "a complex number"),
            Takes::Integers => (Type::Integer..=Type::Integer, "an integer"),
        };
        let is_wrong = |it: &&Expr| it.ty != Type::Boolean && !allowed.contains(&it.ty);
        if let Some(wrong) = arguments
            .iter()
            .filter(is_wrong)
            .find(|it| !matches!(it.kind, Kind::Text(_)))
        {
            return Err(mismatch(wrong, wanted));
        }
        let types = arguments
            .iter()
            .map(|it| it.ty)
            .filter(|it| it.is_numeric());
        let ty = types.fold(*allowed.start(), Type::max);
        Ok((ty, self.all_converted(arguments, ty)?))
    }

    /// A function that does what an intrinsic does, so that it can be passed as an argument.
    pub fn intrinsic_unit(mut self, name: &Name) -> Result<Unit> {
        let intrinsic = named(&name.text).expect("only an intrinsic is entered as one");
        let ty = self.in_program(intrinsic.specific_type(&name.text));
        self.unit.kind = UnitKind::Function;
        self.enter(name);
        let count = *intrinsic.arguments.start();
        let dummies =
            Vec::from_iter((0..count).map(|_| self.temporary(Declared { ty, length: None }, name)));
        let arguments = dummies.iter().map(|it| self.load(it.clone())).collect();
        let value = self.intrinsic(intrinsic, name, arguments, name.span)?;
        let result = self.temporary(Declared::of(value.ty), name);
        for dummy in dummies {
            self.unit.variables[dummy.variable].role = Role::Dummy;
            self.unit.entries[0].dummies.push(dummy.variable);
        }
        self.unit.variables[result.variable].role = Role::Result;
        self.unit.entries[0].result = Some(result.variable);
        self.emit(Action::Assign(result, value), name.span);
        self.emit(Action::Return(None), name.span);
        self.unit.body = self.code;
        Ok(self.unit)
    }
}
