//! The rules that end a game, against python-chess.

use std::collections::BTreeMap;
use std::env;

use assert_cmd::Command;
use ironmate::chess::Position;
use serde::Deserialize;

#[derive(Deserialize)]
struct Game {
    fen: String,
    turns: Vec<Turn>,
}

#[derive(Deserialize)]
struct Turn {
    r#move: String,
    fen: String,
    ending: Option<String>,
}

#[test]
fn python_chess_ends_random_games_at_the_same_moves_and_by_the_same_rules() {
    let played = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()))
        .args(["-c", include_str!("drawish_games.py"), "600"])
        .assert()
        .success();
    let mut endings = BTreeMap::<String, usize>::new();
    for game in serde_json::Deserializer::from_slice(&played.get_output().stdout).into_iter() {
        let Game { fen, turns } = game.unwrap();
        let mut position = Position::from_fen(&fen).unwrap();
        for turn in turns {
            position
                .play(position.parse_move(&turn.r#move).unwrap())
                .unwrap();
            let ending = position.ending().map(|ending| ending.to_string());
            let moves = position.history();
            assert_eq!(
                (position.fen(), &ending),
                (turn.fen, &turn.ending),
                "{fen} {moves:?}"
            );
            if let Some(rule) = ending {
                *endings.entry(rule).or_default() += 1;
            }
        }
    }
    assert_eq!(endings.len(), 5, "{endings:?}");
}
