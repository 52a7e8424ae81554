//! Searches within a game.

use std::collections::BTreeSet;

use ironmate_protocol::nova::DRAW;

use super::support::*;
use crate::ostrich81;

#[test]
fn a_won_position_is_not_repeated_and_a_lost_one_is() {
    let fen = "7k/7p/8/8/8/8/8/K1N1N1N1 w - - 0 40";
    for engine in BOTH {
        let first = best(engine, fen, "GO DEPTH 2").played;
        let back = format!("{}{}", &first[2..], &first[..2]);
        let round = moves(&format!("{first} h8g8 {back} g8h8"));
        let second = best(engine, fen, &format!("{round}GO DEPTH 2"));
        assert!(second.played != first && second.score > 300, "{second:?}");

        let round = moves("c1d3 h8g8 d3c1");
        let loser = best(engine, fen, &format!("{round}GO DEPTH 2"));
        assert_eq!((loser.played.as_str(), loser.score), ("g8h8", DRAW));
    }
}

#[test]
fn a_game_may_be_very_long() {
    let game = moves("g1f3 g8f6 f3g1 f6g8").repeat(5000) + &moves("e2e4 e7e5 d1h5 b8c6 f1c4 g8f6");
    for engine in BOTH {
        assert_eq!(
            best(engine, START, &format!("{game}GO DEPTH 2")).played,
            "h5f7"
        );
    }
}

#[test]
fn book_moves_follow_the_seed() {
    let opening =
        |seed| answers(ostrich81::main, &format!("SET SEED {seed}\nGO DEPTH 1\n")).remove(0);
    assert!(opening(1).from_book && opening(1).nodes == 0);
    assert_eq!(opening(1), opening(1));
    let first_moves: BTreeSet<String> = (0..40).map(|seed| opening(seed).played).collect();
    assert!(
        first_moves.contains("e2e4") && first_moves.contains("d2d4"),
        "{first_moves:?}"
    );
}

#[test]
fn the_book_is_used_only_when_on_and_in_it() {
    for (requests, from_book) in [
        (moves("e2e4 c7c5"), true),
        (moves("e2e4 b7b5"), false),
        (moves("e2e4 b7b5") + "NEW\n", true),
        ("SET BOOK 0\n".into(), false),
        (pos(KIWIPETE), false),
    ] {
        let answer = answers(ostrich81::main, &format!("{requests}GO DEPTH 1\n")).remove(0);
        assert_eq!(answer.from_book, from_book, "{requests}");
    }
}

#[test]
fn a_forced_move_saves_the_tournament_clock() {
    let answer = best(
        ostrich81::main,
        "7k/8/8/8/8/8/8/K5R1 b - -",
        "GO CLOCK 720000 MOVES 40",
    );
    assert_eq!((answer.played.as_str(), answer.depth), ("h8h7", 1));
}
