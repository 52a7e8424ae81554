//! Draws, against an independent referee.

use ironmate_protocol::cray::{DRAW, INFINITY};
use ironmate_testing::{check_draw_scores, drawish_games, seeded};
use proptest::prelude::*;

use crate::tests::{ask, find, play, searcher_at};

const EXACT: &str = "SET HASH 0\nSET NULL 0\nSET MARGINS 0\nSET EXTEND 0\n";

#[test]
fn draws_are_scored_by_the_rules_with_and_without_pruning() {
    check_draw_scores(ask, EXACT);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_draws_are_those_of_the_referee(game in drawish_games(40)) {
        let mut searcher = searcher_at(&game.fen);
        for (name, stage) in game.moves.iter().zip(game.stages()) {
            let made = find(&mut searcher, name);
            searcher.board.commit(made);
            prop_assert_eq!(searcher.board.lacks_mating_material(), stage.is_dead());
            if !stage.is_dead() {
                prop_assert_eq!(searcher.is_drawn(), stage.is_drawn_by_history(), "{:?}", stage.moves);
            }
        }
    }
}

#[test]
fn a_null_move_counts_towards_the_fifty_and_ends_all_repetition() {
    let mut searcher = searcher_at("4k3/8/8/8/8/8/7R/4K3 w - - 10 30");
    let first = searcher.board.key();
    play(&mut searcher, "E1D1 E8D8 D1D2");
    searcher.board.pass();
    play(&mut searcher, "D2E1 D8E8");
    assert_eq!(
        (searcher.board.key(), searcher.board.state.clock),
        (first, 16)
    );
    assert!(!searcher.is_drawn());
}

#[test]
fn an_answer_to_check_past_the_horizon_may_be_the_fiftieth_move() {
    let mut searcher = searcher_at("7k/8/8/4K3/8/8/8/7R b - - 99 103");
    assert_eq!(searcher.quiesce(0, -INFINITY, INFINITY), DRAW);
}

#[test]
fn the_table_tells_late_clocks_apart() {
    let key = |clock| {
        searcher_at(&format!("7k/8/8/4K3/8/8/8/3R4 w - - {clock} 103"))
            .board
            .table_key()
    };
    assert_eq!(key(0), key(40));
    assert!(key(0) != key(90) && key(90) != key(94));
}
