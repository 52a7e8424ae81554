//! What the measurements on the engines' own pages share.

use serde_json::Value;

use crate::format::{list, number, percent, ratio, rounded, seconds, table};
use crate::measurement::{Canary, Figures, Kind, Measurement};

pub const TIMES: &str = "runs.cpus,nodes,simulated_ns";

pub const NODES_AND_RATES: &str = "runs.nodes,nps,instructions_per_node";

/// Shows a change to how time is charged to groups of routines.
pub const PROFILER: Canary = Canary::Run(
    "ironmate profile spector --nodes 50",
    "groups.name,simulated_ns",
);

pub fn profile(name: &'static str, command: &str, canaries: &'static [Canary]) -> Measurement {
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
pub fn speed_ups(output: &Value) -> String {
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

/// The node rate, the nodes and the time under each setting, as multiples of the first run's.
pub fn effects(settings: impl IntoIterator<Item = String>, outputs: &[Value]) -> Figures {
    let rate = |run: &Value| number(&run["nodes"]) / number(&run["simulated_ns"]);
    let usual = &outputs[0]["runs"][0];
    let rows = (settings.into_iter().zip(&outputs[1..])).map(|(setting, output)| {
        let run = &output["runs"][0];
        vec![
            setting,
            format!("{:.2}", rate(run) / rate(usual)),
            ratio(&run["nodes"], &usual["nodes"]),
            ratio(&run["simulated_ns"], &usual["simulated_ns"]),
        ]
    });
    vec![("table", table("Setting|>Node rate|>Nodes|>Time", rows))]
}

/// What it does to the nodes to a depth and to the node rate to turn each set of options off. The
/// first set is empty.
pub fn nodes_and_rates(names: &[&str], outputs: &[Value]) -> Figures {
    let default = &outputs[0]["runs"][0];
    let rows = names.iter().zip(outputs).map(|(names, output)| {
        let run = &output["runs"][0];
        vec![
            label(names),
            ratio(&run["nodes"], &default["nodes"]),
            ratio(&run["nps"], &default["nps"]),
            rounded(&run["instructions_per_node"]),
        ]
    });
    let heading = "Off|>Nodes|>Node rate|>Instructions a node";
    vec![("table", table(heading, rows))]
}

fn label(options: &str) -> String {
    match options {
        "" => "Nothing".to_owned(),
        _ => format!("`{}`", options.replace(' ', "`, `")),
    }
}
