//! The games and test positions of strength.md.

use serde_json::Value;

use super::{LACHEX, ONNO, OSTRICH, OSTRICH_75, SPECTOR};
use crate::format::{list, number, percent, score, table, text, whole};
use crate::measurement::{Canary, Figures, Kind, Measurement};

const ENGINES: [&str; 5] = ["lachex", "spector", "onno", "ostrich", "ostrich75"];

/// Shows a change to the openings, the clocks or the rules that end a game.
const GAMES: Canary = Canary::Run(
    "ironmate tournament ostrich ostrich75 --tc 50ms/move --games 2",
    "pairings.elo games.result,plies,simulated_ns",
);

/// Each engine, the simulated time that its nodes stand for, its nodes, `UCI_Elo`, and the depth at
/// which Stockfish is stopped: a ply past the one at which that `UCI_Elo` picks its move.
const RATED: [(&str, &str, u32, i64, u32); 3] = [
    ("ostrich", "2.5 min", 49_000, 1800, 6),
    ("ostrich75", "2.5 min", 33_000, 1500, 3),
    ("lachex", "2 s", 82_000, 2000, 8),
];

pub fn all() -> Vec<Measurement> {
    let solve =
        |engine| format!("ironmate search {engine} --time 10s --no-book --positions $BRATKO_KOPEC");
    let rate = |(engine, _, nodes, elo, depth)| {
        format!(
            "ironmate match {engine},machine=native,tc={nodes}nodes \
             uci:$STOCKFISH,depth={depth},option.UCI_LimitStrength=true,option.UCI_Elo={elo} \
             --games 20"
        )
    };
    vec![
        Measurement {
            name: "bratko-kopec",
            kind: Kind::Outside("BRATKO_KOPEC"),
            commands: ENGINES.map(solve).into(),
            fields: "engine,solved",
            canaries: &[OSTRICH, OSTRICH_75, LACHEX, SPECTOR, ONNO],
            figures: solved,
        },
        Measurement {
            name: "stockfish",
            kind: Kind::Outside("STOCKFISH"),
            commands: RATED.map(rate).into(),
            fields: "wins,draws,losses elo.low,high",
            canaries: &[OSTRICH, OSTRICH_75, LACHEX],
            figures: ratings,
        },
        Measurement {
            name: "round-robin",
            kind: Kind::Simulated,
            commands: vec!["ironmate tournament --tc 250ms/move --games 10".into()],
            fields:
                "standings.name,engine,points,score_low,score_high pairings.a,b,wins,draws,losses
                time_losses,illegal_moves,faults",
            canaries: &[OSTRICH, OSTRICH_75, LACHEX, SPECTOR, ONNO, GAMES],
            figures: round_robin,
        },
    ]
}

fn engine(entry: &Value) -> String {
    format!("`{}`", text(&entry["engine"]))
}

fn solved(outputs: &[Value]) -> Figures {
    let columns = outputs.iter().map(|output| format!(">{}", engine(output)));
    let heading = columns.collect::<Vec<_>>().join("|");
    let row = outputs.iter().map(|output| output["solved"].to_string());
    vec![("table", table(&heading, [row.collect()]))]
}

fn ratings(outputs: &[Value]) -> Figures {
    let rows = RATED.iter().zip(outputs).map(|(rated, output)| {
        let (engine, time, nodes, elo, _) = *rated;
        let ends = ["low", "high"].map(|end| output["elo"][end].as_i64());
        let ends = ends.map(|end| end.map_or("unbounded".into(), |end| (elo + end).to_string()));
        vec![
            format!("`{engine}`"),
            time.to_owned(),
            whole(nodes.into()),
            elo.to_string(),
            score(output),
            ends.join(" to "),
        ]
    });
    let heading = "Engine|>Time|>Nodes|>`UCI_Elo`|>Result|>Rating, at 95%";
    vec![("table", table(heading, rows))]
}

fn round_robin(outputs: &[Value]) -> Figures {
    let (standings, pairings) = (list(&outputs[0]["standings"]), &outputs[0]["pairings"]);
    let rows = standings.iter().map(|player| {
        let mut row = vec![engine(player)];
        row.extend(
            standings
                .iter()
                .map(|other| points(pairings, player, other)),
        );
        let ends = ["score_low", "score_high"].map(|end| percent(number(&player[end])));
        row.extend([number(&player["points"]).to_string(), ends.join(" to ")]);
        row
    });
    let opponents = standings.iter().map(|other| format!("|>{}", engine(other)));
    let opponents: String = opponents.collect();
    let heading = format!("Engine{opponents}|>Points|>Score, at 95%");
    let forfeits = ["time_losses", "illegal_moves", "faults"].map(|key| number(&outputs[0][key]));
    vec![
        ("table", table(&heading, rows)),
        ("forfeits", whole(forfeits.iter().sum())),
    ]
}

/// What one player scored against another, which is blank against itself.
fn points(pairings: &Value, player: &Value, opponent: &Value) -> String {
    let points = list(pairings).iter().find_map(|pairing| {
        let wins = match (&pairing["a"], &pairing["b"]) {
            sides if sides == (&player["name"], &opponent["name"]) => "wins",
            sides if sides == (&opponent["name"], &player["name"]) => "losses",
            _ => return None,
        };
        Some(number(&pairing[wins]) + number(&pairing["draws"]) / 2.0)
    });
    points.map(|points| points.to_string()).unwrap_or_default()
}
