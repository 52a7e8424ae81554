//! What each way of sparing work does, and that it does spare some.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::MATE;
use ironmate_testing::KIWIPETE;

use super::{MIDDLE_GAME, Rig};
use crate::board::Undo;
use crate::moves::Move;
use crate::search::node::{Expected, Purpose};
use crate::search::trail::PASS;
use crate::search::{Options, Step};
use crate::tests::{board, name};

/// After 1. Ra6 Black would be safe if it could pass.
const ZUGZWANG: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";

/// The nodes of some searches, as a share of those that they take with a feature off.
pub fn share_of_nodes(depth: Int, turn_off: fn(&mut Options)) -> f64 {
    let total = |change: fn(&mut Options)| -> i64 {
        let nodes = |fen| Rig::alone(fen).with(change).search(depth).nodes();
        [MIDDLE_GAME, KIWIPETE].map(nodes).iter().sum()
    };
    total(|_| ()) as f64 / total(turn_off) as f64
}

/// A step that searched a child by calling itself would make more.
#[test]
fn no_step_of_the_loop_makes_more_than_one_move() {
    let mut made = 0;
    Rig::alone(KIWIPETE).watch(4, |rig, _| {
        assert!(rig.nodes() - made <= 1);
        made = rig.nodes();
    });
    assert!(made > 1_000);
}

#[test]
fn the_null_move_spares_nodes() {
    // At this depth the other ways to prune would do most of its work.
    let [with, without] = [true, false].map(|null_move| {
        let nodes = |fen| {
            let rig = Rig::alone(fen).thorough();
            rig.with(|options| options.null_move = null_move)
                .search(6)
                .nodes()
        };
        nodes(MIDDLE_GAME) + nodes(KIWIPETE)
    });
    assert!(10 * with < 8 * without, "{with} {without}");
}

#[test]
fn no_pass_is_made_in_check_after_a_pass_at_a_pv_node_or_with_pawns_alone() {
    let mut passes = 0;
    Rig::alone(KIWIPETE).at_each(Step::AfterNullMove, 6, |cpu| {
        assert!(!cpu.node().in_check && cpu.searcher.last_move() != PASS);
        assert_ne!(cpu.node().given.expected, Expected::Pv);
        passes += 1;
    });
    assert!(passes > 0);
    let pawns = "8/p3k3/8/8/8/8/P3K3/8 w - -";
    Rig::alone(pawns).at_each(Step::AfterNullMove, 6, |_| panic!("a pass"));
}

#[test]
fn verification_sees_a_zugzwang_that_the_null_move_hides() {
    let verified = Rig::alone(ZUGZWANG).search(8);
    assert_eq!(verified.root().score, MATE - 3);
    assert_eq!(name(verified.root().best).to_lowercase(), "a1a6");
    let trusting = Rig::alone(ZUGZWANG).with(|options| options.verification = false);
    assert!(trusting.search(8).root().score < MATE - 3);
}

#[test]
fn a_node_that_fails_its_verification_is_searched_after_all() {
    let (mut failures, mut has_failed) = (0, false);
    Rig::alone(ZUGZWANG).watch(8, |rig, _| {
        let (step, node) = (rig.cpus[0].step, rig.cpus[0].node());
        if has_failed {
            assert_eq!(step, Step::NextMove);
            assert_ne!(node.purpose, Purpose::Verification);
            failures += 1;
        }
        has_failed = step == Step::Join && node.purpose == Purpose::Verification && !node.is_over();
    });
    assert!(failures > 0);
}

#[test]
fn bad_pruning_spares_nodes() {
    let share = share_of_nodes(7, |options| options.bad_pruning = false);
    assert!(share < 0.95, "{share}");
}

