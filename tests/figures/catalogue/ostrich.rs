//! The measurements of ostrich.md.

use serde_json::Value;

use super::engines::{TIMES, effects, speed_ups};
use super::{OSTRICH, OSTRICH_75, variants};
use crate::format::score;
use crate::measurement::{Figures, Kind, Measurement};

/// The default, and then each option's other setting. Ostrich 75 has those of the first six.
const SETTINGS: [&str; 11] = [
    "",
    "LAZY=0",
    "PAWNS=0",
    "KILLERS=0",
    "ORDER=1",
    "ENDINGS=0",
    "STRATEGY=0",
    "FUTILITY=0",
    "CHECKS=0",
    "STAGED=0",
    "CAPTURES=2",
];
const SETTINGS_75: usize = 6;

pub fn all() -> Vec<Measurement> {
    vec![
        Measurement {
            name: "ostrich-cpus",
            kind: Kind::Simulated,
            commands: variants(
                "ironmate bench ostrich --machine supernova --held-out --depth 4 --cpus 1,2,4,8",
                ["", "--option METHOD=1"],
            ),
            fields: TIMES,
            canaries: &[OSTRICH],
            figures: |outputs| {
                vec![
                    ("table", speed_ups(&outputs[0])),
                    ("unsynchronised", speed_ups(&outputs[1])),
                ]
            },
        },
        Measurement {
            name: "ostrich-options",
            kind: Kind::Simulated,
            commands: with_each("ostrich", &SETTINGS),
            fields: TIMES,
            canaries: &[OSTRICH],
            figures: option_effects,
        },
        Measurement {
            name: "ostrich75-options",
            kind: Kind::Simulated,
            commands: with_each("ostrich75", &SETTINGS[..SETTINGS_75]),
            fields: TIMES,
            canaries: &[OSTRICH_75],
            figures: option_effects,
        },
        Measurement {
            name: "ostrich-strategies",
            kind: Kind::Simulated,
            commands: vec![
                "ironmate match ostrich ostrich,STRATEGY=0 --machine native --tc 2000nodes --games 400"
                    .into(),
            ],
            fields: "wins,draws,losses",
            canaries: &[OSTRICH],
            figures: |outputs| vec![("score", score(&outputs[0]))],
        },
    ]
}

fn with_each(engine: &str, settings: &[&str]) -> Vec<String> {
    let bench = format!("ironmate bench {engine} --machine supernova --held-out --depth 4");
    let command = |setting: &&str| match *setting {
        "" => bench.clone(),
        _ => format!("{bench} --option {setting}"),
    };
    settings.iter().map(command).collect()
}

fn option_effects(outputs: &[Value]) -> Figures {
    effects(SETTINGS[1..].iter().map(|it| format!("`{it}`")), outputs)
}
