//! Matches between engines.

use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;

use assert_cmd::Command;
use ironmate::chess::{Collection, Position};
use ironmate::files::read_collection;
use ironmate::pgn_file::{Existing, PgnFile};
use ironmate::tournament::{Contestant, Match, Openings, Tally};
use ironmate::{Batch, Config};
use serde_json::json;
use tempfile::tempdir;

use crate::support::{answering, config, impostor, ironmate, json};

const QUICK: &str = "match ostrich ostrich75 --machine native --tc 100nodes";

fn writing(arguments: &str, path: &Path) -> Command {
    let mut command = ironmate(arguments);
    command.arg("--pgn").arg(path);
    command
}

fn refusal(command: &mut Command) -> String {
    String::from_utf8(command.assert().code(2).get_output().stderr.clone()).unwrap()
}

#[test]
fn a_match_follows_from_its_seed_whatever_the_jobs() {
    let folder = tempdir().unwrap();
    let play = |flags: &str| {
        let sides = "ostrich,cpus=2,machine=nova800 lachex,set.banks=16,tc=4/20ms+4ms,hash=12";
        let arguments =
            format!("match {sides} --tc 5s+0.2s --games 4 --plies 4 --max-moves 12 {flags}");
        let path = folder.path().join(flags);
        let mut document = json(&mut writing(&arguments, &path));
        document["host"] = json!(null);
        (document, fs::read_to_string(path).unwrap())
    };
    let (document, text) = play("--seed 5 --jobs 1");
    assert_eq!(play("--seed 5 --jobs 4"), (document.clone(), text.clone()));
    assert_ne!(play("--seed 6").0["games"], document["games"]);
    assert_eq!(document["b"]["set"], json!({ "banks": "16" }));
    assert_eq!(document["time_losses"], 0);
    assert!(
        text.lines()
            .all(|line| line.starts_with('[') || line.len() < 80)
    );

    let read = Collection::from_bytes("match.pgn", text.as_bytes()).unwrap();
    let games = read.games();
    let openings: Vec<_> = games.iter().map(|game| &game.moves()[..4]).collect();
    assert!(openings[0] == openings[1] && openings[1] != openings[2] && openings[2] == openings[3]);
    assert_eq!(games[0].tag("White"), games[1].tag("Black"));
    assert_eq!(games[1].tag("WhiteTimeControl"), Some("4/0.02+0.004"));
    let engine = games[2].tag("WhiteEngine");
    assert_eq!(engine, Some("ostrich,machine=nova800,cpus=2,seed=7"));
}

#[test]
fn games_are_played_out_from_a_file_and_scored_for_the_first_side() {
    let folder = tempdir().unwrap();
    let (openings, path) = (folder.path().join("in.epd"), folder.path().join("out.pgn"));
    fs::write(
        &openings,
        "r5k1/8/8/8/8/8/5PPP/6K1 b - -\n7k/8/8/8/8/8/1r6/K7 w - -",
    )
    .unwrap();
    let mut command = ironmate("match");
    command.args([
        "ostrich,name=A \"\\\n] {x",
        "lachex",
        "--tc",
        "2ply",
        "--games",
        "3",
    ]);
    let document = json(
        command
            .arg("--openings")
            .arg(&openings)
            .arg("--pgn")
            .arg(&path),
    );
    let score = ["wins", "draws", "losses"].map(|field| document[field].clone());
    assert_eq!(score, [1, 1, 1]);
    assert_eq!(document["games"][2]["termination"], "insufficient material");

    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains("1... Ra1# {[%eval #-1,"), "{text}");
    let read = read_collection(&path).unwrap();
    assert_eq!(read.games()[0].tag("White"), Some("A \"\\ ] {x"));
    let start = Position::from_fen("7k/8/8/8/8/8/1r6/K7 w - -").unwrap();
    assert_eq!(read.games()[2].last_position().origin(), start);
}

#[test]
fn a_file_is_kept_unless_the_user_says_otherwise() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    fs::write(&path, "1. e4 *").unwrap();
    let games = || read_collection(&path).unwrap().games().len();
    assert!(refusal(&mut writing(QUICK, &path)).contains("--overwrite"));
    refusal(&mut writing(
        &format!("{QUICK} --overwrite --option NONE=1"),
        &path,
    ));
    refusal(
        writing(&format!("{QUICK} --overwrite"), &path)
            .arg("--openings")
            .arg(&path),
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), "1. e4 *");
    writing(&format!("{QUICK} --append --jobs 2"), &path)
        .assert()
        .success();
    assert_eq!(games(), 3);
    writing(&format!("{QUICK} --overwrite --jobs 1"), &path)
        .assert()
        .success();
    assert_eq!(games(), 2);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn what_cannot_be_played_is_refused_at_once() {
    for (arguments, cause) in [
        ("ostrich lachex,machine=native", "no simulated time"),
        ("ostrich,cpus=9 lachex", "1 to 8"),
        ("ostrich,colour=1 lachex", "no option `COLOUR`"),
        ("ostrich,fast lachex", "NAME=VALUE"),
        ("ostrich lachex --tc 40/", "not a time control"),
        (
            "ostrich lachex --openings inputs/fen/checkmated.fen",
            "already over",
        ),
    ] {
        let message = refusal(&mut ironmate(&format!("match {arguments}")));
        assert!(message.contains(cause), "{message}");
    }
}

/// Two games against Ostrich, checking that each is on disk by the time that it is announced.
fn two_games(first: Config, control: &str) -> Tally {
    let folder = tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    let sides = [
        Contestant::new(first, control.parse().unwrap()),
        Contestant::new(config("ostrich"), "1ply".parse().unwrap()),
    ];
    let contest = Match::new(sides, 2, Openings::from_book(0, 0)).unwrap();
    let file = Box::new(PgnFile::open(&path, Existing::Refuse).unwrap());
    let on_disk = || read_collection(&path).unwrap().games().len();
    let batch = Batch::new(NonZeroUsize::MIN);
    (contest.play(batch, Some(file), |game| assert_eq!(on_disk(), game.round))).unwrap()
}

#[test]
fn an_engine_that_goes_wrong_forfeits_and_the_match_goes_on() {
    let illegal = r#"print("BEST E2E5 DEPTH 1 SCORE 0 NODES 1 LEAVES 1 GENERATED 1\n");"#;
    for (first, control, expected) in [
        (config("ostrich75"), "1ms", [2, 0, 0]),
        (impostor("ostrich", &answering(illegal)), "1m", [0, 2, 0]),
        (impostor("lachex", &answering("return;")), "1m", [0, 0, 2]),
    ] {
        let tally = two_games(first, control);
        assert_eq!(tally.losses, 2);
        assert_eq!(
            [tally.time_losses, tally.illegal_moves, tally.faults],
            expected
        );
    }
}

#[test]
fn the_book_has_openings_enough_for_a_long_match() {
    assert_eq!(Openings::from_book(8, 1).distinct(100), 100);
}
