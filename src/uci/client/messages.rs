//! The lines of UCI, as a client writes and reads them.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::chess::Position;
use crate::game::option_value;
use crate::{Limits, Score};

pub(super) fn position(position: &Position) -> String {
    let start = match position.origin() {
        origin if origin == Position::initial() => "startpos".to_owned(),
        origin => format!("fen {}", origin.fen()),
    };
    match position.history() {
        [] => format!("position {start}"),
        moves => format!("position {start} moves {}", moves.iter().format(" ")),
    }
}

pub(super) fn go(limits: &Limits) -> String {
    let mut order = "go".to_owned();
    order.extend(limits.depth.map(|plies| format!(" depth {plies}")));
    order.extend(limits.nodes.map(|nodes| format!(" nodes {nodes}")));
    order.extend((limits.time).map(|time| format!(" movetime {}", time.as_millis().max(1))));
    if let Some(clock) = limits.clock {
        // The opponent's clock may run in simulated time, which says nothing of the host's.
        let (left, gain) = (
            clock.remaining.as_millis().max(1),
            clock.increment.as_millis(),
        );
        order += &format!(" wtime {left} btime {left} winc {gain} binc {gain}");
        order.extend(clock.moves_to_go.map(|moves| format!(" movestogo {moves}")));
    }
    order
}

/// The score and the depth of an `info` line about the best move.
pub(super) fn opinion(line: &str) -> Option<(Score, u16)> {
    let words = line.split_whitespace().take_while(|&word| word != "string");
    let words = Vec::from_iter(words);
    let after = |keyword| {
        Some(
            words
                .iter()
                .tuple_windows()
                .find(|(a, _)| **a == keyword)?
                .1,
        )
    };
    if words.first() != Some(&"info") || after("multipv").is_some_and(|&rank| rank != "1") {
        return None;
    }
    let score = match *after("score")? {
        "cp" => Score::from_centipawns(after("cp")?.parse().ok()?),
        "mate" => Score::from_mate(after("mate")?.parse().ok()?),
        _ => return None,
    };
    Some((score, after("depth")?.parse().ok()?))
}

/// An option as a program declares it.
#[derive(Debug)]
pub(super) struct Declaration {
    pub name: String,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Check,
    Spin(RangeInclusive<i64>),
    Combo(Vec<String>),
    Button,
    Text,
}

impl Declaration {
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.split_whitespace().join(" ");
        let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
        let bound = |keyword| rest.split_once(keyword)?.1.split(' ').next()?.parse().ok();
        let kind = match rest.split(' ').next()? {
            "check" => Kind::Check,
            "spin" => {
                Kind::Spin(bound(" min ").unwrap_or(i64::MIN)..=bound(" max ").unwrap_or(i64::MAX))
            }
            "combo" => Kind::Combo(rest.split(" var ").skip(1).map(str::to_owned).collect()),
            "button" => Kind::Button,
            _ => Kind::Text,
        };
        let name = name.to_owned();
        Some(Self { name, kind })
    }

    /// The command that gives it `value`, or else what it takes. Most programs would ignore a bad
    /// value, and the match would measure something else than was meant.
    pub fn setting(&self, value: &str) -> Result<String, String> {
        let value = match &self.kind {
            Kind::Button => return Ok(format!("setoption name {}", self.name)),
            Kind::Check => match option_value(value) {
                Ok(0) => "false",
                Ok(1) => "true",
                _ => return Err("true or false".into()),
            },
            Kind::Spin(range) if !value.parse().is_ok_and(|it| range.contains(&it)) => {
                return Err(format!("{} to {}", range.start(), range.end()));
            }
            Kind::Combo(choices) => (choices.iter().find(|it| it.eq_ignore_ascii_case(value)))
                .ok_or_else(|| format!("one of {}", choices.join(", ")))?,
            Kind::Spin(_) | Kind::Text => value,
        };
        Ok(format!("setoption name {} value {value}", self.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_best_line_gives_an_opinion() {
        let read = |line| opinion(line).map(|(score, depth)| format!("{score} at {depth}"));
        assert_eq!(
            read("info depth 9 multipv 1 score cp -31 pv e2e4").unwrap(),
            "-0.31 at 9"
        );
        assert_eq!(read("info score mate 3 depth 5").unwrap(), "#3 at 5");
        assert_eq!(read("info depth 5 score mate -2").unwrap(), "#-2 at 5");
        assert_eq!(read("info depth 5 score cp 99999").unwrap(), "+144.99 at 5");
        assert_eq!(read("info depth 9 multipv 2 score cp 1"), None);
        assert_eq!(read("info string depth 9 score cp 1"), None);
    }
}
