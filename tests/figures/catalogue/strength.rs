//! The games, replays and test positions of strength.md.

use std::path::Path;

use serde_json::Value;

use super::{LACHEX, ONNO, OSTRICH, OSTRICH_75, SPECTOR};
use crate::format::{find, list, number, percent, score, table, text, whole};
use crate::measurement::{Canary, Figures, Kind, Measurement};
use crate::{RESULTS, ROOT, shell};

const ENGINES: [&str; 5] = ["lachex", "spector", "onno", "ostrich", "ostrich75"];

/// These games and replays are native and take long, so their canaries are native too. They show a
/// change to an engine's tree, and none to the compiler or a simulator.
macro_rules! tree {
    ($engine:literal) => {
        Canary::Run(
            concat!(
                "ironmate search ",
                $engine,
                " --machine native --depth 5 --no-book --held-out=6"
            ),
            "results.best,score_cp,nodes",
        )
    };
}

/// Shows a change to the openings, the books, a search cut short or the rules that end a game.
const GAMES: Canary = Canary::Run(
    "ironmate tournament --machine native --tc 500nodes --games 1 --adjudicate",
    "games.result,plies",
);

/// Shows a change to the moves that count, the baselines or the intervals.
const REPLAY: Canary = Canary::Run(
    "ironmate replay ostrich --game cologne --machine native --nodes 500",
    LIKENESS_FIELDS,
);

const LIKENESS_CANARIES: &[Canary] = &[
    tree!("ostrich"),
    tree!("ostrich75"),
    tree!("lachex"),
    tree!("spector"),
    tree!("onno"),
    REPLAY,
];

const LIKENESS_FIELDS: &str =
    "engine,choices,agreement,verdict limits.nodes baselines.engine,agreement,lead";

const ROUND_ROBIN_CONTROL: &str = "9s/move";

/// How far an engine's rate may move before the nodes of its games no longer stand for their time.
const MOST_DRIFT: f64 = 0.15;

/// A match against Stockfish.
struct Rating {
    name: &'static str,
    engine: &'static str,
    control: &'static str,
    /// Stockfish's `UCI_Elo`.
    level: u32,
    /// Where Stockfish is stopped: a ply past the depth at which that level picks its move.
    depth: u32,
    canaries: &'static [Canary],
}

const RATINGS: [Rating; 5] = [
    Rating {
        name: "rating-ostrich75",
        engine: "ostrich75",
        control: "3m/move",
        level: 1800,
        depth: 6,
        canaries: &[tree!("ostrich75")],
    },
    Rating {
        name: "rating-ostrich",
        engine: "ostrich",
        control: "3m/move",
        level: 1900,
        depth: 7,
        canaries: &[tree!("ostrich")],
    },
    Rating {
        name: "rating-spector",
        engine: "spector",
        control: "5s/move",
        level: 2050,
        depth: 9,
        canaries: &[tree!("spector")],
    },
    Rating {
        name: "rating-onno",
        engine: "onno",
        control: "5s/move",
        level: 2150,
        depth: 10,
        canaries: &[tree!("onno")],
    },
    Rating {
        name: "rating-lachex",
        engine: "lachex",
        control: "5s/move",
        level: 2050,
        depth: 9,
        canaries: &[tree!("lachex")],
    },
];

pub fn all() -> Vec<Measurement> {
    let solve =
        |engine| format!("ironmate search {engine} --time 10s --no-book --positions $BRATKO_KOPEC");
    let replay = |engine: &str, games: &str, nodes: u32| {
        format!("ironmate replay {engine}{games} --machine native --nodes {nodes}")
    };
    let others = [
        Measurement {
            name: "bratko-kopec",
            kind: Kind::Outside("BRATKO_KOPEC"),
            commands: ENGINES.map(solve).into(),
            fields: "engine,solved",
            canaries: &[OSTRICH, OSTRICH_75, LACHEX, SPECTOR, ONNO],
            figures: solved,
        },
        Measurement {
            name: "likeness",
            kind: Kind::Simulated,
            commands: vec![
                replay("ostrich", "", 50_000),
                replay("lachex", "", 150_000),
                replay("spector", "", 150_000),
            ],
            fields: LIKENESS_FIELDS,
            canaries: LIKENESS_CANARIES,
            figures: likeness,
        },
        Measurement {
            name: "likeness-more",
            kind: Kind::Outside("MORE_GAMES"),
            commands: vec![
                replay("ostrich", " $MORE_GAMES --game ostrich", 50_000),
                replay("lachex", " $MORE_GAMES --game lachex", 150_000),
            ],
            fields: LIKENESS_FIELDS,
            canaries: LIKENESS_CANARIES,
            figures: likeness,
        },
        Measurement {
            name: "round-robin",
            kind: Kind::Simulated,
            commands: vec![format!(
                "ironmate tournament --tc {ROUND_ROBIN_CONTROL} --as-nodes --adjudicate --games 20"
            )],
            fields: "standings.name,engine,points,score_low,score_high,stands_for
                pairings.a,b,wins,draws,losses time_losses,illegal_moves,faults",
            canaries: &[
                tree!("ostrich"),
                tree!("ostrich75"),
                tree!("lachex"),
                tree!("spector"),
                tree!("onno"),
                GAMES,
            ],
            figures: round_robin,
        },
    ];
    let ratings = RATINGS.iter().map(Rating::measurement);
    others.into_iter().chain(ratings).collect()
}

