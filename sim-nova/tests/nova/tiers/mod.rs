//! Running a test on each tier, with proof from the counters that the tier did the work.

#[path = "../../../../sim-cray/tests/cray/tiers/checks.rs"]
mod checks;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sim_nova::Tier;

pub use checks::{assert_mostly, check_tiers};

/// The highest tier that docs/speed.md promises for this build and host.
pub fn best_tier() -> Tier {
    match cfg!(all(feature = "jit", target_arch = "x86_64")) {
        true => Tier::Jit,
        false => Tier::Cached,
    }
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1971),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    }
}
