//! Documented performance figures, and the experiments that test them.
//!
//! A [`Study`] turns [`Claim`]s into runs, and gives a [`Finding`] on each. Every way to take a
//! source is a [`Reading`], with an [`Estimate`] and a [`Verdict`] of its own. The built-in claims
//! are in `src/data/claims.json`, and the searches behind the [published](Study::published)
//! findings in `src/data/claims.journal`.

mod claim;
mod design;
mod effort;
mod evidence;
mod file;
mod journal;
mod length;
mod quantity;
mod reading;
pub mod report;
mod run;
mod study;
mod timings;
mod verdict;

pub use claim::{Claim, Depth, Node, Rate, Shares};
pub use effort::Effort;
pub use evidence::{Band, Evidence, Figure, Question};
pub use file::{MAX_FILE_BYTES, from_bytes, from_bytes_with};
pub use journal::Journal;
pub use length::{FEWEST_NODES, Length, SETTLED_WITHIN, Series, Settling, TOURNAMENT_MOVE};
pub use quantity::{Factor, Quantity, Ratio};
pub use reading::{Budget, Effect, Estimate, Method, Reading};
pub use run::{Run, Sample, Setup, Totals};
pub use study::{Finding, Results, SpeedUp, Study};
pub use timings::{ESTIMATED_FACTOR, RECALLED_FACTOR};
pub use verdict::{
    ACROSS_MACHINES_FACTOR, Attainable, HEADROOM, HEADROOM_PLIES, Judgement, SHARE_MARGIN, Verdict,
};