#[test]
fn bad_pruning_skips_just_the_moves_that_lose_more_than_a_pawn_three_plies_shallower() {
    let (mut skipped, mut searched) = (0, 0);
    let mut next = None;
    let mut rig = Rig::alone(MIDDLE_GAME).with(|options| options.reductions = false);
    rig.watch(6, |rig, _| {
        let cpu = &rig.cpus[0];
        let call = cpu.searcher.call;
        match next.take() {
            Some(Step::Enter) => assert_eq!(
                (cpu.step, call.depth + 1),
                (Step::Enter, cpu.parent().depth)
            ),
            Some(step) => assert_eq!(cpu.step, step),
            None => {}
        }
        if cpu.step == Step::Enter && cpu.parent().resume == Step::AfterProbe {
            assert_eq!(call.depth + 1, cpu.parent().depth - 3);
            assert_eq!(-call.alpha, cpu.parent().alpha - 100);
        } else if cpu.step == Step::AfterProbe {
            let is_bad = cpu.node().alpha + cpu.searcher.score > 100;
            *(if is_bad { &mut skipped } else { &mut searched }) += 1;
            next = Some(if is_bad { Step::NextMove } else { Step::Enter });
        }
    });
    assert!(skipped > 10 && searched > 10, "{skipped} {searched}");
}

#[test]
fn internal_deepening_chooses_the_first_move_at_pv_and_cut_nodes_only() {
    let mut guided = [0; 3];
    let mut awaited: Option<(Int, Move)> = None;
    let mut rig = Rig::alone(MIDDLE_GAME);
    rig.master().view.resize(0);
    rig.watch(6, |rig, _| {
        let cpu = &rig.cpus[0];
        let node = cpu.node();
        if cpu.step == Step::Join && node.purpose == Purpose::Deepening {
            assert!(node.depth <= node.given.depth - 2);
            guided[node.expected as usize] += 1;
            awaited = (node.best != Move::NONE).then_some((node.given.depth, node.best));
        } else if cpu.step == Step::Enter
            && let Some(wanted) = awaited.take()
        {
            assert_eq!((cpu.parent().depth, cpu.searcher.last_move()), wanted);
        }
    });
    assert_eq!(guided.map(|count| count > 0), [true, true, false]);
}

#[test]
fn the_exchange_evaluation_spares_nodes() {
    let share = share_of_nodes(4, |options| options.exchange_pruning = false);
    assert!(share < 0.7, "{share}");
}

#[test]
fn quiescence_tries_no_capture_that_loses_material_or_falls_far_short_of_alpha() {
    let mut captures = 0;
    Rig::alone(KIWIPETE).watch(3, |rig, _| {
        let cpu = &rig.cpus[0];
        if cpu.step != Step::AfterCapture || cpu.node().in_check {
            return;
        }
        let (searcher, ply) = (&cpu.searcher, cpu.searcher.ply);
        let mut before = board(KIWIPETE);
        for &made in &searcher.trail.path.0[..ply as usize] {
            if made == PASS {
                before.pass(&mut Undo::default());
            } else {
                before.play(made, &mut Undo::default());
            }
        }
        let gain = before.exchange(searcher.trail.path[ply], -MATE, MATE);
        assert!(gain >= 0 && cpu.node().standing + gain + 150 >= cpu.node().alpha);
        captures += 1;
    });
    assert!(captures > 100);
}

#[test]
fn nearly_every_cutoff_comes_from_the_first_move() {
    let (mut first, mut all) = (0, 0);
    Rig::alone(MIDDLE_GAME).at_each(Step::Join, 6, |cpu| {
        if cpu.node().is_over() {
            first += Int::from(cpu.node().tried == 1);
            all += 1;
        }
    });
    assert!(100 * first > 80 * all, "{first} of {all}");
}

#[test]
fn without_pruning_a_node_that_is_not_cut_short_tries_each_legal_move_once() {
    let mut nodes = 0;
    let mut list = Box::default();
    Rig::alone(KIWIPETE)
        .thorough()
        .at_each(Step::Join, 5, |cpu| {
            if !cpu.node().is_over() {
                assert_eq!(
                    cpu.node().tried,
                    cpu.searcher.board.list_legal(&mut list, 0)
                );
                nodes += 1;
            }
        });
    assert!(nodes > 100);
}
