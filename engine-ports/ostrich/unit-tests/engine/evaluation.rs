//! The thirteen routines, as `EVAL` shows them.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::support::*;
use crate::evaluate::path::material_ratio;
use crate::ostrich81;

/// The documented terms, for the side to move after some requests.
fn terms(requests: &str) -> BTreeMap<String, i16> {
    let plain = format!("SET STRATEGY 0\nSET ENDINGS 0\n{requests}");
    let terms = terms_of(ostrich81::main, &plain);
    assert_eq!(terms.len(), 13);
    terms
}

/// A term for the side that has played the last of some moves.
fn for_mover(term: &str, fen: &str, line: &str) -> i16 {
    -terms(&(pos(fen) + &moves(line)))[term]
}

#[test]
fn each_static_routine_prefers_what_it_should() {
    #[rustfmt::skip]
    let cases = [
        ("MATERIAL",             "4k3/8/8/8/8/8/8/R3K3",       "4k3/8/8/8/8/8/P7/4K3"),
        ("MATERIAL",             "4k3/8/8/8/8/8/N7/4K3",       "4k3/8/8/8/8/8/P7/4K3"),
        ("BOARD_CONTROL",        "7k/8/8/8/8/2N5/8/7K",        "7k/8/8/8/8/8/8/N6K"),
        ("BOARD_CONTROL",        "7k/8/8/8/8/8/3P4/7K",        "7k/8/8/8/8/8/P7/7K"),
        ("BOARD_CONTROL",        "7k/8/8/6N1/8/8/8/7K",        "k7/8/8/6N1/8/8/8/7K"),
        ("BLOCKED_CENTRE_PAWNS", "4k3/8/8/8/2B5/8/3P4/4K3",    "4k3/8/8/8/8/3B4/3P4/4K3"),
        ("DEVELOPMENT",          "4k3/8/8/8/8/5N2/8/4K3",      "4k3/8/8/8/8/8/8/4K1N1"),
        ("DEVELOPMENT",          "4k3/8/8/8/8/4P3/8/4K3",      "4k3/8/8/8/8/8/4P3/4K3"),
        ("CENTRAL_PAWNS",        "4k3/8/8/8/4P3/8/8/4K3",      "4k3/8/8/8/7P/8/8/4K3"),
        ("PAWN_ADVANCEMENT",     "4k3/p7/8/P7/8/8/8/4K3",      "4k3/p7/8/8/8/P7/8/4K3"),
        ("DOUBLED_PAWNS",        "4k3/8/8/8/8/1P6/P7/4K3",     "4k3/8/8/8/8/P7/P7/4K3"),
        ("KING_SAFETY",          "rqr1k3/8/8/8/8/8/5PPP/6K1",  "rqr1k3/8/8/8/8/8/PPP5/6K1"),
        ("KING_SAFETY",          "rqr1k3/8/8/8/8/5N2/8/6K1",   "rqr1k3/8/8/8/8/N7/8/6K1"),
        ("KING_SAFETY",          "4k3/p7/8/8/4K3/8/P7/8",      "4k3/p7/8/8/8/8/P7/7K"),
        ("PASSED_PAWNS",         "4k3/8/8/P7/1p6/8/2P5/4K3",   "4k3/1p6/8/P7/8/8/2P5/4K3"),
        ("PASSED_PAWNS",         "4k3/8/P7/8/8/8/8/4K3",       "4k3/8/8/8/P7/8/8/4K3"),
    ];
    for (term, better, worse) in cases {
        let [high, low] =
            [better, worse].map(|pieces| terms(&pos(&format!("{pieces} w - -")))[term]);
        assert!(high > low, "{term}: {high} for {better}, {low} for {worse}");
    }
}

#[test]
fn castling_earns_a_bonus_on_the_path_only() {
    assert!(for_mover("CASTLING", KIWIPETE, "e1g1") > 0);
    assert!(for_mover("CASTLING", KIWIPETE, "a2a3 e8c8") > 0);
    assert_eq!(for_mover("CASTLING", KIWIPETE, "e1f1"), 0);
    assert_eq!(terms(&pos(MIDDLE_GAME))["CASTLING"], 0);
}

#[test]
fn four_ways_of_wasting_time_are_penalised() {
    let late = KIWIPETE.replace("0 1", "0 30");
    assert!(
        for_mover("TEMPI", START, "g1f3 a7a6 f3e5") < 0,
        "twice in the opening"
    );
    assert!(
        for_mover("TEMPI", &late, "h1g1") < 0,
        "a rook before castling"
    );
    assert!(
        for_mover("TEMPI", &late, "e1d1") < 0,
        "the king before castling"
    );
    assert!(
        for_mover("TEMPI", &late, "c3b1 a6b7 b1c3") < 0,
        "back again"
    );
    assert!(
        for_mover("TEMPI", &late, "d2e3 a6b7 e3f4") < 0,
        "two moves for one"
    );
    assert_eq!(for_mover("TEMPI", &late, "d2e3 a6b7 e3d4"), 0);
    assert_eq!(for_mover("TEMPI", &late, "e1g1"), 0);
}

#[test]
fn the_queen_is_early_until_the_eighth_move() {
    let at = |number| for_mover("EARLY_QUEEN", &KIWIPETE.replace("0 1", number), "f3g3");
    assert!(at("0 7") < 0);
    assert_eq!(at("0 8"), 0);
}

#[test]
fn an_even_exchange_favours_the_side_that_is_ahead() {
    let mut searcher = searcher("3rk3/p7/8/8/8/8/PP6/3RK3 w - -");
    searcher.descend(uci("d1d8"));
    assert_eq!(
        material_ratio(&searcher.position, &searcher.evaluator.root),
        0
    );
    searcher.descend(uci("e8d8"));
    assert!(material_ratio(&searcher.position, &searcher.evaluator.root) > 0);

    let mut afresh = super::support::searcher("3k4/p7/8/8/8/8/PP6/4K3 w - -");
    let by_path = searcher.evaluator.score(&searcher.position);
    assert!(by_path > afresh.evaluator.score(&afresh.position));
}

#[test]
fn the_opening_lasts_a_dozen_moves_after_the_book() {
    let line = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5a4 g8f6 e1g1 f8e7 f1e1 b7b5 a4b3 d7d6 c2c3 e8g8 \
                h2h3 c6a5 b3c2 c7c5 d2d4 d8c7 a2a3 h7h6 b1d2 g8h8 d2f1";
    assert!(terms(&moves(line))["TEMPI"] > 0);
    assert_eq!(terms(&(pos(START) + &moves(line)))["TEMPI"], 0);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_colours_are_scored_alike(choices in prop::collection::vec(0..1000_usize, 1..120)) {
        let (_, board) = random_game(START, &choices).pop().unwrap();
        prop_assert_eq!(terms(&pos(&board.to_string())), terms(&pos(&mirrored(&board))));
    }
}
