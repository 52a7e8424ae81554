//! The static score, as `EVAL` shows it.

use std::collections::BTreeMap;

use ironmate_protocol::cray::MATE_BOUND;
use ironmate_testing::{games, lines, position, reversed, seeded};
use proptest::prelude::*;

use super::ask;

/// Each term, and `TOTAL`.
fn terms(options: &str, fen: &str) -> BTreeMap<String, i32> {
    let printed = ask(&format!("{options}{}EVAL\n", position(fen)));
    let total = format!("TOTAL {}", lines(&printed, "TOTAL")[0]);
    (lines(&printed, "TERM").into_iter().chain([&total[..]]))
        .map(|line| line.split_once(' ').unwrap())
        .map(|(name, score)| (name.to_owned(), score.parse().unwrap()))
        .collect()
}

fn term(name: &str, pieces: &str) -> i32 {
    terms("", &format!("{pieces} w - -"))[name]
}

/// A term, a position, and one much like it that the term finds worse for White.
#[rustfmt::skip]
const PAIRS: [[&str; 3]; 34] = [
    ["MATERIAL", "4k3/p7/8/8/8/8/PP6/4K3", "4k3/p7/8/8/8/8/P7/4K3"],
    ["KING-TROPISM", "6k1/5ppp/8/7Q/8/8/8/RR4K1", "6k1/5ppp/8/8/8/8/Q7/RR4K1"],
    ["KING-TROPISM", "6k1/5ppp/8/6N1/8/8/Q7/RR4K1", "6k1/5ppp/8/8/8/8/QN6/RR4K1"],
    ["KING-TROPISM", "6k1/5ppp/8/7R/8/8/Q7/R5K1", "6k1/5ppp/8/8/8/8/Q7/RR4K1"],
    ["KING-TROPISM", "6k1/5ppp/8/7B/8/8/Q7/RR4K1", "6k1/5ppp/8/8/8/8/QB6/RR4K1"],
    ["PAWN-SHIELD", "qrr3k1/8/8/8/8/8/5PPP/6K1", "qrr3k1/8/8/8/8/6P1/5P1P/6K1"],
    ["PAWN-SHIELD", "qrr3k1/8/8/8/8/6P1/5P1P/6K1", "qrr3k1/8/8/8/6P1/8/5P1P/6K1"],
    ["MULTIPLE-ATTACKS", "6k1/5ppp/8/8/7Q/3B4/8/RR4K1", "6k1/5ppp/8/8/7Q/4B3/8/RR4K1"],
    ["MULTIPLE-ATTACKS", "6k1/5ppp/8/6N1/7Q/3B4/8/RR4K1", "6k1/5ppp/8/N7/7Q/3B4/8/RR4K1"],
    ["MULTIPLE-ATTACKS", "4n1k1/5ppp/8/8/7Q/3B4/8/RR4K1", "5nk1/5ppp/8/8/7Q/3B4/8/RR4K1"],
    ["CENTRALISATION", "7k/p7/8/8/3K4/8/P7/8", "7k/p7/8/8/8/8/P7/3K4"],
    ["KING-PAWN-TROPISM", "7k/p7/8/8/8/8/P7/1K6", "7k/p7/8/8/8/8/P7/6K1"],
    ["PAWN-STRUCTURE", "4k3/ppp5/8/8/8/8/PP6/4K3", "4k3/ppp5/8/8/8/8/P1P5/4K3"],
    ["PAWN-STRUCTURE", "4k3/ppp5/8/8/8/8/PPP5/4K3", "4k3/ppp5/8/8/8/1P6/PP6/4K3"],
    ["PASSED-PAWNS", "4k2n/7p/8/P7/8/8/7P/4K2N", "4k2n/7p/8/8/P7/8/7P/4K2N"],
    ["PASSED-PAWNS", "4k2n/2p5/8/P7/8/8/2P5/4K2N", "4k2n/1p6/8/P7/8/8/2P5/4K2N"],
    ["PASSED-PAWNS", "4k3/8/8/P7/8/8/8/4K3", "3k4/8/8/P7/8/8/8/4K3"],
    ["BLOCKADE", "4k3/8/7n/P7/8/8/8/4K3", "4k3/8/n7/P7/8/8/8/4K3"],
    ["STOP-SQUARES", "4k2n/8/8/P7/8/8/8/4KB2", "4k2n/8/8/P7/8/8/8/4K1B1"],
    ["STOP-SQUARES", "4k2n/8/8/P7/8/8/8/4K3", "1n2k3/8/8/P7/8/8/8/4K3"],
    ["DEVELOPMENT", "qrr3k1/8/8/8/8/5N2/8/6K1", "qrr3k1/8/8/8/8/8/8/1N4K1"],
    ["DEVELOPMENT", "qrr3k1/8/8/8/4P3/8/8/6K1", "qrr3k1/8/8/8/8/8/4P3/6K1"],
    ["DEVELOPMENT", "qrr3k1/8/8/8/8/8/8/6K1", "qrr3k1/8/8/8/8/8/8/4K3"],
    ["SQUARE-CONTROL", "4k3/8/8/8/8/7N/8/4K3", "4k3/8/8/8/8/8/8/4K2N"],
    ["SQUARE-CONTROL", "4k3/8/8/8/8/8/P7/2B1K3", "4k3/8/8/8/8/8/1P6/2B1K3"],
    ["SQUARE-CONTROL", "4k3/8/8/8/8/8/1P6/R3K3", "4k3/8/8/8/8/8/P7/R3K3"],
    ["SQUARE-CONTROL", "4k3/8/8/8/8/8/7P/Q3K3", "4k3/8/8/8/8/8/P7/Q3K3"],
    ["SQUARE-CONTROL", "4k3/8/8/8/2P5/8/8/4K3", "4k3/8/8/8/1P6/8/8/4K3"],
    ["PLACEMENT", "4k3/8/8/8/8/8/1P6/R3K3", "4k3/8/8/8/8/8/P7/R3K3"],
    ["PINNED-MEN", "3rk3/8/8/8/8/8/4N3/4K3", "4rk2/8/8/8/8/8/4N3/4K3"],
    ["PINNED-MEN", "4rk2/8/8/8/8/4P3/4N3/4K3", "4rk2/8/8/8/8/4P3/3N4/4K3"],
    ["HANGING-MEN", "r3k3/8/8/8/N7/1P6/8/4K3", "r3k3/8/8/8/N7/2P5/8/4K3"],
    ["HANGING-MEN", "r3k3/8/8/8/P7/1P6/8/4K3", "r3k3/8/8/8/P7/2P5/8/4K3"],
    ["HANGING-MEN", "4k3/8/1p6/8/N7/1P6/8/4K3", "4k3/8/8/1p6/N7/1P6/8/4K3"],
];

