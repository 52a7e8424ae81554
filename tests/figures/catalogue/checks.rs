//! The cost of run-time checks, in guest-language.md.

use serde_json::Value;

use super::variants;
use crate::format::{number, percent, table, text};
use crate::measurement::{Figures, Kind, Measurement};

/// Each example of the guide, and its flags.
const EXAMPLES: [(&str, &str); 5] = [
    ("gcd.rs", ""),
    ("gcd.rs", " --machine xmp48"),
    ("queens.rs", ""),
    ("rooks.rs", ""),
    ("squares.rs", " --cpus 4"),
];

pub fn all() -> Vec<Measurement> {
    let both_ways = |(file, flags)| {
        let command = format!("echo 1071 462 | ironmate run {file}{flags}");
        variants(&command, ["", "--no-checks"])
    };
    vec![Measurement {
        name: "checks",
        kind: Kind::Examples(include_str!("../../../docs/guest-programming.md")),
        commands: EXAMPLES.into_iter().flat_map(both_ways).collect(),
        fields: "machine,cpus,simulated_ns",
        canaries: &[],
        figures: costs,
    }]
}

fn costs(outputs: &[Value]) -> Figures {
    let rows = (EXAMPLES.iter().zip(outputs.chunks(2))).map(|((file, _), runs)| {
        let [checked, bare] = [0, 1].map(|run| number(&runs[run]["simulated_ns"]));
        vec![
            format!("`{file}`"),
            format!("`{}`", text(&runs[0]["machine"])),
            runs[0]["cpus"].to_string(),
            percent(checked / bare - 1.0),
        ]
    });
    vec![("table", table("Example|Machine|>CPUs|>Cost", rows))]
}
