//! The measurements on the engines' own pages.

use serde_json::Value;

use super::{LACHEX, ONNO, OSTRICH, SPECTOR, options, variants};
use crate::format::{list, number, percent, ratio, rounded, score, seconds, table, whole};
use crate::measurement::{Canary, Figures, Kind, Measurement};

const TIMES: &str = "runs.cpus,nodes,simulated_ns";

/// The options that each row sets to 1 in Spector, and to 0 in Spector and in Onno.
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
const ONNO_AIDS: [&str; 6] = ["", "NULL", "SEE", "BAD", "IID", "VERIFY"];

pub fn all() -> Vec<Measurement> {
    let engines = [ostrich(), lachex(), spector(), onno()];
    engines.into_iter().flatten().collect()
}

fn ostrich() -> Vec<Measurement> {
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

fn lachex() -> Vec<Measurement> {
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

fn spector() -> Vec<Measurement> {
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

fn onno() -> Vec<Measurement> {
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

/// Shows a change to how time is charged to groups of routines.
const PROFILER: Canary = Canary::Run(
    "ironmate profile spector --nodes 50",
    "groups.name,simulated_ns",
);

fn profile(name: &'static str, command: &str, canaries: &'static [Canary]) -> Measurement {
    Measurement {
        name,
        kind: Kind::Simulated,
        commands: vec![command.into()],
        fields: "groups.name,share",
        canaries,
        figures: |outputs| {
            let shares = list(&outputs[0]["groups"]).iter().map(|group| {
                let name = group["name"].as_str().unwrap();
                format!("{name} {}", percent(number(&group["share"])))
            });
            vec![("shares", shares.collect::<Vec<_>>().join(", "))]
        },
    }
}

/// Time to a fixed depth, against that of the first run.
fn speed_ups(output: &Value) -> String {
    let runs = list(&output["runs"]);
    let rows = runs.iter().map(|run| {
        vec![
            run["cpus"].to_string(),
            seconds(&run["simulated_ns"]),
            ratio(&runs[0]["simulated_ns"], &run["simulated_ns"]),
            percent(number(&run["nodes"]) / number(&runs[0]["nodes"]) - 1.0),
        ]
    });
    table(">CPUs|>Time|>Speed-up|>Extra nodes", rows)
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

/// The nodes that are searched with each set of options off, as a multiple of the default's.
fn aids(names: &[&str], outputs: &[Value]) -> Figures {
    let nodes = |index: usize| &outputs[index]["runs"][0]["nodes"];
    let columns = names[1..].iter().map(|names| format!("|>{}", label(names)));
    let heading = format!("Off{}", columns.collect::<String>());
    let ratios = (1..names.len()).map(|index| ratio(nodes(index), nodes(0)));
    let row = ["Nodes".to_owned()].into_iter().chain(ratios).collect();
    vec![("table", table(&heading, [row]))]
}

fn label(options: &str) -> String {
    match options {
        "" => "Nothing".to_owned(),
        _ => format!("`{}`", options.replace(' ', "`, `")),
    }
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
