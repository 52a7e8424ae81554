//! How long the searches are, and whether a result has stopped depending on that.

use std::sync::Arc;
use std::time::Duration;

use super::{Factor, Run};
use crate::Limits;

/// The time for a move in tournament play, which is where the documented rates were seen.
pub const TOURNAMENT_MOVE: Duration = Duration::from_secs(180);
/// A result has settled if it is within these fractions of the results of searches a sixteenth and
/// a quarter as long. A parallel rate rises and falls, so two lengths alone can agree by chance.
pub const SETTLED_WITHIN: [f64; 2] = [0.10, 0.05];
/// With fewer nodes than this for each processor, a search is all start-up. Its rate can then be
/// the same at two lengths and still be far from that of a longer one.
pub const FEWEST_NODES: u64 = 250;

/// Where each search of a run stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// After so many nodes.
    Nodes(u64),
    /// After so much simulated time.
    Time(Duration),
}

impl Length {
    pub(super) fn divided(self, divisor: u32) -> Self {
        match self {
            Self::Nodes(nodes) => Self::Nodes(nodes.div_ceil(divisor.into())),
            Self::Time(time) => Self::Time(time / divisor),
        }
    }

    /// The limits of one search.
    pub fn limits(self) -> Limits {
        match self {
            Self::Nodes(nodes) => Limits::nodes(nodes),
            Self::Time(time) => Limits::time(time),
        }
    }
}

/// One engine on one machine, with longer and longer searches of the same positions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Series {
    /// The runs, the shortest first.
    pub runs: Vec<Arc<Run>>,
    /// The result of searches of tournament length, over that of the next shorter ones.
    pub check: Option<Factor>,
}

/// Whether a result can stand for that of tournament play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Settling {
    /// Its searches were as long as a tournament move.
    #[strum(to_string = "tournament length")]
    TournamentLength,
    /// They were shorter, and it is scaled by what the engine gains in long ones.
    Scaled,
    /// They were as long as a profiled search can be afforded.
    Short,
    /// They were as the user chose, and it is within [`SETTLED_WITHIN`] of those of shorter ones still.
    Steady,
    /// It is not.
    Moving,
    /// The searches had under [`FEWEST_NODES`] for each processor.
    #[strum(to_string = "too short")]
    TooShort,
}

impl Settling {
    /// Judges a run whose result is `drifts` times those of its shorter searches.
    pub(super) fn of(run: &Run, drifts: [f64; 2], tournament_move: Duration) -> Self {
        let (totals, searches) = (run.totals(), run.samples.len() as u64);
        let time = match run.setup.length {
            Length::Time(allowed) => allowed,
            Length::Nodes(_) => totals.time.div_f64(searches as f64),
        };
        let nodes_each = totals.nodes / searches / run.setup.config.cpus() as u64;
        Self::judge(time >= tournament_move, nodes_each, drifts)
    }

    fn judge(is_long: bool, nodes_each: u64, drifts: [f64; 2]) -> Self {
        let is_near = |(drift, most): (f64, f64)| (drift - 1.0).abs() <= most;
        if is_long {
            Self::TournamentLength
        } else if nodes_each < FEWEST_NODES {
            Self::TooShort
        } else if drifts.into_iter().zip(SETTLED_WITHIN).all(is_near) {
            Self::Steady
        } else {
            Self::Moving
        }
    }

    /// Whether a verdict may rest on the result.
    pub fn is_settled(self) -> bool {
        !matches!(self, Self::Moving | Self::TooShort)
    }
}

#[cfg(test)]
mod tests {
    use super::Settling::*;
    use super::*;

    #[test]
    fn a_result_is_settled_at_tournament_length_or_when_it_stops_moving() {
        for (seconds, nodes_each, drifts, settling) in [
            (180, 80_000, [1.0, 1.12], TournamentLength),
            (179, 80_000, [1.0, 1.12], Moving),
            (8, 2_500, [1.0, 1.049], Steady),
            (8, 2_500, [1.0, 0.951], Steady),
            (8, 2_500, [1.0, 1.051], Moving),
            (8, 2_500, [1.0, 0.949], Moving),
            (8, 2_500, [1.0, f64::NAN], Moving),
            (8, 2_500, [1.099, 1.0], Steady),
            (8, 2_500, [1.101, 1.0], Moving),
            (1, 250, [1.0, 1.0], Steady),
            (1, 249, [1.0, 1.0], TooShort),
        ] {
            let found = Settling::judge(seconds >= 180, nodes_each, drifts);
            assert_eq!(
                found, settling,
                "{seconds} s, {nodes_each} nodes, {drifts:?}"
            );
        }
    }
}
