//! Round robins.

use std::fs;

use ironmate::Engine;
use ironmate::chess::Collection;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{ironmate, json, stdout};

const SIDES: [&str; 3] = [
    "ostrich75,tc=20nodes",
    "lachex,tc=3ply",
    "ostrich,tc=2ply,name=Bird",
];
const CONDITIONS: &str = "--machine native --games 4 --seed 3 --max-moves 60";

fn three_sides() -> String {
    format!("tournament {} {CONDITIONS}", SIDES.join(" "))
}

fn list<'a>(document: &'a Value, field: &str) -> &'a [Value] {
    document[field].as_array().unwrap()
}

#[test]
fn every_engine_meets_every_other_with_both_colours_whatever_the_jobs() {
    let folder = tempdir().unwrap();
    let play = |jobs: &str| {
        let path = folder.path().join(jobs);
        let mut command = ironmate("tournament --tc 5ms/move --cpus 2 --no-book --max-moves 6");
        let mut document = json(command.args(["--jobs", jobs, "--pgn"]).arg(&path));
        document["host"] = json!(null);
        (document, fs::read_to_string(path).unwrap())
    };
    let (document, text) = play("1");
    assert_eq!(play("3"), (document.clone(), text.clone()));

    let read = Collection::from_bytes("all.pgn", text.as_bytes()).unwrap();
    let engine = |tag: Option<&str>| tag.unwrap().split(',').next().unwrap().to_owned();
    let mut met: Vec<_> = (read.games().iter())
        .map(|game| ["WhiteEngine", "BlackEngine"].map(|tag| engine(game.tag(tag))))
        .collect();
    let names = || Engine::all().iter().map(Engine::name);
    let pairs = names().flat_map(|white| names().map(move |black| [white, black]));
    let mut expected: Vec<_> = pairs.filter(|[white, black]| white != black).collect();
    met.sort();
    expected.sort_unstable();
    assert_eq!(met, expected);
    for side in list(&document, "standings") {
        let engine = Engine::named(side["engine"].as_str().unwrap()).unwrap();
        assert_eq!(side["cpus"], engine.max_cpus().min(2));
    }
}

#[test]
fn each_pairing_is_its_match_and_the_standings_are_the_games_added_up() {
    let document = json(&mut ironmate(&three_sides()));
    let pairs = [[0, 1], [0, 2], [1, 2]].map(|pair| pair.map(|place| SIDES[place]));
    assert_eq!(list(&document, "pairings").len(), pairs.len());
    for (pairing, [a, b]) in list(&document, "pairings").iter().zip(pairs) {
        let alone = json(&mut ironmate(&format!("match {a} {b} {CONDITIONS}")));
        for field in ["wins", "draws", "losses", "score", "elo"] {
            assert_eq!(pairing[field], alone[field], "{field} of {a} {b}");
        }
    }

    let standings = list(&document, "standings");
    for side in standings {
        let points = |game: &Value| match game["result"].as_str().unwrap() {
            _ if game["white"] != side["name"] && game["black"] != side["name"] => 0.0,
            "1-0" => f64::from(game["white"] == side["name"]),
            "0-1" => f64::from(game["black"] == side["name"]),
            _ => 0.5,
        };
        let points: f64 = list(&document, "games").iter().map(points).sum();
        assert_eq!(side["points"], points);
        let [low, score, high] = ["score_low", "score", "score_high"].map(|f| side[f].as_f64());
        assert_eq!(score, Some(points / 8.0));
        assert!(Some(0.0) <= low && low <= score && score <= high && high <= Some(1.0));
        assert!(low < high);
    }
    let order: Vec<_> = standings.iter().map(|side| &side["engine"]).collect();
    assert_eq!(order, ["lachex", "ostrich", "ostrich75"]);

    let text = stdout(&mut ironmate(&three_sides()));
    let second: Vec<_> = text.lines().nth(2).unwrap().split_whitespace().collect();
    let conceded = |pairing: usize| 4.0 - document["pairings"][pairing]["points"].as_f64().unwrap();
    let [lachex, ostrich75] = [2, 1].map(|pairing| format!("{:.1}", conceded(pairing)));
    let expected = ["2", "Bird", "native", "2ply", &lachex, "-", &ostrich75];
    assert_eq!(second[..7], expected, "{text}");
}

