//! Draws, against an independent referee.

use ironmate_machine::host::transcript;
use ironmate_testing::{check_draw_scores, drawish_games, seeded};
use proptest::prelude::*;

use super::{Rig, with_room};
use crate::search::Common;
use crate::tests::{board, find};

const EXACT: &str =
    "SET HASH 0\nSET NULL 0\nSET BAD 0\nSET LMR 0\nSET HISTORY 0\nSET FUTILE 0\nSET SEE 0\n";

fn ask(requests: &str) -> String {
    with_room(|| transcript(requests, || crate::main(&Common::default())))
}

#[test]
fn draws_are_scored_by_the_rules_with_and_without_pruning() {
    check_draw_scores(ask, EXACT);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_draws_are_those_of_the_referee(game in drawish_games(40)) {
        let mut rig = Rig::alone(&game.fen);
        for (name, stage) in game.moves.iter().zip(game.stages()) {
            rig.play(name);
            let is_drawn = stage.is_drawn_by_history() || stage.is_dead();
            prop_assert_eq!(rig.master().is_drawn(), is_drawn, "{:?}", stage.moves);
        }
    }
}

#[test]
fn a_null_move_counts_towards_the_fifty_and_ends_all_repetition() {
    let mut rig = Rig::alone("4k3/8/8/8/8/8/7R/4K3 w - - 10 30");
    let first = rig.master().board.key();
    rig.play("E1D1 E8D8 D1D2");
    let searcher = rig.master();
    searcher.pass(0);
    searcher.play(1, find(&searcher.board, "D2E1"));
    searcher.play(2, find(&searcher.board, "D8E8"));
    searcher.ply = 3;
    assert_eq!((searcher.board.key(), searcher.board.clock()), (first, 16));
    assert!(!searcher.is_drawn());
}

#[test]
fn the_table_tells_late_clocks_apart() {
    let key = |clock| board(&format!("7k/8/8/4K3/8/8/8/3R4 w - - {clock} 103")).table_key();
    assert_eq!(key(0), key(40));
    assert!(key(0) != key(90) && key(90) != key(94));
}
