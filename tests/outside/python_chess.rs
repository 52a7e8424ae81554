//! python-chess judges games that the engines play on the simulators.

use std::env;

use assert_cmd::Command;
use ironmate::chess::Position;
use ironmate::{Config, Engine, Limits};
use serde_json::{Value, json};

const MAX_PLIES: usize = 60;
const STARTS: [&str; 3] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/1P2p1p1/2n5/3pP2P/1p6/2N2N2/P1P3p1/R3K2R w KQkq d6 0 20",
    "8/8/8/4k3/8/8/1Q6/R3K3 b - - 0 50",
];

fn self_play(engine: &Engine, fen: &str) -> Vec<Value> {
    let start = Position::from_fen(fen).unwrap();
    let mut session = Config::new(engine).boot_at(&start).unwrap();
    let mut turns = Vec::new();
    while turns.len() < MAX_PLIES {
        let result = session.search(&Limits::depth(2)).unwrap();
        turns.push(json!({
            "fen": session.position().fen(),
            "legal": session.legal_moves().unwrap(),
            "best": result.best,
            "mate": result.score.mate(),
        }));
        let Some(best) = result.best else { break };
        session.play(best).unwrap();
    }
    turns
}

#[test]
fn python_chess_agrees_with_every_move_list_move_and_mate() {
    let (mut games, mut turn_count) = (String::new(), 0);
    for engine in Engine::all() {
        for fen in STARTS {
            let turns = self_play(engine, fen);
            turn_count += turns.len();
            games += &format!(
                "{}\n",
                json!({ "engine": engine.name(), "fen": fen, "turns": turns })
            );
        }
    }
    Command::new(env::var_os("PYTHON").unwrap_or("python3".into()))
        .args(["-c", include_str!("judge.py")])
        .write_stdin(games)
        .assert()
        .success()
        .stdout(format!("{turn_count}\n"));
}