#[test]
fn each_term_prefers_what_it_is_named_for() {
    let is_wrong = |[name, better, worse]: &[&str; 3]| term(name, better) <= term(name, worse);
    let wrong: Vec<_> = PAIRS.into_iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_king_hides_in_the_middle_game_and_works_in_the_ending() {
    let middle_game = "qrr4k/ppp5/8/8/4K3/8/PP6/5RRQ";
    let ending = "7k/ppp5/8/8/4K3/8/PP3P2/8";
    for name in ["CENTRALISATION", "KING-PAWN-TROPISM"] {
        assert_eq!(term(name, middle_game), 0);
        assert!(term(name, ending) > 0);
    }
    assert_eq!(term("PAWN-SHIELD", "7k/6pp/8/8/4K3/8/8/8"), 0);
}

#[test]
fn material_that_cannot_mate_is_worth_little_or_nothing() {
    assert_eq!(term("TOTAL", "4k3/8/8/8/8/8/8/4KN2"), 0);
    assert_eq!(term("TOTAL", "2b1k3/8/8/8/8/8/8/4KB2"), 0);
    assert!(term("TOTAL", "4k3/8/8/8/8/8/8/4KNN1") < 100);
    assert!(term("TOTAL", "4kb2/8/8/8/8/8/8/4K2R") < 50);
    assert!(term("TOTAL", "4k3/8/8/8/8/8/8/4KBN1") > 600);
}

#[test]
fn no_static_score_looks_like_a_mate() {
    let most = term("TOTAL", "6rk/6pp/QQQ5/QQQ5/QQQ1NN2/8/RRBB4/K7");
    assert!((9_000..MATE_BOUND).contains(&most), "{most}");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_terms_add_up_whatever_the_colours_and_the_bit_routines(
        game in games(250),
        scan in 0..2,
        count in 0..2,
    ) {
        let (_, board) = game.steps.last().unwrap();
        let mut found = terms("", &board.to_string());
        let options = format!("SET SCAN {scan}\nSET COUNT {count}\n");
        prop_assert_eq!(&found, &terms(&options, &reversed(board).to_string()));
        let total = found.remove("TOTAL");
        prop_assert_eq!(total, Some(found.values().sum()));
    }
}
