//! Values that differ from one run to the next.

use std::hash::{BuildHasher, RandomState};

/// A seed that differs from game to game.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 10_000
}

/// A value for the tag `GameId` that no other game has.
pub(crate) fn fresh_id() -> String {
    format!("{:016x}", RandomState::new().hash_one(()))
}
