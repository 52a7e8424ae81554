//! How many searches each part of a study gets, and how long they are.
//!
//! A Nova is cheap enough to search for a tournament move throughout. A Cray is not, so its
//! readings are short searches, scaled by what the engine gains in longer ones.

use std::time::Duration;

use super::Length;
use crate::Family;

/// How much a study measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Effort {
    /// Enough to come near the published figures in a few minutes.
    #[default]
    Quick,
    /// That of the published figures.
    Full,
    /// Each reading is a run of this length on every position, and is not scaled.
    Fixed(Length),
}

/// The length of a run's searches, and the most positions that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Size {
    pub length: Length,
    pub positions: usize,
}

const ALL: usize = usize::MAX;

impl Size {
    /// With at most so many positions.
    pub fn on(self, positions: usize) -> Self {
        let positions = positions.min(self.positions);
        Self { positions, ..self }
    }

    fn divided(self, divisor: u32) -> Self {
        let length = self.length.divided(divisor);
        Self { length, ..self }
    }
}

/// The size of each kind of run. Pairs are for one processor, and for several.
pub(super) struct Sizes {
    /// The run that is a reading's own.
    pub reading: [Size; 2],
    /// The engine on one processor of its usual machine, on every position.
    pub survey: Size,
    /// The same, with the longest searches.
    pub longest: Size,
    /// The runs that show the rate against the length.
    pub series: [Vec<Size>; 2],
    /// Runs that differ in the machine's times. They stop at a count, to search the same trees.
    pub timings: Size,
    /// Runs that differ in a choice of ours.
    pub choices: [Size; 2],
}

impl Sizes {
    /// For a claim about moves of `tournament_move`. Profiled searches are some ten times as dear.
    pub fn new(
        effort: Effort,
        family: Family,
        is_profiled: bool,
        tournament_move: Duration,
    ) -> Self {
        let timed = |millis, positions| Size {
            length: Length::Time(Duration::from_millis(millis).min(tournament_move)),
            positions,
        };
        let counted = |nodes, positions| Size {
            length: Length::Nodes(nodes),
            positions,
        };
        let whole = timed(u64::MAX, ALL);
        let pick = |quick, full| if effort == Effort::Full { full } else { quick };
        match (effort, family) {
            (Effort::Fixed(length), _) => Self::unscaled(Size { length, ..whole }, 16),
            (_, Family::Nova) if is_profiled => Self::unscaled(whole.on(pick(6, ALL)), 16),
            (Effort::Quick, _) if is_profiled => Self::unscaled(timed(300, 6), 4),
            (Effort::Full, _) if is_profiled => Self::unscaled(timed(1_000, 16), 4),
            (_, Family::Nova) => {
                let few = whole.on(pick(12, ALL));
                let series = [64, 16, 4, 1].map(|divisor| few.divided(divisor));
                Self {
                    reading: [whole, few],
                    survey: whole,
                    longest: whole,
                    series: [series.into(), series.into()],
                    timings: counted(20_000, pick(4, 20)),
                    choices: [few; 2],
                }
            }
            (Effort::Quick, Family::Cray) => Self {
                reading: [timed(1_500, 12); 2],
                survey: timed(3_000, ALL),
                longest: timed(30_000, 12),
                series: [
                    [250, 1_500, 3_000, 30_000].map(|it| timed(it, 12)).into(),
                    [250, 1_500].map(|it| timed(it, 12)).into(),
                ],
                timings: counted(20_000, 4),
                choices: [timed(3_000, 12), timed(1_500, 6)],
            },
            (Effort::Full, Family::Cray) => {
                let series = |longer, positions| {
                    let lengths = [250, 1_000, 3_000, longer, u64::MAX];
                    lengths.map(|it| timed(it, positions)).into()
                };
                Self {
                    reading: [timed(3_000, ALL); 2],
                    survey: timed(30_000, ALL),
                    longest: whole.on(20),
                    series: [series(30_000, 20), series(12_000, 6)],
                    timings: counted(50_000, 12),
                    choices: [timed(3_000, ALL), timed(3_000, 20)],
                }
            }
        }
    }

    /// The inputs are varied in searches that are shorter by `divisor`.
    fn unscaled(size: Size, divisor: u32) -> Self {
        let series = [16, 4, 1].map(|divisor| size.divided(divisor));
        Self {
            reading: [size; 2],
            survey: size,
            longest: size,
            series: [series.into(), series.into()],
            timings: size.divided(divisor),
            choices: [size.divided(divisor); 2],
        }
    }
}
