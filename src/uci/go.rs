//! The limits of `go`, and the wall-clock deadlines that follow from them.

use std::collections::HashSet;
use std::time::Duration;

use crate::chess::{Move, Position};
use crate::game::Side;
use crate::{Clock, Limits};

/// What the guests assume of a clock that has to last the whole game.
const MOVES_IN_SUDDEN_DEATH: u16 = 30;
/// However short the time, the guest is given this long to make the move its own.
const LEAST_WAIT: Duration = Duration::from_millis(50);
/// A longer time is taken as this, which leaves room to scale it.
const MAX_MILLIS: i64 = 1 << 40;

#[derive(Clone, Debug, Default)]
pub(super) struct Go {
    clocks: [Option<Duration>; 2],
    increments: [Duration; 2],
    moves_to_go: Option<u16>,
    move_time: Option<Duration>,
    depth: Option<u16>,
    nodes: Option<u64>,
    pub mate: Option<u16>,
    is_infinite: bool,
    pub ponders: bool,
    /// The moves after `searchmoves`, legal or not.
    pub root_moves: Option<Vec<Move>>,
}

/// When to act, counted from `go`, or from `ponderhit` if it ponders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Deadlines {
    /// Press a key, unless the guest has stopped by its own clock.
    pub stop: Duration,
    /// Answer with the guest's last report, if it has still not finished.
    pub answer: Duration,
}

impl Go {
    pub fn parse(words: &[&str]) -> Self {
        let mut go = Self::default();
        for (index, &word) in words.iter().enumerate() {
            // Some clients send fractions, and some more than 64 bits can hold.
            let next = words.get(index + 1);
            let number = next.and_then(|text| Some(text.parse::<f64>().ok()? as i64));
            let time = number.map(|n| Duration::from_millis(n.clamp(0, MAX_MILLIS) as u64));
            let small = number.map(|n| n.clamp(1, 9_999) as u16);
            match word {
                "wtime" => go.clocks[0] = time,
                "btime" => go.clocks[1] = time,
                "winc" => go.increments[0] = time.unwrap_or_default(),
                "binc" => go.increments[1] = time.unwrap_or_default(),
                "movestogo" => go.moves_to_go = small.filter(|_| number > Some(0)),
                "movetime" => go.move_time = time,
                "depth" => go.depth = small,
                "mate" => go.mate = small,
                "nodes" => go.nodes = number.map(|n| n.max(1) as u64),
                "infinite" => go.is_infinite = true,
                "ponder" => go.ponders = true,
                "searchmoves" => {
                    let rest = words[index + 1..].iter();
                    go.root_moves = Some(rest.map_while(|text| text.parse().ok()).collect());
                }
                _ => {}
            }
        }
        go
    }

    /// Whether the answer must wait for `stop`.
    pub fn is_endless(&self) -> bool {
        self.is_infinite || self.limits(Side::White, Duration::ZERO) == Limits::default()
    }

    /// The position to give the guest. A guest takes any repetition for a draw, which would hide a
    /// mate that passes through an earlier position, so a search for one is told the game's past
    /// only if that could make a third repetition.
    pub fn root(&self, game: &Position) -> Position {
        if self.mate.is_some() && !has_repetition(game) {
            game.without_history()
        } else {
            game.clone()
        }
    }

    /// The limits, in wall time. A side whose clock is left out goes by the other's.
    pub fn limits(&self, side: Side, overhead: Duration) -> Limits {
        if self.is_infinite {
            return self.mate.map(Limits::mate).unwrap_or_default();
        }
        let clock = self.clocks[side as usize].or(self.clocks[!side as usize]);
        Limits {
            depth: self.depth,
            nodes: self.nodes,
            mate: self.mate,
            time: (self.move_time).map(|time| time.saturating_sub(overhead).max(time / 2)),
            clock: clock.map(|remaining| Clock {
                remaining: remaining.saturating_sub(overhead),
                increment: self.increments[side as usize],
                moves_to_go: self.moves_to_go,
            }),
        }
    }

    /// The deadlines, if the search is against a clock.
    pub fn deadlines(&self, side: Side, overhead: Duration) -> Option<Deadlines> {
        let limits = self.limits(side, overhead);
        let of_move =
            (limits.time.zip(self.move_time)).map(|(net, whole)| (net, (net + whole) / 2));
        // A guest stops itself at twice its share, or at half its clock. These come a little later.
        let of_clock = limits.clock.map(|clock| {
            let moves = clock.moves_to_go.unwrap_or(MOVES_IN_SUDDEN_DEATH);
            let share = clock.remaining / u32::from(moves + 1) + clock.increment;
            let stop = (share * 5 / 2).min(clock.remaining * 3 / 5);
            (stop, stop * 4 / 3)
        });
        let earlier =
            |a: (Duration, Duration), b: (Duration, Duration)| (a.0.min(b.0), a.1.min(b.1));
        let (stop, answer) = of_move.into_iter().chain(of_clock).reduce(earlier)?;
        Some(Deadlines {
            stop,
            answer: answer.max(LEAST_WAIT),
        })
    }
}

/// Whether the pieces have stood alike twice, with the same side to move, since the last capture or
/// pawn move.
fn has_repetition(game: &Position) -> bool {
    let plies = game.history().len();
    let start = plies.saturating_sub(game.halfmove_clock().into());
    let mut position = game.truncated(start);
    let key = |position: &Position| position.fen().split(' ').take(2).collect::<String>();
    let mut seen = HashSet::from([key(&position)]);
    let mut later = game.history()[start..].iter();
    later.any(|&next| position.play(next).is_ok() && !seen.insert(key(&position)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deadlines_fall_within_the_movers_own_time() {
        let deadlines = |line: &str| {
            let go = Go::parse(&line.split(' ').collect::<Vec<_>>());
            let deadlines = go.deadlines(Side::Black, Duration::from_millis(30))?;
            Some([deadlines.stop, deadlines.answer].map(|time| time.as_millis()))
        };
        assert_eq!(deadlines("movetime 1000"), Some([970, 985]));
        assert_eq!(deadlines("wtime 9 btime 31030"), Some([2500, 3333]));
        assert_eq!(deadlines("btime 1030 binc 60000"), Some([600, 800]));
        assert_eq!(
            deadlines("movestogo 1 btime 1030 movetime 730"),
            Some([600, 715])
        );
        assert_eq!(deadlines("btime -50 wtime 1e30"), Some([0, 50]));
        assert_eq!(deadlines("depth 3 nodes 100"), None);
        assert_eq!(deadlines("infinite btime 1000"), None);
    }
}
