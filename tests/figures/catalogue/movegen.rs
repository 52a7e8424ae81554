//! The figures of vector-movegen.md that are not in its console blocks.

use serde_json::Value;

use super::{LACHEX, ONNO, variants};
use crate::format::{find, list, number, percent, table, text, whole};
use crate::measurement::{Canary, Figures, Kind, Measurement};

const COMMAND: &str = "ironmate movegen --nodes 0";
const CANARIES: &[Canary] = &[
    LACHEX,
    ONNO,
    Canary::Run(
        "ironmate movegen --nodes 0 --generator mailbox,packed --detector gather",
        "generators.clocks detectors.clocks",
    ),
];

const POSITIONS: [&str; 3] = [
    "8/8/4k3/8/4P3/4K3/8/8 w - -",
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -",
];
const SETTINGS: [&str; 4] = ["chaining=off", "ports=1", "banks=16", "second_logical=on"];

pub fn all() -> Vec<Measurement> {
    vec![
        Measurement {
            name: "magics",
            kind: Kind::Simulated,
            commands: variants(COMMAND, ["--generator magic --detector magic"]),
            fields: "generators.clocks,multiply_clocks detectors.clocks,multiply_clocks",
            canaries: CANARIES,
            figures: multiplies,
        },
        Measurement {
            name: "movegen-positions",
            kind: Kind::Simulated,
            commands: variants(COMMAND, POSITIONS.map(|fen| format!("--fen \"{fen}\""))),
            fields: "generators.name,moves,calls,clocks",
            canaries: CANARIES,
            figures: by_position,
        },
        Measurement {
            name: "movegen-settings",
            kind: Kind::Simulated,
            commands: variants(COMMAND, SETTINGS.map(|setting| format!("--set {setting}"))),
            fields: "generators.name,calls,clocks detectors.name,calls,clocks",
            canaries: CANARIES,
            figures: by_setting,
        },
    ]
}

fn multiplies(outputs: &[Value]) -> Figures {
    let share = |methods: &str| {
        let magic = &outputs[0][methods][0];
        percent(number(&magic["multiply_clocks"]) / number(&magic["clocks"]))
    };
    vec![
        ("generator", share("generators")),
        ("detector", share("detectors")),
    ]
}

fn by_position(outputs: &[Value]) -> Figures {
    let labels = ["King and pawn", "Initial", "Nine queens"];
    let rows = labels.iter().zip(outputs).map(|(label, output)| {
        let moves = &output["generators"][0]["moves"];
        let mut row = vec![label.to_string(), moves.to_string()];
        row.extend(list(&output["generators"]).iter().map(mean_clocks));
        row
    });
    let heading = format!("Position|>Moves{}", generators(&outputs[0]));
    vec![("table", table(&heading, rows))]
}

fn by_setting(outputs: &[Value]) -> Figures {
    let rows = SETTINGS.iter().zip(outputs).map(|(setting, output)| {
        let mut row = vec![format!("`{setting}`")];
        row.extend(list(&output["generators"]).iter().map(mean_clocks));
        row.push(mean_clocks(find(&output["detectors"], "name", "gather")));
        row
    });
    let heading = format!("Setting{}|>`gather`", generators(&outputs[0]));
    vec![("table", table(&heading, rows))]
}

/// A column for each generator.
fn generators(output: &Value) -> String {
    (list(&output["generators"]).iter())
        .map(|generator| format!("|>`{}`", text(&generator["name"])))
        .collect()
}

fn mean_clocks(method: &Value) -> String {
    whole(number(&method["clocks"]) / number(&method["calls"]))
}
