//! The eleven rules, each checked at every node of a search that it applies to.

use super::{Cpu, MIDDLE_GAME, Rig};
use crate::search::Step;
use crate::search::node::Expected::{self, All, Cut, Pv};
use crate::search::node::Purpose;

/// Asserts that `find` finds some nodes, and that each has the type `wanted`.
fn check(step: Step, wanted: Expected, find: impl Fn(&Cpu) -> Option<Expected>) {
    let mut found = Vec::new();
    Rig::alone(MIDDLE_GAME).at_each(step, 6, |cpu| found.extend(find(cpu)));
    assert!(!found.is_empty());
    assert_eq!(found.iter().find(|&&seen| seen != wanted), None);
}

/// Checks the nodes whose parents will resume at `label`.
fn check_children(label: Step, wanted: Expected, applies: impl Fn(&Cpu) -> bool) {
    check(Step::Enter, wanted, |cpu| {
        (cpu.parent().resume == label && applies(cpu)).then_some(cpu.searcher.call.expected)
    });
}

fn check_eldest(parent: Expected, wanted: Expected) {
    check_children(Step::AfterFullWindow, wanted, |cpu| {
        cpu.parent().expected == parent && cpu.parent().tried == 1
    });
}

fn check_younger(parent: Expected, wanted: Expected) {
    check_children(Step::AfterScout, wanted, |cpu| {
        let call = cpu.searcher.call;
        assert!(cpu.parent().tried > 1 && call.alpha + 1 == call.beta);
        cpu.parent().expected == parent
    });
}

#[test]
fn rule_1_the_root_is_a_pv_node() {
    check(Step::NextMove, Pv, |cpu| {
        (cpu.searcher.ply == 0).then_some(cpu.node().expected)
    });
}

#[test]
fn rule_2_the_first_child_of_a_pv_node_is_a_pv_node() {
    check_eldest(Pv, Pv);
}

#[test]
fn rule_3_its_further_children_are_scouted_as_cut_nodes() {
    check_younger(Pv, Cut);
}

#[test]
fn rule_4_a_re_search_is_a_pv_node() {
    check_children(Step::AfterFullWindow, Pv, |cpu| cpu.parent().tried > 1);
}

#[test]
fn rule_5_the_first_node_of_bad_pruning_is_a_cut_node() {
    check_children(Step::AfterProbe, Cut, |_| true);
}

#[test]
fn rule_6_the_node_after_a_null_move_is_a_cut_node() {
    check_children(Step::AfterNullMove, Cut, |_| true);
}

#[test]
fn rule_7_the_first_node_of_a_verification_is_a_cut_node() {
    // Only an all node shows the rule at work, and few of those are deep enough to verify.
    let mut at_all_nodes = 0;
    let ending = "8/5pk1/4p1p1/3n3p/7P/2r2NP1/R4PK1/8 w - -";
    let mut rig = Rig::alone(ending).with(|options| options.reductions = false);
    rig.at_each(Step::NextMove, 9, |cpu| {
        if cpu.node().purpose == Purpose::Verification {
            assert_eq!(cpu.node().expected, Cut);
            at_all_nodes += usize::from(cpu.node().given.expected == All);
        }
    });
    assert!(at_all_nodes > 0);
}

#[test]
fn rule_8_internal_iterative_deepening_keeps_the_type() {
    for given in [Pv, Cut] {
        let mut passes = 0;
        let mut rig = Rig::alone(MIDDLE_GAME);
        rig.master().view.resize(0);
        rig.at_each(Step::NextMove, 5, |cpu| {
            let node = cpu.node();
            if node.purpose != Purpose::Verification && node.given.expected == given {
                assert_eq!(node.expected, given);
                passes += usize::from(node.purpose == Purpose::Deepening);
            }
        });
        assert!(passes > 0, "{given:?}");
    }
}

#[test]
fn rule_9_the_first_child_of_a_cut_node_is_an_all_node() {
    check_eldest(Cut, All);
}

#[test]
fn rule_10_its_further_children_are_cut_nodes() {
    check_younger(Cut, Cut);
}

#[test]
fn rule_11_the_children_of_an_all_node_are_cut_nodes() {
    check_eldest(All, Cut);
    check_younger(All, Cut);
}

#[test]
fn most_nodes_turn_out_as_expected() {
    let mut right_and_wrong = [[0; 2]; 3];
    // A PV node often fails in a narrow window, or after a scout that left out the refutation.
    let mut rig = Rig::alone(MIDDLE_GAME)
        .thorough()
        .with(|options| options.aspiration = false);
    rig.at_each(Step::Join, 6, |cpu| {
        let node = cpu.node();
        let actual = match node.score {
            score if score >= node.given.beta => Cut,
            score if score <= node.given.alpha => All,
            _ => Pv,
        };
        right_and_wrong[node.expected as usize][usize::from(actual != node.expected)] += 1;
    });
    for [right, wrong] in right_and_wrong {
        assert!(right > 2 * wrong, "{right_and_wrong:?}");
    }
}
