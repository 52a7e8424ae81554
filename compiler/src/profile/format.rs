//! A profile as text.

use std::fmt;
use std::str::FromStr;

use super::{FunctionCounts, Profile};

const SIGNATURE: &str = "ironmate-profile";
const VERSION: &str = "1";

const LEGEND: &str = "\
# Each function's calls and Rust path. Below it, for each of its branches that ran, a hash of the
# branch's source, and how often its test held and failed.";

/// What is wrong with the text of a profile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct ProfileError {
    /// The line, counted from 1.
    pub line: usize,
    /// The fault.
    pub cause: String,
}

impl fmt::Display for Profile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{SIGNATURE} {VERSION}\n{LEGEND}")?;
        for (name, counts) in &self.functions {
            writeln!(out, "fn {} {name}", counts.calls)?;
            for (key, [held, failed]) in &counts.branches {
                writeln!(out, "  {key:08x} {held} {failed}")?;
            }
        }
        Ok(())
    }
}

impl FromStr for Profile {
    type Err = ProfileError;

    fn from_str(text: &str) -> Result<Self, ProfileError> {
        let error = |line, cause: &str| ProfileError {
            line,
            cause: cause.to_owned(),
        };
        let mut lines = (1..).zip(text.lines().map(str::trim));
        let first = lines.next().map_or("", |(_, line)| line);
        match first.split_whitespace().collect::<Vec<_>>()[..] {
            [SIGNATURE, VERSION] => {}
            [SIGNATURE, _] => return Err(error(1, "only version 1 of a profile can be read")),
            _ => return Err(error(1, "a profile begins `ironmate-profile 1`")),
        }
        let mut profile = Self::default();
        let mut current: Option<&mut FunctionCounts> = None;
        for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
            if let Some(rest) = line.strip_prefix("fn ") {
                let (calls, name) =
                    function(rest).ok_or_else(|| error(number, "expected `fn CALLS PATH`"))?;
                let counts = profile.functions.entry(name.to_owned()).or_default();
                counts.calls = calls;
                current = Some(counts);
            } else {
                let (key, ways) = branch(line)
                    .ok_or_else(|| error(number, "expected a branch's hash and two counts"))?;
                let counts = (current.as_mut())
                    .ok_or_else(|| error(number, "this branch comes before any function"))?;
                counts.branches.insert(key, ways);
            }
        }
        Ok(profile)
    }
}

fn function(text: &str) -> Option<(u64, &str)> {
    let (calls, name) = text.trim_start().split_once(char::is_whitespace)?;
    Some((calls.parse().ok()?, name.trim_start()))
}

fn branch(line: &str) -> Option<(u32, [u64; 2])> {
    let [key, held, failed] = line.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let key = u32::from_str_radix(key, 16).ok()?;
    Some((key, [held.parse().ok()?, failed.parse().ok()?]))
}
