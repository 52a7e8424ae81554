//! What a search is asked for, and what it gives back.

use std::fmt;
use std::time::Duration;

pub use ironmate_protocol::cray::Basis;
use ironmate_protocol::cray::{MATE, MATE_BOUND, is_mate};
use serde::Serialize;
use sim_core::Usage;

use crate::chess::Move;
use crate::report::grouped;

/// When a search ends: at the first limit reached, or when stopped if there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Plies of full-width search.
    pub depth: Option<u16>,
    /// Legal moves made, exactly on one processor.
    pub nodes: Option<u64>,
    /// Time for this move, by the guest's own clock.
    pub time: Option<Duration>,
    /// A tournament clock, from which the guest allots its own time.
    pub clock: Option<Clock>,
    /// Makes it a search for a mate in at most so many moves, which no pruning can hide.
    pub mate: Option<u16>,
}

impl Limits {
    /// A fixed depth.
    pub fn depth(plies: u16) -> Self {
        Self {
            depth: Some(plies),
            ..Self::default()
        }
    }

    /// A fixed number of nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self {
            nodes: Some(nodes),
            ..Self::default()
        }
    }

    /// A fixed time.
    pub fn time(time: Duration) -> Self {
        Self {
            time: Some(time),
            ..Self::default()
        }
    }

    /// A tournament clock.
    pub fn clock(clock: Clock) -> Self {
        Self {
            clock: Some(clock),
            ..Self::default()
        }
    }

    /// Until a mate in at most so many moves is found, or there is known to be none.
    pub fn mate(moves: u16) -> Self {
        Self {
            mate: Some(moves),
            ..Self::default()
        }
    }

    /// The most time that the search may take, if it is timed.
    pub fn longest_time(&self) -> Option<Duration> {
        self.time.or(self.clock.map(|clock| clock.remaining))
    }
}

/// What a search considers and reports, beyond what a game needs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchOptions {
    /// The only moves to consider, unless there are none. They must be legal.
    pub root_moves: Vec<Move>,
    /// How many of the best moves to rank, if more than one.
    pub lines: u16,
    /// Whether time limits wait for [`Session::ponder_hit`](crate::Session::ponder_hit).
    pub ponders: bool,
    /// Whether to report between iterations too: each [`Status`], and unfinished iterations.
    pub shows_status: bool,
}

/// One side's tournament clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time gained after each move.
    pub increment: Duration,
    /// Moves until the next time control, if there is one.
    pub moves_to_go: Option<u16>,
}

/// A score for the side to move. It displays as `+0.25`, or as `#3` for a mate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(super) i16);

impl Score {
    /// A score that is not a mate, kept below every mate.
    pub fn from_centipawns(centipawns: i32) -> Self {
        Self(centipawns.clamp(1 - MATE_BOUND, MATE_BOUND - 1) as i16)
    }

    /// A mate in so many moves: negative if the side to move is mated, and zero if it already is.
    pub fn from_mate(moves: i32) -> Self {
        let longest = (MATE - MATE_BOUND) / 2;
        Self(match moves.clamp(-longest, longest) {
            winning @ 1.. => MATE + 1 - 2 * winning,
            losing => -MATE - 2 * losing,
        } as i16)
    }

    /// Hundredths of a pawn. Mating in `n` plies is 15,000 - `n`.
    pub fn centipawns(self) -> i32 {
        self.0.into()
    }

    /// Moves to mate: negative if the side to move is mated, and zero if it already is.
    pub fn mate(self) -> Option<i32> {
        let score = self.centipawns();
        is_mate(score).then(|| (MATE - score.abs() + 1) / 2 * score.signum())
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate() {
            Some(moves) => write!(formatter, "#{moves}"),
            None => write!(formatter, "{:+.2}", f64::from(self.0) / 100.0),
        }
    }
}

/// A report that the engine makes as it deepens.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Iteration {
    /// The depth just searched.
    pub depth: u16,
    /// 1 for the best line. If several were asked for, the others follow it in order.
    pub rank: u16,
    /// The score at that depth.
    pub score: Score,
    /// Nodes since the search began.
    pub nodes: u64,
    /// The line that the engine expects.
    pub variation: Vec<Move>,
    /// What has been spent since the search began, on a simulator.
    pub usage: Option<Usage>,
}

impl Iteration {
    /// Its depth, score and nodes, in a line.
    pub fn summary(&self) -> String {
        summary(self.depth, self.score, self.nodes)
    }
}

fn summary(depth: u16, score: Score, nodes: u64) -> String {
    format!("depth {depth}, {score}, {} nodes", grouped(nodes))
}

/// A report that has no score. The first comes before any move is searched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    /// Nodes since the search began.
    pub nodes: u64,
    /// In the first, the move that the engine has ready, or a line from its book.
    pub variation: Vec<Move>,
    /// What has been spent since the search began, on a simulator.
    pub usage: Option<Usage>,
}

/// The end of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchResult {
    /// The move chosen, which is legal, or `None` after checkmate or stalemate.
    pub best: Option<Move>,
    /// Its score.
    pub score: Score,
    /// What that rests on, which may be no search of the move at all.
    pub basis: Basis,
    /// The last depth finished.
    pub depth: u16,
    /// Legal moves made, quiescence included.
    pub nodes: u64,
    /// Static evaluations.
    pub leaves: u64,
    /// Moves generated.
    pub generated: u64,
    /// Whether the move came from the opening book.
    pub from_book: bool,
    /// The reports on the way.
    pub iterations: Vec<Iteration>,
    /// What was spent from the end of the order to the start of the answer, on a simulator.
    pub usage: Option<Usage>,
}

impl SearchResult {
    /// Its depth, score and nodes in a line, or else that the move is from the book.
    pub fn summary(&self) -> String {
        match self.from_book {
            true => "from the book".to_owned(),
            false => summary(self.depth, self.score, self.nodes),
        }
    }

    /// The line expected after the last report that began with the move chosen.
    pub fn variation(&self) -> &[Move] {
        let lines = self.iterations.iter().map(|report| &report.variation[..]);
        let mut for_best = lines.filter(|line| line.first() == self.best.as_ref());
        for_best.next_back().unwrap_or(self.best.as_slice())
    }
}

/// Where a search has got to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The slice of time passed with nothing to report.
    Thinking,
    /// The engine made a report, and goes on.
    Iteration(Iteration),
    /// The same, but with no score.
    Status(Status),
    /// The search is over.
    Finished(SearchResult),
}

/// A static score, for the side to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The whole score, in hundredths of a pawn.
    pub score_cp: i32,
    /// Its parts.
    pub terms: Vec<Term>,
}

/// One part of an [`Evaluation`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Term {
    /// The engine's name for it, in lower case.
    pub name: String,
    /// In hundredths of a pawn.
    pub score_cp: i32,
}

#[cfg(test)]
mod tests {
    use super::Score;

    #[test]
    fn mates_are_counted_in_moves() {
        let shown = [14_999, 14_997, -14_998, -15_000, 25, -130].map(|s| Score(s).to_string());
        assert_eq!(shown, ["#1", "#2", "#-1", "#0", "+0.25", "-1.30"]);
    }
}
