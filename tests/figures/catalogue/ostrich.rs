//! The measurements of ostrich.md.

use super::engines::{TIMES, speed_ups};
use super::{OSTRICH, variants};
use crate::format::{list, ratio};
use crate::measurement::{Kind, Measurement};

pub fn all() -> Vec<Measurement> {
    vec![Measurement {
        name: "ostrich-cpus",
        kind: Kind::Simulated,
        commands: variants(
            "ironmate bench ostrich --machine supernova --depth 4 --cpus 1,2,4,8",
            ["", "--option METHOD=1"],
        ),
        fields: TIMES,
        canaries: &[OSTRICH],
        figures: |outputs| {
            let runs = list(&outputs[1]["runs"]);
            let [alone, eight] = [0, 3].map(|run| &runs[run]["simulated_ns"]);
            vec![
                ("table", speed_ups(&outputs[0])),
                ("unsynchronised", ratio(alone, eight)),
            ]
        },
    }]
}
