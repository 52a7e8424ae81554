//! Running a test on each tier, with proof from the counters that the tier did the work.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use sim_cray::{Tier, TierCounters};

/// The highest tier that docs/speed.md promises for this build and host.
pub fn best_tier() -> Tier {
    #[cfg(all(feature = "jit", target_arch = "x86_64", unix))]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        return Tier::Jit;
    }
    Tier::Cached
}

/// Asserts that `tier`, or the best that there is below it, executed most of the instructions.
#[track_caller]
pub fn assert_mostly(tier: Tier, counters: TierCounters) {
    let tier = tier.min(best_tier());
    let counts = [counters.reference, counters.cached, counters.jit];
    assert_eq!(counters.highest_tier(), tier, "{counters:?}");
    assert_eq!(counters.compilations > 0, tier == Tier::Jit, "{counters:?}");
    let share = 100 * counts[tier as usize] / counts.iter().sum::<u64>();
    assert!(share >= 75, "{tier:?} ran {share}%: {counters:?}");
}

/// Checks a property on every tier. No case may use a higher tier than it was given, and `percent`
/// of them must reach that tier.
pub fn check_tiers<S: Strategy>(
    config: &ProptestConfig,
    percent: u32,
    strategy: S,
    property: impl Fn(Tier, S::Value) -> Result<TierCounters, TestCaseError>,
) {
    for tier in Tier::ALL {
        let (expected, reached) = (tier.min(best_tier()), Cell::new(0));
        let result = TestRunner::new(config.clone()).run(&strategy, |value| {
            let highest = property(tier, value)?.highest_tier();
            prop_assert!(highest <= expected, "{:?} ran", highest);
            reached.update(|cases| cases + u32::from(highest == expected));
            Ok(())
        });
        result.unwrap_or_else(|error| panic!("{tier:?}: {error}"));
        let share = 100 * reached.get() / config.cases;
        assert!(share >= percent, "{share}% of the cases reached {tier:?}");
    }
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
