//! Late move reductions and the pruning near the horizon.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::DRAW;
use ironmate_testing::KIWIPETE;

use super::features::share_of_nodes;
use super::{Cpu, MIDDLE_GAME, Rig};
use crate::board::Undo;
use crate::moves::{CASTLING, Move};
use crate::search::node::{Expected, Purpose};
use crate::search::order::list_start;
use crate::search::{MAX_CPUS, Step};
use crate::tests::legal_moves;

/// Where a move stands in a CPU's list for `ply`.
fn place_in_list(cpu: &Cpu, ply: Int, wanted: Move) -> usize {
    let list = &cpu.searcher.moves.0[list_start(ply) as usize..];
    (list.iter().position(|&word| Move::unpack(word) == wanted)).unwrap()
}

/// The legal moves that a node, which has come to the end of its list, did not list.
fn left_out(cpu: &Cpu) -> Vec<Move> {
    let searcher = &cpu.searcher;
    let mut picker = cpu.node().picker;
    let mut listed = Vec::new();
    picker.rewind(searcher.ply);
    while picker.has_listed() {
        listed.push(picker.take(&searcher.moves));
    }
    let mut legal = legal_moves(&searcher.board);
    legal.retain(|legal| !listed.contains(legal));
    legal
}

#[test]
fn late_move_reductions_spare_nodes() {
    let share = share_of_nodes(7, |options| options.reductions = false);
    assert!(share < 0.9, "{share}");
}

#[test]
fn only_late_quiet_moves_are_reduced_and_by_two_plies_only_off_the_principal_variation() {
    let mut reduced = [[0; 2]; 2];
    Rig::alone(KIWIPETE).at_each(Step::Enter, 6, |cpu| {
        let (searcher, parent) = (&cpu.searcher, cpu.parent());
        if parent.resume != Step::AfterReduction {
            return;
        }
        let word = searcher.moves[list_start(searcher.ply - 1)
            + place_in_list(cpu, searcher.ply - 1, searcher.last_move()) as Int];
        assert!(word >> 60 != 0, "only a quiet move is ranked by history");
        assert!(searcher.ply > 1 && parent.tried > 1 && searcher.call.depth > 0);
        assert!(!parent.in_check && !searcher.board.in_check());
        assert_eq!(searcher.call.expected, Expected::Cut);
        let plies = parent.depth - 1 - searcher.call.depth;
        reduced[usize::from(parent.expected == Expected::Pv)][plies as usize - 1] += 1;
    });
    let seen = reduced.map(|counts| counts.map(|count| count > 0));
    assert_eq!(seen, [[true, true], [true, false]]);
}

#[test]
fn a_reduced_move_that_beats_alpha_is_searched_again_at_full_depth() {
    let (mut repeats, mut is_due) = (0, false);
    Rig::alone(MIDDLE_GAME).watch(7, |rig, _| {
        let cpu = &rig.cpus[0];
        if is_due {
            assert_eq!(cpu.step, Step::Enter);
            assert_eq!(cpu.searcher.call.depth + 1, cpu.parent().depth);
            repeats += 1;
        }
        is_due = cpu.step == Step::AfterReduction && -cpu.searcher.score > cpu.node().alpha;
    });
    assert!(repeats > 0);
}

#[test]
fn a_helper_reduces_a_move_by_its_place_in_the_owners_list() {
    let (mut reduced, mut very_late) = (0, 0);
    let mut rig = Rig::new(MIDDLE_GAME, MAX_CPUS, 3).with(|options| options.bad_pruning = false);
    rig.watch(7, |rig, number| {
        let cpu = &rig.cpus[number];
        if cpu.step != Step::Enter || cpu.parent().purpose != Purpose::Job {
            return;
        }
        let (searcher, job) = (&cpu.searcher, cpu.parent());
        let made = searcher.last_move();
        let place = place_in_list(&rig.cpus[job.split.owner as usize], searcher.ply - 1, made);
        let is_plain = searcher.board.clock() != 0 && made.kind() != CASTLING;
        let is_calm = !job.in_check && !searcher.board.in_check();
        // No node here has twelve moves before its quiet ones.
        if place >= 18 && is_plain && is_calm && job.depth > 3 && job.expected != Expected::Pv {
            assert_eq!(job.reduction, 2);
            very_late += 1;
        }
        if job.resume == Step::AfterReduction {
            assert_eq!(searcher.call.depth, job.depth - 1 - job.reduction);
            reduced += 1;
        }
    });
    assert!(reduced > 10 && very_late > 0, "{reduced} {very_late}");
}

#[test]
fn history_pruning_spares_nodes() {
    let share = share_of_nodes(6, |options| options.history_pruning = false);
    assert!(share < 0.9, "{share}");
}

#[test]
fn futility_pruning_spares_nodes() {
    let share = share_of_nodes(6, |options| options.futility = false);
    assert!(share < 0.95, "{share}");
}

#[test]
fn futility_pruning_needs_a_pawn_for_each_ply_below_alpha_or_above_beta() {
    let (mut below, mut above) = (0, 0);
    let mut has_entered = false;
    let mut rig = Rig::alone(KIWIPETE).with(|options| options.history_pruning = false);
    rig.master().view.resize(0);
    rig.watch(5, |rig, _| {
        let cpu = &rig.cpus[0];
        let (node, call) = (cpu.node(), cpu.searcher.call);
        // With no table, only a draw or futility ends a full-width node as it is entered.
        if has_entered && cpu.step == Step::Return && cpu.searcher.score != DRAW {
            assert!(call.depth <= 3 && node.standing >= call.beta + 100 * call.depth);
            above += 1;
        }
        has_entered = cpu.step == Step::Enter && call.depth > 0;
        if cpu.step == Step::Join && !node.is_over() && !left_out(cpu).is_empty() {
            assert!(node.standing + 100 * node.depth <= node.alpha);
            below += 1;
        }
    });
    assert!(below > 0 && above > 0, "{below} {above}");
}

#[test]
fn pruning_leaves_out_only_quiet_moves_near_the_horizon_that_give_no_check() {
    let mut pruned = 0;
    Rig::alone(KIWIPETE).at_each(Step::Join, 5, |cpu| {
        let node = cpu.node();
        if node.is_over() {
            return;
        }
        for quiet in left_out(cpu) {
            let mut board = cpu.searcher.board.clone();
            assert!(board.victim(quiet) == 0 && !quiet.is_promotion() && !board.in_check());
            board.play(quiet, &mut Undo::default());
            assert!(!board.in_check());
            assert!(node.depth <= 3 && node.expected != Expected::Pv);
            pruned += 1;
        }
    });
    assert!(pruned > 100, "{pruned}");
}

#[test]
fn helpers_reduce_and_prune_only_if_cpu_0_does() {
    for is_on in [false, true] {
        let (mut has_reduced, mut has_pruned) = (false, false);
        let mut rig = Rig::new(MIDDLE_GAME, MAX_CPUS, 1).with(|options| {
            options.reductions = is_on;
            options.history_pruning = is_on;
            options.futility = false;
        });
        rig.watch(5, |rig, number| {
            let (cpu, node) = (&rig.cpus[number], rig.cpus[number].node());
            if number != 0 {
                has_reduced |= cpu.step == Step::AfterReduction;
                has_pruned = has_pruned
                    || cpu.step == Step::Join
                        && node.purpose == Purpose::Main
                        && !node.is_over()
                        && !left_out(cpu).is_empty();
            }
        });
        assert_eq!([has_reduced, has_pruned], [is_on; 2]);
    }
}
