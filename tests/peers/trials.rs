//! Timing by the wall clock, and summing up repeated trials.

use std::time::{Duration, Instant};

use derive_more::{Add, Sum};
use ironmate::{Limits, Session};
use serde_json::{Value, json};

use crate::Outcome;

/// How often everything is measured. It is odd, so that the median is one of the trials.
pub const ROUNDS: usize = 5;

/// What a simulator did, and how long the host took.
#[derive(Clone, Copy, Add, Sum)]
pub struct Trial {
    pub instructions: u64,
    pub simulated: Duration,
    pub wall: Duration,
}

impl Trial {
    pub fn of_search(session: &mut Session, limits: &Limits) -> Outcome<Self> {
        let (result, wall) = timed(|| session.search(limits));
        let usage = result?.usage.ok_or("the engine is not on a simulator")?;
        Ok(Self {
            instructions: usage.instructions,
            simulated: usage.time,
            wall,
        })
    }

    /// Guest instructions in a second of wall time.
    pub fn rate(self) -> f64 {
        self.instructions as f64 / self.wall.as_secs_f64()
    }

    /// The speed as a multiple of the real machine's.
    pub fn speed(self) -> f64 {
        self.simulated.div_duration_f64(self.wall)
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed())
}

/// The median and the extremes of one figure from each round.
pub fn spread(figures: impl IntoIterator<Item = f64>) -> Value {
    let mut figures = Vec::from_iter(figures);
    figures.sort_by(f64::total_cmp);
    json!({
        "median": figures[figures.len() / 2],
        "least": figures.first(),
        "most": figures.last(),
    })
}
