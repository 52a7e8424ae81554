//! Draws, against an independent referee.

use ironmate_protocol::cray::{DRAW, MATE};
use ironmate_testing::{check_draw_scores, drawish_games, seeded};
use proptest::prelude::*;

use crate::tests::{Engine, ask};
use crate::transposition::{AT_LEAST, AT_MOST, Entry};

const EXACT: &str = "SET PRUNE 0\nSET HASH 0\nSET BIAS 0\n";

#[test]
fn draws_are_scored_by_the_rules_with_and_without_pruning() {
    check_draw_scores(ask, EXACT);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_draws_are_those_of_the_referee(game in drawish_games(40)) {
        let mut engine = Engine::at(&game.fen);
        for (name, stage) in game.moves.iter().zip(game.stages()) {
            engine.play(name);
            prop_assert_eq!(engine.searcher.is_drawn(0), stage.is_drawn_by_history(), "{:?}", stage.moves);
        }
    }
}

#[test]
fn a_null_move_counts_towards_the_fifty_and_ends_all_repetition() {
    let mut engine = Engine::at("4k3/8/8/8/8/8/7R/4K3 w - - 10 30");
    let first = engine.searcher.board.state.signature;
    engine.play("E1D1 E8D8 D1D2");
    let mut other = Engine::at("3k4/8/8/8/8/8/3K3R/8 w - -");
    let back = other.find("D2E1");
    other.play("D2E1");
    let board = &mut engine.searcher.board;
    board.pass(0);
    board.play(back, 1);
    board.play(other.find("D8E8"), 2);
    assert_eq!((board.state.signature, board.state.clock), (first, 16));
    assert!(!board.is_repetition(3));
}

#[test]
fn an_answer_to_check_below_the_horizon_may_be_the_fiftieth_move() {
    let mut engine = Engine::at("7k/8/8/4K3/8/8/8/3R4 w - - 98 103");
    let check = engine.find("D1H1");
    assert_eq!(engine.score(check, 1), DRAW);
}

#[test]
fn the_table_tells_late_clocks_apart() {
    let signature = |clock, moves| {
        let mut engine = Engine::at(&format!("7k/8/8/4K3/8/8/P7/3R4 w - - {clock} 103"));
        engine.play(moves);
        engine.searcher.board.state.signature
    };
    assert_eq!(signature(0, ""), signature(40, ""));
    assert_ne!(signature(0, ""), signature(90, ""));
    assert_ne!(signature(90, ""), signature(94, ""));
    for clock in [66, 69, 90] {
        assert_eq!(
            signature(clock, "D1D2 H8H7 D2D1 H7H8"),
            signature(clock + 4, "")
        );
        assert_eq!(signature(clock, "A2A3"), signature(0, "A2A3"));
    }
}

#[test]
fn an_old_entry_does_not_hide_a_reply_that_repeats() {
    let mut engine = Engine::at("7k/8/8/4K3/8/8/8/3R4 w - - 0 60");
    engine.play("D1D2 H8H7");
    let tried = engine.find("D2D1");
    let searcher = &mut engine.searcher;
    searcher.board.play(tried, 0);
    let lost = Entry::new(tried, 20 - MATE, AT_LEAST | AT_MOST, 20, 1);
    (engine.common.table).store(&searcher.extent, &searcher.board.state.signature, lost);
    searcher.board.take_back(tried, 0);
    assert_eq!(engine.score(tried, 2), DRAW);
}