#[test]
fn sides_of_one_name_are_told_apart_and_one_side_is_too_few() {
    let arguments = "tournament lachex ostrich lachex --machine native --tc 1ply --max-moves 5";
    let document = json(&mut ironmate(arguments));
    let twins = ["a", "b"].map(|side| document["pairings"][1][side].as_str().unwrap());
    assert!(twins[0].ends_with(" A") && twins[1].ends_with(" C"));
    ironmate("tournament lachex").assert().code(2);
    ironmate("tournament lachex deepblue").assert().code(2);
}

#[test]
fn a_generator_goes_to_the_engine_that_has_it() {
    let quick = "--machine native --tc 1ply --max-moves 5 --generator";
    let document = json(&mut ironmate(&format!(
        "tournament {quick} rays --detector magic"
    )));
    for side in list(&document, "standings") {
        let has_generator = side["options"].get("MOVEGEN").is_some();
        assert_eq!(has_generator, side["engine"] == "lachex");
    }
    ironmate(&format!("match spector onno {quick} rays"))
        .assert()
        .code(2);
}

#[test]
fn nodes_stand_for_the_time_at_the_rate_of_each_sides_machine() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    let sides = "ostrich ostrich,machine=nova1200,name=Slow ostrich75,tc=1ply";
    let event = format!("tournament {sides} --tc 2s/move --as-nodes --max-moves 30");
    let document = json(ironmate(&event).arg("--pgn").arg(&path));
    let side = |is_it: &dyn Fn(&Value) -> bool| {
        let mut standings = list(&document, "standings").iter();
        standings.find(|side| is_it(side)).unwrap()
    };
    let mut controls = Vec::new();
    for machine in ["supernova", "nova1200"] {
        let side = side(&|side| side["stands_for"]["machine"] == machine);
        let bench = format!("bench ostrich --cpus 1 --machine {machine}");
        let rate = json(&mut ironmate(&bench))["runs"][0]["nps"].as_f64();
        let nodes = side["stands_for"]["nodes"].as_f64().unwrap();
        assert!((nodes / (2.0 * rate.unwrap()) - 1.0).abs() < 0.05, "{side}");
        assert_eq!(side["machine"], "native");
        assert_eq!(side["time_control"], format!("{nodes}nodes"));
        controls.push(nodes);
    }
    assert!(controls[0] > controls[1]);
    let untimed = side(&|side| side["engine"] == "ostrich75");
    assert_eq!(untimed["stands_for"], Value::Null);
    let pgn = fs::read_to_string(path).unwrap();
    assert!(pgn.contains("[BlackStandsFor \"2s/move on nova1200\"]"));

    let [fast, slow] = [controls[0], controls[1]];
    let by_hand = json(&mut ironmate(&format!(
        "tournament ostrich,tc={fast}nodes ostrich,tc={slow}nodes,name=Slow ostrich75,tc=1ply \
         --machine native --max-moves 30"
    )));
    assert_eq!(document["games"][0], by_hand["games"][0]);
}

#[test]
fn nodes_stand_only_for_a_time_a_move_on_one_processor() {
    for wrong in ["--tc 40/2h", "--tc 1s/move --cpus 2"] {
        let mut command = ironmate(&format!("match ostrich lachex --as-nodes {wrong}"));
        let errors = command.assert().code(2).get_output().stderr.clone();
        assert!(String::from_utf8(errors).unwrap().contains("cannot stand"));
    }
}

#[test]
fn a_game_that_both_sides_score_as_won_is_adjudicated_only_on_request() {
    let play = |flag: &str| {
        let event = "match lachex spector --machine native --tc 2ply --games 1 --max-moves 5";
        let mut command = ironmate(&format!("{event} --openings - {flag}"));
        // White is a queen and a rook ahead, and far from a mate.
        json(command.write_stdin("1nb1kbn1/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBN1 w - - 0 1"))
    };
    let game = &play("--adjudicate")["games"][0];
    assert_eq!(game["termination"], "adjudication");
    assert_eq!(
        (&game["result"], &game["plies"]),
        (&json!("1-0"), &json!(6))
    );
    assert_eq!(play("")["games"][0]["termination"], "the move limit");
}
