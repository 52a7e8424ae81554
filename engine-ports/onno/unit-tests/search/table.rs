//! The transposition table.

use ironmate_protocol::cray::MATE;

use super::Rig;
use crate::moves::Move;
use crate::transposition::{Bound, Entry, Probe, TranspositionTable, View};

const ANY: Probe = Probe {
    depth: 0,
    beta: -100,
    ply: 0,
};

fn table() -> (TranspositionTable, View) {
    let mut view = View::default();
    view.resize(4);
    view.begin_search();
    (TranspositionTable::default(), view)
}

fn finding(depth: i32) -> Entry {
    Entry::new(Move(0x30c), -25, Bound::LOWER, depth, 0)
}

#[test]
fn an_entry_torn_between_two_writers_matches_neither_position() {
    let (table, view) = table();
    let keys = [0x1234_5678_9abc_def0, 0x0fed_cba9_8765_4320];
    let words = [0, 1].map(|writer| {
        table.store(&view, keys[writer], finding(3 + writer as i32));
        assert_eq!(
            table.probe(&view, keys[writer], &ANY).depth(),
            3 + writer as i32
        );
        [table.words[0].get(), table.words[1].get()]
    });
    for writer in [0, 1] {
        table.words[0].set(words[writer][0]);
        table.words[1].set(words[1 - writer][1]);
        assert_eq!(
            keys.map(|key| table.probe(&view, key, &ANY)),
            [Entry::NONE; 2]
        );
    }
}

#[test]
fn a_deeper_finding_keeps_its_place_for_one_search_and_none_outlasts_the_game() {
    let (table, mut view) = table();
    let key = 0xfeed_face_cafe_beef;
    table.store(&view, key, finding(5));
    let rival = key ^ 1 << 40;
    let depths = |view: &View| [key, rival].map(|key| table.probe(view, key, &ANY).depth());
    table.store(&view, key, finding(1));
    table.store(&view, rival, finding(2));
    assert_eq!(depths(&view), [5, 2]);
    view.begin_search();
    table.store(&view, rival, finding(2));
    assert_eq!(depths(&view), [0, 2]);
    view.invalidate();
    assert_eq!(table.probe(&view, rival, &ANY), Entry::NONE);
}

#[test]
fn a_mate_keeps_its_distance_from_the_position() {
    for sign in [1, -1] {
        let stored = Entry::new(Move::NONE, sign * (MATE - 9), Bound::EXACT, 4, 6);
        assert_eq!(stored.score(2), sign * (MATE - 5));
    }
    assert_eq!(finding(1).score(30), -25);
}

/// Only 1. Kb1 wins, which is out of reach without a table.
#[test]
fn transpositions_solve_a_blocked_pawn_ending() {
    let mut rig = Rig::alone("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - -");
    rig.go.nodes.0 = 1_000_000;
    let rig = rig.search(26);
    assert!(!rig.root().abandoned);
    assert_eq!((rig.root().best.from(), rig.root().best.to()), (0, 1));
}
