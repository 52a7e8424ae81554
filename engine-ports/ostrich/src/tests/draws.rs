//! Draws, against an independent referee.

use ironmate_machine::host::transcript;
use ironmate_testing::{check_draw_scores, check_known_draws, drawish_games};
use proptest::prelude::*;

use super::support::{BOTH, Engine, best, searcher, seeded, uci};
use crate::{ostrich75, ostrich81};

/// Each program as it plays, and as plain alpha-beta.
const SETTINGS: [(Engine, &str); 4] = [
    (ostrich81::main, ""),
    (ostrich81::main, "SET SELECT 0\n"),
    (ostrich75::main, ""),
    (ostrich75::main, "SET SELECT 0\nSET GAMMA 0\n"),
];

#[test]
fn each_rule_gives_its_score_with_and_without_pruning() {
    for (engine, options) in SETTINGS {
        check_known_draws(|requests| transcript(requests, engine), options);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_draw_that_can_be_forced_is_found(game in drawish_games(14), depth in 1..=4_u32) {
        for (engine, options) in SETTINGS {
            check_draw_scores(|requests| transcript(requests, engine), options, &game, depth);
        }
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
fn a_bare_king_is_seen_to_be_stalemated_at_the_horizon() {
    for engine in BOTH {
        let forced = best(engine, "7k/5Q2/8/8/8/8/PP6/Kr6 w - -", "GO DEPTH 1");
        assert_eq!(forced.score, 0);
    }
}
