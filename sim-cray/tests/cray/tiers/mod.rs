//! Running a test on each tier, with proof from the counters that the tier did the work.

mod checks;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sim_cray::Tier;

pub use checks::{assert_mostly, check_tiers};

/// The highest tier that docs/speed.md promises for this build and host.
pub fn best_tier() -> Tier {
    #[cfg(all(feature = "jit", target_arch = "x86_64"))]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        return Tier::Jit;
    }
    Tier::Cached
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1985),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    }
}
