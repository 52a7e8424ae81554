//! Checks that a tier did the work. Both simulators' tests use this file.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use sim_core::{Tier, TierCounters};

use super::best_tier;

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
