//! How long a player may think.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use itertools::Itertools;

use crate::{Clock, Error, Limits, parse_time};

const MAX_NODES: u64 = 999_999_999_999;

/// A clock such as `40/2h`, `40/2h:20/1h` or `5m+3s`, or the same allowance for every move:
/// `3m/move`, `20000nodes` or `4ply`.
///
/// A time without a unit is in seconds, so PGN's `40/7200` is read too, and that is how a clock
/// displays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimeControl(Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    /// Never empty. The last repeats, and only it may be without a number of moves.
    Clock(Vec<Period>),
    Time(Duration),
    Nodes(u64),
    Depth(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Period {
    moves: Option<u16>,
    time: Duration,
    increment: Duration,
}

impl TimeControl {
    /// That of a game which gives none.
    pub fn usual() -> Self {
        super::USUAL_CONTROL.parse().expect("the control is valid")
    }

    /// So many nodes for every move, or the nearest number that is allowed.
    pub fn nodes(nodes: u64) -> Self {
        Self(Kind::Nodes(nodes.clamp(1, MAX_NODES)))
    }

    /// The time for every move, if that is how it is given.
    pub fn time_a_move(&self) -> Option<Duration> {
        match self.0 {
            Kind::Time(time) => Some(time),
            _ => None,
        }
    }

    /// Whether it is measured in time, as against nodes or plies.
    pub fn is_timed(&self) -> bool {
        matches!(self.0, Kind::Clock(_) | Kind::Time(_))
    }

    /// The period in force after so many moves, with the moves that are left in it.
    fn period(&self, mut moves_made: usize) -> Option<Period> {
        let Kind::Clock(periods) = &self.0 else {
            return None;
        };
        let repeated = periods.last().into_iter().cycle();
        periods.iter().chain(repeated).find_map(|&period| {
            let Some(length) = period.moves else {
                return Some(period);
            };
            if let Some(later) = moves_made.checked_sub(length.into()) {
                moves_made = later;
                return None;
            }
            let moves = Some(length - moves_made as u16);
            Some(Period { moves, ..period })
        })
    }

    /// The time of the period in force after so many moves, if there is a clock.
    pub(super) fn full_clock(&self, moves_made: usize) -> Option<Duration> {
        self.period(moves_made).map(|period| period.time)
    }

    /// The time gained by completing the move that follows so many.
    pub(super) fn gain(&self, moves_made: usize) -> Duration {
        match (self.period(moves_made), self.period(moves_made + 1)) {
            (Some(now), Some(next)) if now.moves == Some(1) => now.increment + next.time,
            (now, _) => now.map_or(Duration::ZERO, |now| now.increment),
        }
    }

    /// What to tell an engine that has made so many moves, and has so much time left.
    pub(super) fn limits(&self, moves_made: usize, remaining: Duration) -> Limits {
        match self.0 {
            Kind::Time(time) => Limits::time(time),
            Kind::Nodes(nodes) => Limits::nodes(nodes),
            Kind::Depth(plies) => Limits::depth(plies),
            Kind::Clock(_) => Limits {
                clock: self.period(moves_made).map(|period| Clock {
                    remaining,
                    increment: period.increment,
                    moves_to_go: period.moves,
                }),
                ..Limits::default()
            },
        }
    }
}

impl FromStr for TimeControl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let plain = text.to_ascii_lowercase().replace(' ', "");
        Kind::parse(&plain).map(Self).ok_or_else(|| {
            Error::Config(format!(
                "`{text}` is not a time control such as 40/2h, 5m+3s, 3m/move, 20000nodes or 4ply"
            ))
        })
    }
}

impl Kind {
    fn parse(text: &str) -> Option<Self> {
        if let Some(time) = text.strip_suffix("/move") {
            return seconds_or_time(time).map(Self::Time);
        }
        if let Some(nodes) = text.strip_suffix("nodes") {
            let nodes = nodes.parse().ok().filter(|n| (1..=MAX_NODES).contains(n));
            return nodes.map(Self::Nodes);
        }
        if let Some(plies) = text.strip_suffix("ply").or(text.strip_suffix("plies")) {
            return plies.parse().ok().filter(|&n| n > 0).map(Self::Depth);
        }
        let periods: Vec<_> = text.split(':').map(Period::parse).collect::<Option<_>>()?;
        let (last, earlier) = periods.split_last()?;
        // Elsewhere `40/2:30` means minutes and seconds, so it must not pass for two periods.
        let last_time = text.rsplit(':').next()?.split('+').next()?;
        let is_seconds = last.time < Duration::from_mins(1) && last_time.parse::<f64>().is_ok();
        let is_ambiguous = !earlier.is_empty() && is_seconds;
        (earlier.iter().all(|period| period.moves.is_some()) && !is_ambiguous)
            .then_some(Self::Clock(periods))
    }
}

impl Period {
    fn parse(text: &str) -> Option<Self> {
        let (moves, times) = match text.split_once('/') {
            Some((moves, times)) => (Some(moves.parse().ok().filter(|&n| n > 0)?), times),
            None => (None, text),
        };
        let (time, increment) = times.split_once('+').unwrap_or((times, "0"));
        Some(Self {
            moves,
            time: seconds_or_time(time)?,
            increment: match increment {
                "0" | "0.0" | "0s" => Duration::ZERO,
                some => seconds_or_time(some)?,
            },
        })
    }
}

fn seconds_or_time(text: &str) -> Option<Duration> {
    parse_time(text).or(parse_time(&format!("{text}s"))).ok()
}

impl fmt::Display for TimeControl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Time(time) => write!(formatter, "{}s/move", time.as_secs_f64()),
            Kind::Nodes(nodes) => write!(formatter, "{nodes}nodes"),
            Kind::Depth(plies) => write!(formatter, "{plies}ply"),
            Kind::Clock(periods) => write!(formatter, "{}", periods.iter().format(":")),
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(formatter, "{moves}/")?;
        }
        write!(formatter, "{}", self.time.as_secs_f64())?;
        if !self.increment.is_zero() {
            write!(formatter, "+{}", self.increment.as_secs_f64())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_read_as_written_and_read_back_as_displayed() {
        for (text, shown) in [
            ("40/2h", "40/7200"),
            ("5M + 3s", "300+3"),
            ("60+0.6", "60+0.6"),
            ("1m+0", "60"),
            ("40/2h:20/1h:30m+30s", "40/7200:20/3600:1800+30"),
            ("250ms/move", "0.25s/move"),
            ("20000 nodes", "20000nodes"),
            ("4ply", "4ply"),
        ] {
            let control: TimeControl = text.parse().unwrap();
            assert_eq!(control.to_string(), shown);
            assert_eq!(shown.parse::<TimeControl>().unwrap(), control);
        }
        for text in "|0|0/1h|40/|5m:40/1h|40/2:30|0nodes|0ply|-1m|5m+|1e9h|fast".split('|') {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn time_is_added_at_each_control_and_the_last_period_repeats() {
        let control: TimeControl = "40/2h:20/1h+1s".parse().unwrap();
        let gains = [0, 38, 39, 40, 59, 79].map(|made| control.gain(made).as_secs());
        assert_eq!(gains, [0, 0, 3600, 1, 3601, 3601]);
        let to_go = [0, 39, 40, 60, 61].map(|made| control.period(made).unwrap().moves.unwrap());
        assert_eq!(to_go, [40, 1, 20, 20, 19]);
    }
}
