//! python-chess drives the engines through UCI, and reads the games of a match and of an export.

use std::{env, fs};

use assert_cmd::Command;
use ironmate::Engine;

const IRONMATE: &str = env!("CARGO_BIN_EXE_ironmate");

fn python(script: &str) -> Command {
    let mut command = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()));
    command.args(["-c", script]);
    command
}

#[test]
fn python_chess_plays_whole_games_through_uci() {
    for engine in Engine::all() {
        python(include_str!("uci_game.py"))
            .args([IRONMATE, engine.name(), &engine.max_cpus().to_string()])
            .assert()
            .success()
            .stdout("finished\n")
            .stderr("");
    }
}

#[test]
fn python_chess_analyses_ponders_and_sets_options() {
    for engine in Engine::all() {
        python(include_str!("uci_analysis.py"))
            .args([IRONMATE, engine.name()])
            .assert()
            .success()
            .stdout("finished\n")
            .stderr("");
    }
}

#[test]
fn python_chess_agrees_with_a_matchs_results_and_clocks() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.pgn");
    Command::new(IRONMATE)
        .args("match ostrich ostrich75 --games 12 --tc 20/10s+0.1s --pgn".split(' '))
        .arg(&path)
        .assert()
        .success();
    python(include_str!("read_match.py"))
        .write_stdin(fs::read(path).unwrap())
        .assert()
        .success()
        .stdout("12\n");
}

#[test]
fn python_chess_finds_the_same_positions_in_an_export_of_odd_games() {
    python(include_str!("exports.py"))
        .arg(IRONMATE)
        .assert()
        .success()
        .stdout("120\n");
}
