//! The measurements of spector.md.

use super::engines::{NODES_AND_RATES, PROFILER, nodes_and_rates, profile};
use super::{SPECTOR, options, variants};
use crate::measurement::{Kind, Measurement};

/// The options that each row sets to 0.
const SPECTOR_AIDS: [&str; 13] = [
    "",
    "SCAN",
    "COUNT",
    "SCAN COUNT",
    "HASH",
    "NULL",
    "EXTEND",
    "KILLERS",
    "LBR",
    "KILLERS LBR",
    "COPY",
    "MARGINS",
    "SEE",
];

pub fn all() -> Vec<Measurement> {
    vec![
        Measurement {
            name: "spector-aids",
            kind: Kind::Simulated,
            commands: variants(
                "ironmate bench spector --held-out=20 --depth 5",
                SPECTOR_AIDS.map(|names| options(names, 0)),
            ),
            fields: NODES_AND_RATES,
            canaries: &[SPECTOR],
            figures: |outputs| nodes_and_rates(&SPECTOR_AIDS, outputs),
        },
        profile(
            "spector-profile",
            "ironmate profile spector --held-out=20 --depth 4",
            &[SPECTOR, PROFILER],
        ),
    ]
}
