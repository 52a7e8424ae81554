//! The measurements of lachex.md.

use super::engines::{TIMES, effects, speed_ups};
use super::{LACHEX, variants};
use crate::format::ratio;
use crate::measurement::{Kind, Measurement};

const BENCH: &str = "ironmate bench lachex --held-out --depth 5";

/// Each setting that undoes or varies a choice of ours, and what it does.
const SETTINGS: [(&str, &str); 13] = [
    ("MOVEGEN=5", "the documented generator, `inc`"),
    ("ATTACK=1", "attacks found by a scalar loop"),
    ("PAWNS=0", "no pawn cache"),
    ("STAGES=0", "a node's moves listed all at once"),
    ("KILLERS=0", "no killers"),
    ("HISTORY=0", "no history"),
    ("SEE=0", "exchanges not weighed"),
    ("WINDOW=0", "no aspiration window"),
    ("NULL=0", "no null move"),
    ("NULL=2", "the null move two plies shallower"),
    ("MARGIN=300", "the estimator trusted to three pawns"),
    ("PRUNE=0", "neither null move nor estimator"),
    ("CHECKS=3", "checks on three plies below the horizon"),
];

pub fn all() -> Vec<Measurement> {
    let alone = format!("{BENCH} --cpus 1");
    let varied = SETTINGS.map(|(setting, _)| format!("{alone} --option {setting}"));
    vec![
        Measurement {
            name: "lachex-cpus",
            kind: Kind::Simulated,
            commands: variants(BENCH, ["--cpus 1,2,3,4", "--cpus 4 --option SPLIT=0"]),
            fields: TIMES,
            canaries: &[LACHEX],
            figures: |outputs| {
                let time = |output: usize| &outputs[output]["runs"][0]["simulated_ns"];
                vec![
                    ("table", speed_ups(&outputs[0])),
                    ("root", ratio(time(0), time(1))),
                ]
            },
        },
        Measurement {
            name: "lachex-additions",
            kind: Kind::Simulated,
            commands: [alone].into_iter().chain(varied).collect(),
            fields: TIMES,
            canaries: &[LACHEX],
            figures: |outputs| {
                let settings = SETTINGS.map(|(setting, meaning)| format!("`{setting}`: {meaning}"));
                effects(settings, outputs)
            },
        },
    ]
}
