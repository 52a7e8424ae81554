//! The measurements of onno.md.

use serde_json::Value;

use super::engines::{PROFILER, TIMES, aids, profile, speed_ups};
use super::{ONNO, options, variants};
use crate::format::{number, ratio, score, whole};
use crate::measurement::{Canary, Figures, Kind, Measurement};

const ONNO_AIDS: [&str; 6] = ["", "NULL", "SEE", "BAD", "IID", "VERIFY"];

pub fn all() -> Vec<Measurement> {
    vec![
        Measurement {
            name: "onno-cpus",
            kind: Kind::Simulated,
            commands: vec!["ironmate bench onno --depth 5 --cpus 1,2,3,4".into()],
            fields: TIMES,
            canaries: &[ONNO],
            figures: |outputs| vec![("table", speed_ups(&outputs[0]))],
        },
        Measurement {
            name: "onno-bratko-kopec",
            kind: Kind::Outside("BRATKO_KOPEC"),
            commands: vec![
                "ironmate bench onno --depth 5 --cpus 1,4 --positions $BRATKO_KOPEC".into(),
            ],
            fields: TIMES,
            canaries: &[ONNO],
            figures: |outputs| {
                let time = |run: usize| &outputs[0]["runs"][run]["simulated_ns"];
                vec![("speed-up", ratio(time(0), time(1)))]
            },
        },
        Measurement {
            name: "onno-aids",
            kind: Kind::Simulated,
            commands: variants(
                "ironmate bench onno --machine native --depth 8",
                ONNO_AIDS.map(|names| options(names, 0)),
            ),
            fields: "runs.nodes",
            canaries: &[ONNO],
            figures: |outputs| aids(&ONNO_AIDS, outputs),
        },
        profile(
            "onno-profile",
            "ironmate profile onno --depth 4",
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