impl Rating {
    fn measurement(&self) -> Measurement {
        let Self {
            engine,
            control,
            level,
            depth,
            ..
        } = self;
        Measurement {
            name: self.name,
            kind: Kind::Outside("STOCKFISH"),
            commands: vec![format!(
                "ironmate match {engine} \
                 uci:$STOCKFISH,depth={depth},option.UCI_LimitStrength=true,option.UCI_Elo={level} \
                 --tc {control} --as-nodes --adjudicate --games 100"
            )],
            fields: "a.engine,stands_for wins,draws,losses,elo",
            canaries: self.canaries,
            figures: rating,
        }
    }
}

/// No canary sees a simulated rate, so this holds the stored nodes to the time that the page gives.
#[test]
fn the_nodes_of_the_games_still_stand_for_their_time() {
    let standings = list(&RESULTS.output("round-robin")["standings"]);
    let mut sides = Vec::from_iter(standings.iter().map(|side| ("round-robin", side)));
    sides.extend(RATINGS.map(|it| (it.name, &RESULTS.output(it.name)["a"])));
    let command = format!("ironmate bench {} --cpus 1 --json", ENGINES.join(" "));
    let bench: Value = serde_json::from_str(&shell::run(&command, Path::new(ROOT))).unwrap();
    for (name, side) in sides {
        let engine = text(&side["engine"]);
        let then = number(&side["stands_for"]["nps"]);
        let now = number(&find(&bench["runs"], "engine", &engine)["nps"]);
        assert!(
            (now / then - 1.0).abs() <= MOST_DRIFT,
            "{engine} made {then:.0} nodes a second and now makes {now:.0}; FIGURES={name} renews it"
        );
    }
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

/// A row for each reconstruction, and under it one for each of its baselines.
fn likeness(outputs: &[Value]) -> Figures {
    let ends = |estimate: &Value| ["share", "low", "high"].map(|key| number(&estimate[key]));
    let agreement = |entry: &Value| {
        let [share, low, high] = ends(&entry["agreement"]).map(percent);
        [engine(entry), format!("{share} ({low} to {high})")]
    };
    let rows = outputs.iter().flat_map(|output| {
        let moves = [&output["choices"], &output["limits"]["nodes"]].map(|it| whole(number(it)));
        let verdict = match text(&output["verdict"]).as_str() {
            "better" => "Better than every baseline",
            "worse" => "Worse than a baseline",
            _ => "Not shown to be better",
        };
        let [name, share] = agreement(output);
        let own = [&moves[..], &[format!("**{name}**"), share, verdict.into()]].concat();
        let baselines = list(&output["baselines"]).iter().map(|baseline| {
            let [lead, low, high] = ends(&baseline["lead"]).map(|it| (100.0 * it).round() as i32);
            let ([name, share], blank) = (agreement(baseline), String::new);
            let lead = format!("{lead:+} ({low:+} to {high:+})");
            vec![blank(), blank(), name, share, lead]
        });
        [own].into_iter().chain(baselines).collect::<Vec<_>>()
    });
    let heading = ">Choices|>Nodes|Engine|>Same move|The reconstruction's lead, in points";
    vec![("table", table(heading, rows))]
}

/// The simulated time of a side's move, in words.
fn time(side: &Value) -> String {
    text(&side["stands_for"]["time_control"]).replace("s/move", " s")
}

fn nodes(side: &Value) -> String {
    whole(number(&side["stands_for"]["nodes"]))
}

/// The cells of one row, since each engine is measured by itself.
fn rating(outputs: &[Value]) -> Figures {
    let (output, side) = (&outputs[0], &outputs[0]["a"]);
    let rating = RATINGS.iter().find(|it| side["engine"] == it.engine);
    let Rating { level, depth, .. } = *rating.expect("the engine is one of those rated");
    let [rating, low, high] = ["difference", "low", "high"].map(|key| {
        let difference = output["elo"][key].as_i64();
        difference.map_or("unbounded".into(), |it| (i64::from(level) + it).to_string())
    });
    let cells = [
        engine(side),
        time(side),
        nodes(side),
        level.to_string(),
        depth.to_string(),
        score(output),
        format!("{rating} ({low} to {high})"),
    ];
    vec![("row", cells.join(" | "))]
}

fn round_robin(outputs: &[Value]) -> Figures {
    let (standings, pairings) = (list(&outputs[0]["standings"]), &outputs[0]["pairings"]);
    let rows = standings.iter().map(|player| {
        let mut row = vec![engine(player), nodes(player)];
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
    let heading = format!("Engine|>Nodes{opponents}|>Points|>Score, at 95%");
    let forfeits = ["time_losses", "illegal_moves", "faults"].map(|key| number(&outputs[0][key]));
    vec![
        ("table", table(&heading, rows)),
        ("time", time(&standings[0])),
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
