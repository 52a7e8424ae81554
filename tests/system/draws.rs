//! Draws, as the commands and the engines on their simulated machines see them.

use std::fs;

use ironmate::chess::Position;
use ironmate::{Engine, Limits};

use crate::support::{config, data, engines, ironmate, json, stdout};

#[test]
fn a_repetition_that_begins_with_a_double_step_beside_a_bishop_ends_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved.pgn");
    fs::copy(data("faults/chess/rep_from_start.pgn"), &saved).unwrap();
    let printed = stdout(ironmate("play ostrich --resume").arg(saved).write_stdin(""));
    assert!(printed.contains("repetition"), "{printed}");
}

#[test]
fn every_engine_sees_the_fifty_moves_run_out() {
    for engine in engines() {
        let arguments = format!("search {engine} --positions faults/chess/fifty.fen --depth 5");
        assert_eq!(
            json(&mut ironmate(&arguments))["results"][0]["score_cp"],
            0,
            "{engine}"
        );
    }
}

#[test]
fn the_helpers_of_a_parallel_search_know_the_game_and_its_clock() {
    // White is lost, but for one quiet move that repeats, or for any that is the fiftieth.
    let games = [
        ("1q1k2n1/8/8/8/3p4/8/2P5/K2R4 w - - 0 1", "c4 Nf6 Ka2 Ng8"),
        ("1q1k2n1/8/8/8/8/8/2P5/K7 w - - 0 1", "c4 Nf6 Ka2 Ng8"),
        ("7k/8/8/4K3/8/8/8/3r4 w - - 95 103", "Kf4 Kh7"),
    ];
    let parallel = Engine::all().iter().filter(|engine| engine.max_cpus() > 1);
    for engine in parallel.map(Engine::name) {
        for (fen, moves) in games {
            let mut position = Position::from_fen(fen).unwrap();
            for text in moves.split(' ') {
                position.play(position.parse_move(text).unwrap()).unwrap();
            }
            let mut session = config(engine)
                .with_cpus(4)
                .unwrap()
                .boot_at(&position)
                .unwrap();
            let result = session.search(&Limits::depth(3)).unwrap();
            assert_eq!(result.score.centipawns(), 0, "{engine}: {fen} {moves}");
        }
    }
}
