//! The root's window.

use ironmate_machine::cray::Int;
use ironmate_machine::host::transcript;
use ironmate_protocol::cray::{Basis, INFINITY};

use super::{MIDDLE_GAME, Rig};
use crate::search::{MAX_CPUS, Outcome, Step};

/// The pawns break through by 1. b6.
const BREAKTHROUGH: &str = "7k/ppp5/8/PPP5/8/8/8/7K w - -";
/// Black cannot stop the pawn that is left after 1. b6 axb6 2. c6, or 1... cxb6 2. a6.
const BROKEN: &str = "7k/ppp5/1P6/P1P5/8/8/8/7K b - -";

/// The fourth iteration finds a mate in three.
const SACRIFICE: &str = "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq -";

/// Each of the root's passes, as its depth, its window and its score.
fn passes(rig: &mut Rig, depth: Int) -> Vec<[Int; 4]> {
    let mut passes = Vec::new();
    rig.watch(depth, |rig, number| {
        let (master, root) = (&rig.cpus[0], rig.root());
        let ends = master.step == Step::Join && master.searcher.ply == 0 && root.split.jobs == 0;
        if number == 0 && ends {
            passes.push([root.depth, root.given.alpha, root.given.beta, root.score]);
        }
    });
    passes
}

#[test]
fn a_later_iteration_begins_within_30_centipawns_of_the_last_score() {
    let passes = passes(&mut Rig::alone(MIDDLE_GAME), 6);
    for pair in passes.windows(2).filter(|pair| pair[0][0] != pair[1][0]) {
        let [[.., last], [depth, alpha, beta, _]] = [pair[0], pair[1]];
        let narrow = [last - 30, last + 30];
        let full = [-INFINITY, INFINITY];
        assert_eq!([alpha, beta], if depth >= 4 { narrow } else { full });
    }
}

#[test]
fn a_window_that_fails_either_way_is_widened_until_it_holds_the_score_of_the_full_one() {
    let (mut low, mut high) = (0, 0);
    for fen in [BREAKTHROUGH, BROKEN] {
        let full = Rig::alone(fen).exact();
        let full = full.with(|options| options.aspiration = false).search(7);
        for cpus in [1, MAX_CPUS] {
            let mut rig = Rig::new(fen, cpus, 5).exact();
            for [_, alpha, beta, score] in passes(&mut rig, 7) {
                low += Int::from(score <= alpha);
                high += Int::from(score >= beta);
            }
            assert_eq!(rig.root().score, full.root().score);
        }
    }
    assert!(low > 0 && high > 0, "{low} {high}");
}

#[test]
fn a_search_that_is_stopped_after_failing_high_gives_that_move_and_a_lower_bound() {
    let mut failure = None;
    Rig::alone(SACRIFICE).watch(4, |rig, _| {
        let (master, root) = (&rig.cpus[0], rig.root());
        if master.step == Step::Join && master.searcher.ply == 0 && root.is_over() {
            failure.get_or_insert((rig.nodes(), root.best, root.score));
        }
    });
    let (nodes, best, score) = failure.unwrap();
    let mut rig = Rig::alone(SACRIFICE);
    rig.go.nodes.0 = nodes + 1;
    let mut outcome = Outcome::default();
    let master = &mut rig.cpus[0];
    transcript("", || {
        (master.searcher).think(&mut master.nodes, &rig.common, &rig.go, &mut outcome);
    });
    assert_eq!((outcome.best, outcome.score), (best, score));
    assert_eq!((outcome.basis, rig.line()), (Basis::LowerBound, vec![best]));
}
