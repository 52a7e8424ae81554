//! Each of Ostrich 81's strategies for the moves after its book.

use super::support::*;
use crate::{ostrich75, ostrich81};

const ITALIAN: &str = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5";
const QUEENS_PAWN: &str = "d2d4 d7d5";
const FRENCH: &str = "e2e4 e7e6 d2d4 d7d5 e4e5";
const KINGS_INDIAN: &str = "d2d4 g8f6 c2c4 g7g6 b1c3 f8g7 e2e4 d7d6 g1f3 e8g8 f1e2 e7e5 d4d5 f6e8";

/// What the plan makes of a move after an opening, for the side that plays it.
fn advice(opening: &str, played: &str) -> i16 {
    -terms_of(ostrich81::main, &moves(&format!("{opening} {played}")))["STRATEGY"]
}

#[test]
fn pieces_are_developed_before_one_moves_again() {
    assert!(advice(ITALIAN, "b1c3") > 0);
    assert!(advice(ITALIAN, "f3g5") < 0);
    assert_eq!(advice("e2e4 g8f6 e4e5", "f6d5"), 0, "it was attacked");
}

#[test]
fn the_king_castles() {
    assert!(advice(ITALIAN, "e1g1") > advice(ITALIAN, "b1c3"));
}

#[test]
fn the_kings_pawns_stay_at_home() {
    assert!(advice(ITALIAN, "g2g3") < 0);
    assert_eq!(advice(ITALIAN, "b2b3"), 0);
    assert_eq!(advice(ITALIAN, "h2h3"), 0);
    assert_eq!(advice(QUEENS_PAWN, "g2g3"), 0, "a fianchetto");
    let long = "d2d4 d7d5 b1c3 g8f6 c1f4 e7e6 d1d2 f8e7 e1c1 e8g8";
    assert!(advice(long, "b2b3") < 0);
    assert_eq!(advice(long, "f2f3"), 0);
}

#[test]
fn the_centre_decides_the_pawn_break() {
    let castled = format!("{KINGS_INDIAN} e1g1");
    for (opening, lever, other) in [
        (ITALIAN, "d2d4", "c2c3"),
        (QUEENS_PAWN, "c2c4", "e2e4"),
        (FRENCH, "c7c5", "f7f6"),
        (&format!("{FRENCH} c7c5 c2c3 c5c4 g1f3"), "f7f6", "f7f5"),
        (&format!("{FRENCH} c7c5 f2f4 b8c6"), "f4f5", "c2c4"),
        (KINGS_INDIAN, "c4c5", "h2h4"),
        (&castled, "f7f5", "c7c6"),
        ("d2d4 c7c5 d4d5 d7d6 c2c4", "e7e6", "f7f5"),
    ] {
        assert!(advice(opening, lever) > 0, "{opening} {lever}");
        assert!(advice(opening, other) <= 0, "{opening} {other}");
    }
    assert_eq!(advice("e2e4 c7c5", "d2d4"), 0, "nothing is fixed");
}

#[test]
fn rooks_take_open_files_and_the_file_of_the_break() {
    let exchange = "e2e4 e7e6 d2d4 d7d5 e4d5 e6d5 g1f3 g8f6 f1d3 f8d6 e1g1 e8g8";
    let scotch = "e2e4 e7e5 g1f3 b8c6 d2d4 e5d4 f3d4 g8f6 b1c3 f8e7 f1e2 e8g8 e1g1 d7d6 d1d2 a7a6";
    let london = "d2d4 d7d5 c1f4 g8f6 e2e3 e7e6 g1f3 f8e7 f1d3 e8g8 e1g1 b7b6 b1d2 c8b7";
    assert!(advice(exchange, "f1e1") > advice(scotch, "f1d1"));
    assert!(advice(scotch, "f1d1") > 0);
    assert!(advice(london, "a1c1") > 0);
    assert_eq!(advice(london, "a1b1"), 0);
}

#[test]
fn the_c_pawn_is_not_blocked_in_a_queens_pawn_game() {
    assert!(advice(QUEENS_PAWN, "b1c3") < 0);
    assert!(advice("d2d4 d7d5 g1f3", "b8c6") < 0);
    assert!(advice("d2d4 d7d5 c2c4 e7e6", "b1c3") > 0);
    assert!(advice("e2e4 e7e6 d2d4 d7d5", "b1c3") > 0);
}

#[test]
fn the_flanks_are_not_raided_early() {
    assert!(advice("d2d4 c7c5 c1f4 d8b6 e2e3", "b6b2") < 0);
    assert!(advice(ITALIAN, "a2a4") < 0);
    assert_eq!(advice(ITALIAN, "a2a3"), 0);
}

#[test]
fn a_piece_en_prise_is_taken_before_the_plan_goes_on() {
    assert!(advice("e2e4 d7d5 e4d5", "d8d5") > advice("e2e4 d7d5 e4d5", "g8f6"));
    assert_eq!(advice("d2d4 d7d5 c2c4 e7e6", "c4d5"), 0, "an exchange");
}

#[test]
fn the_plan_changes_the_move() {
    let played = |option| {
        let game = moves("d2d4 d7d5 g1f3 g8f6");
        let requests = format!("SET BOOK 0\nSET STRATEGY {option}\n{game}GO DEPTH 4\n");
        answers(ostrich81::main, &requests).remove(0).played
    };
    assert_eq!(played(0), "b1c3");
    assert_ne!(played(1), "b1c3");
}

#[test]
fn only_ostrich81_plans_and_only_for_a_dozen_moves_after_the_book() {
    let plans =
        |engine: Engine, requests: &str| terms_of(engine, requests).contains_key("STRATEGY");
    // The book ends with 1. e4.
    let dozen =
        moves("e2e4 b7b5") + &moves("g1f3 g8f6 f3g1 f6g8").repeat(5) + &moves("g1f3 g8f6 f3g1");
    assert!(plans(ostrich81::main, &dozen));
    assert!(!plans(ostrich81::main, &(dozen + &moves("f6g8"))));
    assert!(!plans(ostrich75::main, &moves(ITALIAN)));
    let ending = pos("4k3/4p3/8/8/8/8/4P3/R3K3 w - - 0 1") + &moves("a1d1");
    assert!(!plans(ostrich81::main, &ending));
}
