//! The findings of claims.md, and the headline table of the README.

use serde_json::Value;

use super::{CLAIMS, LACHEX, OSTRICH, SPECTOR};
use crate::format::{find, list, number, rounded, table, text};
use crate::measurement::{Canary, Figures, Kind, Measurement};

pub fn all() -> Vec<Measurement> {
    vec![Measurement {
        name: "claims",
        kind: Kind::Simulated,
        commands: vec!["ironmate claims --svg docs/claims.svg".into()],
        fields: "claims.id,program,year,machine,comparison,verdict,documented_nps,low_nps,high_nps
            claims.documented_instructions_per_node,simulated_instructions_per_node
            claims.low_instructions_per_node,high_instructions_per_node
            claims.readings.cpus,verdict,nps,quarter_nps,sixteenth_nps
            claims.readings.simulated_generation_share,simulated_bookkeeping_share
            claims.readings.simulated_evaluation_share",
        canaries: &[
            CLAIMS,
            OSTRICH,
            LACHEX,
            SPECTOR,
            Canary::File("docs/claims.svg"),
        ],
        figures,
    }]
}

fn figures(outputs: &[Value]) -> Figures {
    let claim = |id| find(&outputs[0]["claims"], "id", id);
    let parallel = &claim("O4")["readings"][0];
    let lengths = ["sixteenth_nps", "quarter_nps", "nps"].map(|key| rounded(&parallel[key]));
    let [implied, simulated, spread, verdict] = across_machines(claim("S1"));
    vec![
        ("findings", findings(list(&outputs[0]["claims"]))),
        ("headlines", headlines(["O1", "O4", "L1"].map(claim))),
        ("lengths", lengths.join(", then ")),
        ("implied", implied),
        ("instructions", simulated),
        ("spread", spread),
        ("verdict", format!("`{verdict}`")),
    ]
}

fn findings(claims: &[Value]) -> String {
    let mut rows = Vec::new();
    for claim in claims.iter().filter(|claim| claim["comparison"].is_null()) {
        for reading in list(&claim["readings"]) {
            let [documented, simulated, range] = match claim["documented_nps"] {
                Value::Null => ["thirds".into(), shares(reading), String::new()],
                _ => rates(claim, reading),
            };
            let (id, machine) = (text(&claim["id"]), machine(claim, reading));
            let verdict = text(&reading["verdict"]);
            rows.push(vec![id, machine, documented, simulated, range, verdict]);
        }
    }
    table("Claim|Machine|>Documented|>Simulated|>Range|Verdict", rows)
}

fn headlines(claims: [&Value; 3]) -> String {
    let mut rows = Vec::new();
    for claim in claims {
        for reading in list(&claim["readings"]) {
            let program = format!("{}, {}", text(&claim["program"]), claim["year"]);
            let mut row = vec![program, machine(claim, reading)];
            row.extend(rates(claim, reading));
            row.push(text(&reading["verdict"]));
            rows.push(row);
        }
    }
    let heading = "Claim|Machine|>Documented nodes/s|>Simulated|>Range|Verdict";
    table(heading, rows)
}

fn machine(claim: &Value, reading: &Value) -> String {
    match (text(&claim["machine"]), &reading["cpus"]) {
        (model, cpus) if cpus == 1 => format!("`{model}`"),
        (model, cpus) => format!("`{model}` x{cpus}"),
    }
}

fn rates(claim: &Value, reading: &Value) -> [String; 3] {
    let documented = rounded(&claim["documented_nps"]);
    [documented, rounded(&reading["nps"]), range(claim, "nps")]
}

fn range(claim: &Value, field: &str) -> String {
    let ends = ["low", "high"].map(|end| rounded(&claim[format!("{end}_{field}")]));
    ends.join(" to ")
}

fn shares(reading: &Value) -> String {
    let share = |group| 100.0 * number(&reading[format!("simulated_{group}_share")]);
    let shares = ["generation", "bookkeeping", "evaluation"].map(share);
    shares.map(|share| format!("{share:.0}")).join("/") + "%"
}

fn across_machines(claim: &Value) -> [String; 4] {
    [
        rounded(&claim["documented_instructions_per_node"]),
        rounded(&claim["simulated_instructions_per_node"]),
        range(claim, "instructions_per_node"),
        text(&claim["verdict"]),
    ]
}
