use ironmate_protocol::cray::MATE;
use ironmate_testing::{START, field, lines, position};

use crate::search::tree::Turn;
use crate::tests::{ask, play, searcher_at};

/// The plies that the last move of a line is extended by.
fn extension(fen: &str, line: &str, turn: Turn) -> i32 {
    let mut searcher = searcher_at(fen);
    searcher.set_furthest_horizon(8);
    let made = play(&mut searcher, line);
    searcher.depth_after(made, turn, 3) - 2
}

#[test]
fn each_kind_of_move_gets_its_plies() {
    let battery = "4k3/8/8/8/4N3/8/8/K3R3 w - -";
    let pawns = "7k/8/P7/1P6/8/2p5/8/7K w - -";
    for (what, fen, line, plies) in [
        ("quiet move", START, "E2E4", 0),
        ("check", "4k3/8/8/8/8/8/8/K6R w - -", "H1E1", 1),
        ("check by castling", "5k2/8/8/8/8/8/8/4K2R w K -", "E1G1", 1),
        ("discovered check", battery, "E4C3", 2),
        ("double check", battery, "E4F6", 2),
        ("white pawn to the seventh", pawns, "A6A7", 1),
        ("black pawn to the seventh", pawns, "H1G1 C3C2", 1),
        ("pawn to the sixth", pawns, "B5B6", 0),
        (
            "rook to the seventh",
            "4k3/8/8/8/8/8/8/K6R w - -",
            "H1H7",
            0,
        ),
        ("capture", START, "E2E4 D7D5 E4D5", 0),
        ("recapture", START, "E2E4 D7D5 E4D5 D8D5", 1),
        (
            "knight for bishop",
            START,
            "E2E4 B8C6 F1B5 A7A6 B5C6 D7C6",
            1,
        ),
        (
            "capture elsewhere",
            START,
            "E2E4 D7D5 D2D4 E7E5 E4D5 E5D4",
            0,
        ),
        ("queen for pawn", START, "E2E4 E7E5 D1H5 A7A6 H5H7 H8H7", 0),
    ] {
        assert_eq!(extension(fen, line, Turn::Later), plies, "{what}");
    }
}

#[test]
fn a_single_reply_gets_one_ply() {
    let line_length = |fen| {
        let printed = ask(&format!("{}GO DEPTH 1\n", position(fen)));
        lines(&printed, "ITER")[0]
            .split_once(" PV ")
            .unwrap()
            .1
            .split(' ')
            .count()
    };
    assert_eq!(line_length("R5k1/5pp1/7p/8/8/8/8/4K3 b - -"), 2);
    assert_eq!(line_length("R5k1/6p1/7p/8/8/8/8/4K3 b - -"), 1);
}

#[test]
fn extensions_find_a_mate_beyond_the_depth() {
    let smothered = position("r6k/6pp/8/6N1/2Q5/8/8/6K1 w - -");
    let score = |options| {
        let printed = ask(&format!("{options}{smothered}GO DEPTH 4\n"));
        field(lines(&printed, "BEST")[0], "SCORE") as i32
    };
    assert_eq!(score(""), MATE - 7);
    assert!(score("SET EXTEND 0\n") < MATE - 500);
}

#[test]
fn no_line_is_extended_by_more_than_the_depth() {
    let mut searcher = searcher_at("4k3/8/8/8/4N3/8/8/K3R3 w - -");
    searcher.set_furthest_horizon(1);
    let made = play(&mut searcher, "E4F6");
    assert_eq!(searcher.depth_after(made, Turn::First, 1), 1);
}
