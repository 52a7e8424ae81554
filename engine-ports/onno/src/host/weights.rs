//! The evaluation's weights, and the text that holds them.

use std::fmt;
use std::str::FromStr;

use super::features::{self, FEATURES, Pair};
use crate::evaluate::layout::{ENDING_SHIFT, Scores};

/// No weight is further from zero, which keeps every sum of them within its half of a score.
pub const WEIGHT_LIMIT: i32 = 2000;

/// The line that names the format. A text without one is of this version.
const FORMAT: &str = "ironmate-weights";
const VERSION: &str = "1";

/// What each feature of the evaluation is worth, in the opening and in the ending.
///
/// As text, each has a line: its name and those two numbers of centipawns. `#` begins a comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(pub(crate) Vec<Pair>);

impl Weights {
    /// Our guess, from which the tuner starts.
    pub fn guess() -> Self {
        Self(FEATURES.iter().map(|feature| feature.guess).collect())
    }

    /// What the tuner made of that, and what Onno plays by.
    pub fn tuned() -> Self {
        (include_str!("weights.txt").parse()).expect("weights.txt is the tuner's output")
    }

    /// Each feature's name, with its worth in the opening and in the ending.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, [i32; 2])> {
        let names = FEATURES.iter().map(|feature| feature.name.as_str());
        names.zip(self.0.iter().copied())
    }

    pub(crate) fn scores(&self) -> Scores {
        let pack =
            |&[opening, ending]: &Pair| i64::from(opening) + (i64::from(ending) << ENDING_SHIFT);
        features::scores(self.0.iter().map(pack))
    }
}

pub fn tuned_scores() -> Scores {
    Weights::tuned().scores()
}

impl fmt::Display for Weights {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{FORMAT} {VERSION}")?;
        writeln!(out, "{:<24} {:>7} {:>7}", "# feature", "opening", "ending")?;
        (self.iter()).try_for_each(|(name, [opening, ending])| {
            writeln!(out, "{name:<24} {opening:>7} {ending:>7}")
        })
    }
}

/// A fault in a text of weights.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct WeightsError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: String,
}

/// A feature that the text leaves out is worth nothing.
impl FromStr for Weights {
    type Err = WeightsError;

    fn from_str(text: &str) -> Result<Self, WeightsError> {
        let mut given = vec![None; FEATURES.len()];
        for (line, text) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let content = text.split('#').next().unwrap_or_default();
            read_line(content, &mut given).map_err(|cause| WeightsError { line, cause })?;
        }
        if given.iter().all(Option::is_none) {
            let cause = "there is no weight in it".into();
            return Err(WeightsError { line: 1, cause });
        }
        Ok(Self(
            given.iter().map(|pair| pair.unwrap_or([0, 0])).collect(),
        ))
    }
}

fn read_line(line: &str, given: &mut [Option<Pair>]) -> Result<(), String> {
    let (name, opening, ending) = match line.split_whitespace().collect::<Vec<_>>()[..] {
        [] | [FORMAT, VERSION] => return Ok(()),
        [FORMAT, other] => return Err(format!("format {other} needs a later version of Ironmate")),
        [name, opening, ending] => (name, opening, ending),
        _ => return Err("expected a feature and two numbers".into()),
    };
    let number = |word: &str| {
        let allowed = |number: &i32| (-WEIGHT_LIMIT..=WEIGHT_LIMIT).contains(number);
        word.parse().ok().filter(allowed).ok_or_else(|| {
            format!("`{word}` is not a whole number from -{WEIGHT_LIMIT} to {WEIGHT_LIMIT}")
        })
    };
    let index = FEATURES.iter().position(|feature| feature.name == name);
    let index = index.ok_or_else(|| format!("unknown feature `{name}`"))?;
    match given[index].replace([number(opening)?, number(ending)?]) {
        Some(_) => Err(format!("`{name}` is given twice")),
        None => Ok(()),
    }
}
