//! The options that turn off what we added.

use ironmate_machine::host::transcript;
use ironmate_protocol::nova::MATE;
use ironmate_testing::{field, lines};

use super::support::*;
use crate::ostrich81;

fn with(engine: Engine, fen: &str, option: &str, depth: u8) -> Best {
    best(engine, fen, &format!("SET {option}\nGO DEPTH {depth}"))
}

#[test]
fn killers_and_futility_save_nodes() {
    let nodes = |engine, option| with(engine, MIDDLE_GAME, option, 5).nodes;
    for engine in BOTH {
        assert!(nodes(engine, "KILLERS 1") < nodes(engine, "KILLERS 0"));
    }
    assert!(nodes(ostrich81::main, "FUTILITY 1") < nodes(ostrich81::main, "FUTILITY 0"));
}

#[test]
fn the_effort_on_order_changes_the_tree() {
    for engine in BOTH {
        let nodes = |option| with(engine, KIWIPETE, option, 5).nodes;
        assert_ne!(nodes("ORDER 1"), nodes("ORDER 0"));
    }
}

#[test]
fn a_score_far_outside_the_window_is_estimated_if_lazy() {
    let mut searcher = searcher(KIWIPETE);
    // The material is level, and nothing else has been summed yet.
    assert_eq!(searcher.leaf(500, 501), 0);
    searcher.options.lazy = false;
    assert_ne!(searcher.leaf(500, 501), 0);
}

#[test]
fn the_pawn_cache_changes_no_result() {
    for engine in BOTH {
        let search = |option| with(engine, MIDDLE_GAME, option, 4);
        assert_eq!(search("PAWNS 0"), search("PAWNS 1"));
    }
}

#[test]
fn staging_generates_fewer_moves_for_the_same_score() {
    let [all, staged] = [0, 1].map(|staged| {
        let options = format!("SET SELECT 0\nSET STAGED {staged}\n");
        let requests = format!("{options}{}GO DEPTH 4\n", pos(MIDDLE_GAME));
        let replies = transcript(&requests, ostrich81::main);
        ["SCORE", "GENERATED"].map(|key| field(lines(&replies, "BEST")[0], key))
    });
    assert!(
        all[0] == staged[0] && all[1] > staged[1],
        "{all:?} {staged:?}"
    );
}

#[test]
fn the_extensions_can_be_cut_back() {
    let poisoned = "4k3/8/4p3/3p4/8/8/8/3QK3 w - -";
    let played = |option| with(ostrich81::main, poisoned, option, 1).played;
    assert_eq!(played("CAPTURES 0"), "d1d5");
    assert_ne!(played("CAPTURES 1"), "d1d5");

    let smothered = "r6k/6pp/7N/8/8/1Q6/8/6K1 w - -";
    let score = |option| with(ostrich81::main, smothered, option, 2).score;
    assert!(score("CHECKS 0") < MATE - 3 && score("CHECKS 1") == MATE - 3);
}

#[test]
fn without_the_rules_for_endings_two_knights_are_a_lead() {
    for engine in BOTH {
        assert!(with(engine, "8/8/4k3/8/8/8/8/1N2K1N1 w - -", "ENDINGS 0", 2).score > 600);
    }
}
