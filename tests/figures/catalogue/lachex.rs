//! The measurements of lachex.md.

use super::engines::{TIMES, speed_ups};
use super::{LACHEX, variants};
use crate::format::ratio;
use crate::measurement::{Kind, Measurement};

pub fn all() -> Vec<Measurement> {
    vec![Measurement {
        name: "lachex-cpus",
        kind: Kind::Simulated,
        commands: variants(
            "ironmate bench lachex --depth 5",
            ["--cpus 1,2,3,4", "--cpus 4 --option SPLIT=0"],
        ),
        fields: TIMES,
        canaries: &[LACHEX],
        figures: |outputs| {
            let time = |output: usize| &outputs[output]["runs"][0]["simulated_ns"];
            vec![
                ("table", speed_ups(&outputs[0])),
                ("root", ratio(time(0), time(1))),
            ]
        },
    }]
}
