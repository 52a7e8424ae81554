//! The score of a match, and the difference in strength that it implies.

use std::fmt;

use derive_more::{Add, Display, Sum};
use serde::Serialize;

use crate::game::{Outcome, Side, Termination};

const STANDARD_ERRORS_FOR_95_PERCENT: f64 = 1.96;

/// The results so far, for one contestant. It displays as `+3 =1 -2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Add, Sum, Display)]
#[display("+{wins} ={draws} -{losses}")]
#[non_exhaustive]
pub struct Tally {
    /// Games won.
    pub wins: usize,
    /// Games drawn.
    pub draws: usize,
    /// Games lost.
    pub losses: usize,
    /// Games in which either side overstepped its time.
    pub time_losses: usize,
    /// Games that either side forfeited by an illegal move.
    pub illegal_moves: usize,
    /// Games that either side forfeited by any other failure.
    pub faults: usize,
}

/// A difference in Elo points, with its 95% interval. A figure is `None` if it is unbounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Elo {
    /// The difference that would give the score.
    pub difference: Option<i32>,
    /// The interval's lower end.
    pub low: Option<i32>,
    /// Its upper end.
    pub high: Option<i32>,
}

impl Tally {
    pub(super) fn record(&mut self, outcome: &Outcome, played: Side) {
        match outcome.winner {
            Some(side) if side == played => self.wins += 1,
            Some(_) => self.losses += 1,
            None => self.draws += 1,
        }
        match outcome.termination {
            Termination::Time => self.time_losses += 1,
            Termination::IllegalMove(_) => self.illegal_moves += 1,
            Termination::Fault(_) => self.faults += 1,
            _ => {}
        }
    }

    /// The games played.
    pub fn games(&self) -> usize {
        self.wins + self.draws + self.losses
    }

    pub(super) fn half_points(&self) -> usize {
        2 * self.wins + self.draws
    }

    /// One for each win, and a half for each draw.
    pub fn points(&self) -> f64 {
        self.half_points() as f64 / 2.0
    }

    /// The share of the points that were won.
    pub fn score(&self) -> f64 {
        self.points() / self.games() as f64
    }

    /// The 95% interval of the score. It is Agresti and Coull's: the normal one, after two wins and
    /// two losses have been added. So a short match, or a clean sweep, does not pass for exact.
    pub fn score_range(&self) -> [f64; 2] {
        let padded = Self {
            wins: self.wins + 2,
            losses: self.losses + 2,
            ..*self
        };
        let (games, mean) = (padded.games() as f64, padded.score());
        let variance = mean * (1.0 - mean) - self.draws as f64 / games / 4.0;
        let margin = STANDARD_ERRORS_FOR_95_PERCENT * (variance / games).sqrt();
        let (low, high) = ((mean - margin).max(0.0), (mean + margin).min(1.0));
        [low.min(self.score()), high.max(self.score())]
    }

    /// The difference in strength that the score and its interval imply.
    pub fn elo(&self) -> Elo {
        let [low, high] = self.score_range().map(elo_points);
        Elo {
            difference: elo_points(self.score()),
            low,
            high,
        }
    }
}

fn elo_points(score: f64) -> Option<i32> {
    let points = 400.0 * (score / (1.0 - score)).log10();
    points.is_finite().then_some(points.round() as i32)
}

impl fmt::Display for Elo {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.difference, self.low, self.high) {
            (Some(difference), Some(low), Some(high)) => {
                let error = (high - low) / 2;
                write!(
                    formatter,
                    "{difference:+} +/- {error} ({low:+} to {high:+})"
                )
            }
            (_, Some(low), _) => write!(formatter, "above {low:+}"),
            (_, _, Some(high)) => write!(formatter, "below {high:+}"),
            _ => formatter.write_str("unknown"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_the_textbook_one_and_survives_a_clean_sweep() {
        let elo = |wins, draws, losses| {
            let tally = Tally {
                wins,
                draws,
                losses,
                ..Tally::default()
            };
            tally.elo().to_string()
        };
        // Half of 100 has a standard error of 0.05, and 76% is 200 points.
        assert_eq!(elo(50, 0, 50), "+0 +/- 68 (-68 to +68)");
        assert!(elo(70, 12, 18).starts_with("+200 +/- "));
        assert_eq!(elo(0, 20, 0), "+0 +/- 57 (-57 to +57)");
        assert_eq!(elo(20, 0, 0), "above +248");
        assert_eq!(elo(0, 0, 20), "below -248");
    }
}
