//! The measurements of lachex.md.

use serde_json::Value;

use super::engines::{TIMES, speed_ups};
use super::{LACHEX, variants};
use crate::format::{number, ratio, table};
use crate::measurement::{Figures, Kind, Measurement};

const BENCH: &str = "ironmate bench lachex --held-out --depth 5";

/// Each setting that undoes or varies a choice of ours, and what it does.
const SETTINGS: [(&str, &str); 13] = [
    ("MOVEGEN=5", "The documented generator, `inc`"),
    ("ATTACK=1", "Attacks found by a scalar loop"),
    ("PAWNS=0", "No pawn cache"),
    ("STAGES=0", "A node's moves listed all at once"),
    ("KILLERS=0", "No killers"),
    ("HISTORY=0", "No history"),
    ("SEE=0", "Exchanges not weighed"),
    ("WINDOW=0", "No aspiration window"),
    ("NULL=0", "No null move"),
    ("NULL=2", "The null move two plies shallower"),
    ("MARGIN=300", "The estimator trusted to three pawns"),
    ("PRUNE=0", "Neither null move nor estimator"),
    ("CHECKS=3", "Checks on three plies below the horizon"),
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
            figures: effects,
        },
    ]
}

/// The node rate and the nodes under each setting, as multiples of the default's.
fn effects(outputs: &[Value]) -> Figures {
    let nodes = |output: &Value| number(&output["runs"][0]["nodes"]);
    let rate = |output: &Value| nodes(output) / number(&output["runs"][0]["simulated_ns"]);
    let rows = SETTINGS.iter().zip(&outputs[1..]);
    let rows = rows.map(|((setting, meaning), output)| {
        vec![
            format!("`{setting}`"),
            meaning.to_string(),
            format!("{:.2}", rate(output) / rate(&outputs[0])),
            format!("{:.2}", nodes(output) / nodes(&outputs[0])),
        ]
    });
    vec![("table", table("Setting|Search|>Node rate|>Nodes", rows))]
}
