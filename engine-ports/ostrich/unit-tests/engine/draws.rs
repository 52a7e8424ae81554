//! Draws, against an independent referee.

use ironmate_machine::host::transcript;
use ironmate_testing::{check_draw_scores, drawish_games};
use proptest::prelude::*;

use super::support::{BOTH, Engine, best, moves, searcher, seeded, uci};
use crate::{ostrich75, ostrich81};

/// Each program, and the options that make it plain alpha-beta.
const SETTINGS: [(Engine, &str); 2] = [
    (ostrich81::main, "SET SELECT 0\n"),
    (ostrich75::main, "SET SELECT 0\nSET GAMMA 0\n"),
];

#[test]
fn draws_are_scored_by_the_rules_with_and_without_pruning() {
    for (engine, options) in SETTINGS {
        check_draw_scores(|requests| transcript(requests, engine), options);
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_draws_are_those_of_the_referee(game in drawish_games(40)) {
        let mut searcher = searcher(&game.fen);
        for (name, stage) in game.moves.iter().zip(game.stages()) {
            searcher.position.make(uci(&name.to_lowercase()));
            searcher.position.commit();
            let is_drawn = stage.is_drawn_by_history() || stage.is_dead();
            prop_assert_eq!(searcher.is_drawn(), is_drawn, "{:?}", stage.moves);
        }
    }
}

#[test]
fn a_draw_is_preferred_to_a_score_just_below_it() {
    let game = moves("d2d4 h6h5 c1b2 h5h6 b2c1") + "GO DEPTH 4";
    let found = best(
        ostrich81::main,
        "6n1/8/7k/8/4p3/8/3P4/2B4K w - - 3 200",
        &game,
    );
    assert!(found.score >= 0, "{found:?}");
}

#[test]
fn a_bare_king_is_seen_to_be_stalemated_at_the_horizon() {
    for engine in BOTH {
        let forced = best(engine, "7k/5Q2/8/8/8/8/PP6/Kr6 w - -", "GO DEPTH 1");
        assert_eq!(forced.score, 0);
    }
}
