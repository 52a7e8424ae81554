//! The measurements of spector.md.

use serde_json::Value;

use super::engines::{PROFILER, aids, label, profile};
use super::{SPECTOR, options, variants};
use crate::format::{number, percent, rounded, table};
use crate::measurement::{Figures, Kind, Measurement};

/// The options that each row sets to 1, and to 0.
const BIT_TABLES: [&str; 4] = ["", "SCAN", "COUNT", "SCAN COUNT"];
const SPECTOR_AIDS: [&str; 8] = [
    "",
    "NULL",
    "HASH",
    "KILLERS",
    "LBR",
    "KILLERS LBR",
    "MARGINS",
    "EXTEND",
];

pub fn all() -> Vec<Measurement> {
    vec![
        Measurement {
            name: "spector-bits",
            kind: Kind::Simulated,
            commands: variants(
                "ironmate bench spector --depth 4",
                BIT_TABLES.map(|names| options(names, 1)),
            ),
            fields: "runs.instructions_per_node,simulated_ns",
            canaries: &[SPECTOR],
            figures: bit_tables,
        },
        Measurement {
            name: "spector-aids",
            kind: Kind::Simulated,
            commands: variants(
                "ironmate bench spector --machine native --depth 7",
                SPECTOR_AIDS.map(|names| options(names, 0)),
            ),
            fields: "runs.nodes",
            canaries: &[SPECTOR],
            figures: |outputs| aids(&SPECTOR_AIDS, outputs),
        },
        profile(
            "spector-profile",
            "ironmate profile spector --depth 4",
            &[SPECTOR, PROFILER],
        ),
    ]
}

fn bit_tables(outputs: &[Value]) -> Figures {
    let time = |output: &Value| number(&output["runs"][0]["simulated_ns"]);
    let rows = BIT_TABLES.iter().zip(outputs).map(|(names, output)| {
        vec![
            label(names),
            rounded(&output["runs"][0]["instructions_per_node"]),
            percent(time(output) / time(&outputs[0]) - 1.0),
        ]
    });
    let heading = "By table|>Instructions a node|>Extra time";
    vec![("table", table(heading, rows))]
}
