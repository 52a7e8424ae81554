//! The measurements of onno.md.

use serde_json::Value;

use super::engines::{NODES_AND_RATES, PROFILER, TIMES, nodes_and_rates, profile, speed_ups};
use super::{ONNO, options, variants};
use crate::format::{number, score, whole};
use crate::measurement::{Canary, Figures, Kind, Measurement};

const ONNO_AIDS: [&str; 13] = [
    "", "NULL", "VERIFY", "BAD", "IID", "LMR", "HISTORY", "WINDOW", "HASH", "SEE", "FUTILE",
    "SAFE", "PAWNS",
];

pub fn all() -> Vec<Measurement> {
    vec![
        Measurement {
            name: "onno-cpus",
            kind: Kind::Simulated,
            commands: vec!["ironmate bench onno --held-out --depth 6 --cpus 1,2,3,4".into()],
            fields: TIMES,
            canaries: &[ONNO],
            figures: |outputs| vec![("table", speed_ups(&outputs[0]))],
        },
        Measurement {
            name: "onno-aids",
            kind: Kind::Simulated,
            commands: variants(
                "ironmate bench onno --held-out=20 --depth 7 --cpus 1",
                ONNO_AIDS.map(|names| options(names, 0)),
            ),
            fields: NODES_AND_RATES,
            canaries: &[ONNO],
            figures: |outputs| nodes_and_rates(&ONNO_AIDS, outputs),
        },
        profile(
            "onno-profile",
            "ironmate profile onno --held-out=20 --depth 5",
            &[ONNO, PROFILER],
        ),
        Measurement {
            name: "tuner",
            kind: Kind::Simulated,
            commands: vec!["ironmate tune".into()],
            fields: "held_out match",
            canaries: &[Canary::Run(
                "ironmate tune --games 10 --generations 2 --match-games 2",
                "match held_out.positions weights.opening,ending",
            )],
            figures: tuner,
        },
    ]
}

fn tuner(outputs: &[Value]) -> Figures {
    let held_out = &outputs[0]["held_out"];
    let errors = ["error_before", "error_after"].map(|key| number(&held_out[key]));
    vec![
        ("positions", whole(number(&held_out["positions"]))),
        ("errors", errors.map(|it| format!("{it:.5}")).join(" to ")),
        ("match", score(&outputs[0]["match"])),
    ]
}
