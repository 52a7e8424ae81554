//! `replay`

use serde_json::{Value, json};

use crate::support::{ironmate, json, stdout};

fn column(document: &Value, name: &str) -> Value {
    let rows = document["results"].as_array().unwrap();
    rows.iter().map(|row| row[name].clone()).collect()
}

#[test]
fn the_period_games_are_built_in_with_the_wins_that_were_missed() {
    let kaissa = json(&mut ironmate(
        "replay ostrich75 --game Kaissa --moves 35,38-39 --depth 1",
    ));
    assert_eq!(column(&kaissa, "played"), json!(["e1d1", "f7g6", "g6f5"]));
    assert_eq!(column(&kaissa, "missed_win"), json!(["h3h6", null, "e6f5"]));
    let cologne = json(&mut ironmate("replay lachex --moves 1 --depth 1"));
    assert_eq!(column(&cologne, "game"), json!([3]));
    assert_eq!(column(&cologne, "move"), json!(["1..."]));
    assert_eq!(
        stdout(&mut ironmate("replay lachex --list"))
            .lines()
            .count(),
        5
    );
    for wrong in [
        "--game 9x",
        "--moves 200",
        "--moves 9-1",
        "inputs/epd/clean.epd",
    ] {
        ironmate(&format!("replay ostrich {wrong}"))
            .assert()
            .code(2);
    }
}

#[test]
fn agreement_is_counted_with_and_without_forced_moves() {
    // Black's one move is forced, and White's second is the only mate.
    let game = "[FEN \"k7/8/2K5/8/8/8/8/7R w - - 0 1\"]\n\n1. Kb6 Kb8 2. Rh7 *";
    let document = json(ironmate("replay lachex - --moves 2 --depth 2").write_stdin(game));
    assert_eq!(column(&document, "best"), json!(["h1h8"]));
    assert_eq!(document["agreed"], 0);
    let text = stdout(ironmate("replay lachex - --side black --depth 2").write_stdin(game));
    assert!(
        text.ends_with("1 of 1 (100%); leaving out book and forced moves, 0 of 0\n"),
        "{text}"
    );
}

const COLOGNE: &str = "--game cologne --side white --moves 1-16";

fn baseline_names(arguments: &str) -> Vec<Value> {
    let document = json(&mut ironmate(&format!(
        "replay {arguments} --game cologne --moves 20 --machine native --nodes 100"
    )));
    let baselines = document["baselines"].as_array().unwrap().iter();
    baselines.map(|it| it["engine"].clone()).collect()
}

#[test]
fn the_baselines_reconstruct_other_programs_unless_they_are_named() {
    assert_eq!(baseline_names("ostrich"), ["lachex", "spector", "onno"]);
    let named = baseline_names("ostrich --baselines ostrich75,onno,ostrich75");
    assert_eq!(named, ["ostrich75", "onno"]);
    assert!(baseline_names("ostrich --no-baselines").is_empty());
    for wrong in ["--baselines deepblue", "--baselines onno --no-baselines"] {
        let mut command = ironmate(&format!("replay ostrich {wrong}"));
        command.assert().code(2);
    }
}

#[test]
fn a_baseline_is_its_own_replay_of_the_moves_that_were_choices() {
    let conditions = format!("{COLOGNE} --machine native --nodes 500");
    let replay = |arguments: &str| ironmate(&format!("replay {arguments} {conditions}"));
    let document = json(&mut replay("ostrich --baselines spector"));
    let alone = json(&mut replay("spector --no-book --no-baselines"));
    let rows = |document: &Value| document["results"].as_array().unwrap().clone();
    let mut pairs = Vec::new();
    for (row, alone) in rows(&document).iter().zip(rows(&alone)) {
        if row["book"] == true || alone["choice"] == false {
            assert_eq!(row["spector_best"], Value::Null);
        } else {
            assert_eq!(row["spector_best"], alone["best"]);
            pairs.push([row["agrees"] == true, alone["agrees"] == true]);
        }
    }
    assert!((5..16).contains(&pairs.len()), "some moves are in the book");
    let count = |wanted| pairs.iter().filter(|&&pair| pair == wanted).count();
    let baseline = &document["baselines"][0];
    assert_eq!(document["choices"], pairs.len());
    assert_eq!(baseline["only_engine"], count([true, false]));
    assert_eq!(baseline["only_baseline"], count([false, true]));
    assert_eq!(baseline["agreed"], count([true; 2]) + count([false, true]));

    let csv = stdout(&mut replay("ostrich --baselines spector --csv"));
    let heading = csv.lines().next().unwrap();
    assert!(heading.contains(",spector_best,spector_agrees,"), "{csv}");
}

#[test]
fn a_timed_search_gives_the_baselines_its_nodes() {
    let arguments = "replay ostrich --game cologne --moves 20-21 --time 2s --baselines lachex";
    let document = json(&mut ironmate(arguments));
    let [own, baseline] = ["nodes", "lachex_nodes"].map(|name| column(&document, name));
    assert_eq!(own, baseline);
}

#[test]
fn an_engine_is_like_itself_in_its_own_game_and_no_better_than_itself() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.pgn");
    // Ostrich 75 keeps nothing between moves, so a fresh machine repeats them.
    let conditions = "--machine native --no-book";
    let game = format!("match ostrich75 ostrich75 {conditions} --tc 2ply --games 1 --pgn");
    stdout(ironmate(&game).arg(&path));
    let replay = |arguments: &str| {
        let mut command = ironmate(&format!("replay {arguments} {conditions} --moves 5-18"));
        command.arg(&path);
        command
    };
    let own = "ostrich75 --depth 2 --baselines spector";
    assert_eq!(json(&mut replay(own))["verdict"], "better");
    assert!(stdout(&mut replay(own)).ends_with("better than every baseline.\n"));
    let twin = stdout(&mut replay("ostrich --nodes 200 --baselines ostrich"));
    let sentence = "do not show that ostrich agrees with them any better than ostrich.\n";
    assert!(twin.ends_with(sentence), "{twin}");
}
