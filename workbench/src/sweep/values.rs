//! The values that one name takes in a sweep, as they are written after `-D` or `--set`.

use std::str::FromStr;

use sim_core::Constant;

use super::{MOST_POINTS, SweepError};

/// A name with one value or more: `N=100`, `banks=8,16,32`, `N=1..64`, `N=64..1024:64` or
/// `N=1..1024:x2`. A range includes both of its ends, and may stand in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub(super) name: String,
    pub(super) values: Vec<String>,
}

impl Variable {
    /// Reads the part after the `=`.
    pub fn new(name: &str, list: &str) -> Result<Self, SweepError> {
        let mut values = Vec::new();
        for item in list.split(',').map(str::trim) {
            let refusal = |cause| SweepError::Values(format!("{name}={item}"), cause);
            match item.split_once("..") {
                Some((first, rest)) => {
                    let range = range(first, rest.trim_start_matches('=')).map_err(refusal)?;
                    values.extend(range.take(MOST_POINTS + 1).map(|value| value.to_string()));
                }
                None if item.is_empty() => return Err(refusal("a value is missing")),
                None => values.push(item.to_owned()),
            }
            if values.len() > MOST_POINTS {
                return Err(SweepError::TooManyPoints);
            }
        }
        let name = name.trim().to_owned();
        Ok(Self { name, values })
    }
}

/// A name alone is `true`.
impl FromStr for Variable {
    type Err = SweepError;

    fn from_str(text: &str) -> Result<Self, SweepError> {
        match text.split_once('=') {
            Some((name, list)) if !name.trim().is_empty() => Self::new(name, list),
            None if !text.trim().is_empty() => Self::new(text, "true"),
            _ => Err(SweepError::Values(text.to_owned(), "expected NAME=VALUE")),
        }
    }
}

fn range(first: &str, rest: &str) -> Result<impl Iterator<Item = i128>, &'static str> {
    let integer = |text: &str| match text.parse() {
        Ok(Constant::Integer(integer)) => Ok(integer),
        _ => Err("a range is of integers, as in 1..64, 64..1024:64 or 1..1024:x2"),
    };
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let (first, last) = (integer(first)?, integer(last)?);
    let (factor, addend) = match step.strip_prefix(['x', '*']) {
        Some(factor) => (integer(factor)?, 0),
        None => (1, integer(step)?),
    };
    let next = move |value: &i128| Some(value.checked_mul(factor)? + addend);
    if first > last || factor < 1 || next(&first).is_some_and(|second| second <= first) {
        return Err("a range must rise from its first value to its last");
    }
    Ok(std::iter::successors(Some(first), next).take_while(move |&value| value <= last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_give_their_values_in_order() {
        for (text, expected) in [
            ("N=5", "5"),
            ("chaining=on, off", "on off"),
            ("N=-1..2,0x10", "-1 0 1 2 0x10"),
            ("N=64..=200:64", "64 128 192"),
            ("N=3..24:x2", "3 6 12 24"),
        ] {
            assert_eq!(text.parse::<Variable>().unwrap().values.join(" "), expected);
        }
    }

    #[test]
    fn a_range_that_would_not_end_is_refused() {
        let endless = [
            "N=1..9:0",
            "N=0..9:x2",
            "N=1..9:x1",
            "N=-4..9:x-2",
            "N=1..99999999999",
        ];
        for text in endless
            .into_iter()
            .chain(["N=9..1", "N=1..", "N=1,,2", "=1"])
        {
            assert!(text.parse::<Variable>().is_err(), "{text}");
        }
    }
}
