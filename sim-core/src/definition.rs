//! A constant that is given to a program from outside, as by `-D N=100`.

use std::fmt;
use std::str::FromStr;

/// A name, and the value that it is to have whatever the source says.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// A symbol of an assembler, or a constant of a compiler.
    pub name: String,
    /// Its value.
    pub value: Constant,
}

/// A value, written as in Rust whatever the language of the program: `100`, `0o377`, `2.5`, `true`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// An integer. It fits an `i64` or a `u64` if it was parsed.
    Integer(i128),
    /// A finite number with a point or an exponent.
    Float(f64),
    /// To an assembler, 1 or 0.
    Bool(bool),
}

/// Text that is not a [`Constant`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not an integer of 64 bits, a decimal such as 2.5, `true` or `false`")]
pub struct ConstantError(String);

impl FromStr for Constant {
    type Err = ConstantError;

    fn from_str(text: &str) -> Result<Self, ConstantError> {
        let plain = text.trim().replace('_', "");
        let constant = match integer(&plain) {
            Some(integer) => (i128::from(i64::MIN)..=u64::MAX.into())
                .contains(&integer)
                .then_some(Self::Integer(integer)),
            None => (plain.parse().ok().map(Self::Bool)).or_else(|| {
                let float: f64 = plain.parse().ok()?;
                (float == 0.0 || float.is_normal()).then_some(Self::Float(float))
            }),
        };
        constant.ok_or_else(|| ConstantError(text.to_owned()))
    }
}

fn integer(text: &str) -> Option<i128> {
    let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let (digits, radix) = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((unsigned.strip_prefix(prefix)?, radix)))?;
    let magnitude = i128::try_from(u128::from_str_radix(digits, radix).ok()?).ok()?;
    Some(sign * magnitude)
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => write!(f, "{integer}"),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::Bool(truth) => write!(f, "{truth}"),
        }
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}
