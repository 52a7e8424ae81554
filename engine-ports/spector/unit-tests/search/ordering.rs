use ironmate_protocol::cray::INFINITY;
use ironmate_testing::{KIWIPETE, START, games, seeded};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::Memory;
use crate::moves::Move;
use crate::search::Searcher;
use crate::tests::{find, legal_moves, name, play, searcher_at};

fn picks(searcher: &mut Searcher, remembered: Move) -> Vec<String> {
    searcher.begin_picking(remembered);
    let next = || Some(searcher.pick()).filter(|&picked| picked != Move::NONE);
    std::iter::from_fn(next).map(name).collect()
}

fn note(searcher: &mut Searcher, best: &str, has_cut_off: bool) {
    let best = find(searcher, best);
    searcher.note_best(best, has_cut_off);
}

#[test]
fn no_stage_is_generated_before_it_is_needed() {
    let mut searcher = searcher_at(KIWIPETE);
    play(&mut searcher, "A2A3");
    let remembered = find(&mut searcher, "A8B8");
    searcher.begin_picking(remembered);
    let mut generated = Vec::new();
    while searcher.pick() != Move::NONE {
        generated.push(searcher.limits.statistics.generated.0);
    }
    generated.dedup();
    // Nothing for the table's move; then the captures, and the quiet moves in two stages.
    assert_eq!(generated.len(), 4, "{generated:?}");
    assert_eq!([generated[0], generated[1], generated[3]], [0, 8, 44]);
}

#[test]
fn the_stages_come_in_order() {
    let mut searcher = searcher_at("4k3/8/2p5/1p1p1r2/4P3/8/7P/1R2K3 b - -");
    play(&mut searcher, "E8E7");
    note(&mut searcher, "B1A1", true);
    note(&mut searcher, "B1C1", true);
    note(&mut searcher, "E1D2", false);
    let remembered = find(&mut searcher, "H2H3");
    let order = picks(&mut searcher, remembered);
    assert_eq!(order[..6], ["H2H3", "E4F5", "E4D5", "B1C1", "B1A1", "E1D2"]);
    assert_eq!(order[order.len() - 2..], ["B1B5", "E4E5"]);
}

#[test]
fn a_best_reply_belongs_to_its_move_and_its_ply() {
    let mut searcher = searcher_at(START);
    let asked = play(&mut searcher, "G1F3");
    note(&mut searcher, "H7H6", false);
    searcher.board.take_back(asked);
    let mut is_first_after = |line: &str| {
        play(&mut searcher, line);
        let is_first = picks(&mut searcher, Move::NONE)[0] == "H7H6";
        for ply in (0..searcher.board.ply).rev() {
            searcher.board.take_back(searcher.board.path[ply]);
        }
        is_first
    };
    assert!(is_first_after("G1F3"));
    assert!(!is_first_after("G1H3"));
    assert!(!is_first_after("A2A3 A7A6 G1F3"));
}

#[test]
fn a_reply_that_is_best_is_learnt_without_a_cut_off() {
    let mut searcher = searcher_at(START);
    searcher.set_furthest_horizon(2);
    play(&mut searcher, "E2E4");
    let memory = Memory::default();
    searcher.search(&memory, 1, -INFINITY, INFINITY);
    let best = searcher.table.probe(&memory, searcher.board.key()).best();
    assert_ne!(best, Move::NONE);
    assert_eq!(searcher.replies.recall(&searcher.board), best);
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The hints come from the position two plies before, so some are no longer legal.
    #[test]
    fn every_legal_move_is_picked_once(game in games(60), hints: [Index; 4]) {
        let mut searcher = searcher_at(&game.start.to_string());
        let mut earlier = [Vec::new(), Vec::new()];
        for (ply, (made, _)) in game.steps.iter().enumerate() {
            play(&mut searcher, made);
            let legal = legal_moves(&mut searcher);
            let stale = std::mem::replace(&mut earlier[ply % 2], legal.clone());
            let mut remembered = Move::NONE;
            if !stale.is_empty() {
                remembered = *hints[3].get(&stale);
                for (hint, has_cut_off) in hints.iter().zip([true, true, false]) {
                    searcher.note_best(*hint.get(&stale), has_cut_off);
                }
            }
            let mut picked = picks(&mut searcher, remembered);
            let mut expected: Vec<_> = legal.into_iter().map(name).collect();
            picked.sort();
            expected.sort();
            prop_assert_eq!(picked, expected);
        }
    }
}
