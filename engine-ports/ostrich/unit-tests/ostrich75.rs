//! Each parameter of the 1975 search, changed alone.

use ironmate_machine::host::transcript;
use ironmate_protocol::nova::{Count, Go, MATE};

use super::levels::{LEVELS, Level, Pace, level_for_nodes};
use super::{Program, main};
use crate::tests::support::*;

/// Searches with the given parameters and without the gamma algorithm.
fn search(fen: &str, d_min: i16, d_max: i16, fan_outs: [i16; 10]) -> Box<Program> {
    let mut program = Box::<Program>::default();
    program.searcher = *searcher(fen);
    program.level = Level::default();
    (program.level.d_min, program.level.d_max) = (d_min, d_max);
    program.level.fan_outs.0 = fan_outs;
    program.searcher.open_root();
    program.search_root();
    program
}

fn nodes(program: &Program) -> i16 {
    program.searcher.limits.statistics.nodes.saturated()
}

fn count(number: i16) -> Count {
    let mut count = Count::default();
    count.add(number);
    count
}

#[test]
fn each_of_the_ten_fan_outs_bounds_its_own_ply() {
    let quiet = "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -";
    let single_line = nodes(&search(quiet, 10, 10, [1; 10]));
    for ply in 0..10 {
        let mut fan_outs = [1; 10];
        fan_outs[ply] = 2;
        assert!(
            nodes(&search(quiet, 10, 10, fan_outs)) > single_line,
            "F{}",
            ply + 1
        );
    }
    // The root's 18 moves are made once to re-order them, and then one line of three.
    assert_eq!(nodes(&search(quiet, 3, 3, [1; 10])), 18 + 3);
}

#[test]
fn dmin_is_the_depth_of_a_quiet_line() {
    for d_min in 1..=5 {
        let program = search("4k3/p7/8/8/8/8/7P/4K3 w - -", d_min, 10, [3; 10]);
        let line = program.searcher.verdict.line.moves.0;
        assert_eq!(
            line.iter().position(|played| played.0 == 0),
            Some(d_min as usize)
        );
    }
}

#[test]
fn a_tactical_move_is_extended_as_far_as_dmax() {
    let poisoned = "4k3/8/4p3/3p4/8/8/8/3QK3 w - -";
    let played = |d_max| {
        search(poisoned, 1, d_max, [40; 10])
            .searcher
            .verdict
            .line
            .first()
    };
    assert_eq!(played(1), uci("d1d5"));
    assert_ne!(played(2), uci("d1d5"));
}

#[test]
fn a_position_with_pieces_en_prise_is_extended() {
    // The pawn's quiet move forks two rooks, which only the plies past Dmin can show.
    let fork = "7k/6pp/2r1r3/8/2PPP3/8/6PP/R6K w - -";
    let score = |d_max| search(fork, 1, d_max, [40; 10]).searcher.verdict.score;
    assert!(score(4) > score(1) + 100, "{} and {}", score(4), score(1));
}

#[test]
fn re_ordering_brings_a_mate_within_the_narrowest_fan_out() {
    let program = search("6k1/5ppp/8/7q/8/8/4B1PP/R5K1 w - -", 2, 4, [1; 10]);
    assert_eq!(program.searcher.verdict.score, MATE - 1);
}

#[test]
fn the_gamma_algorithm_saves_nodes_but_follows_checks() {
    let with = |fen, gamma| best(main, fen, &format!("SET GAMMA {gamma}\nGO DEPTH 5"));
    assert!(with(MIDDLE_GAME, 1).nodes < with(MIDDLE_GAME, 0).nodes);

    // After 1. Qxd8+ Rxd8 2. Rxd8+ White is behind, but that is a check, and is followed.
    let back_rank = "2rr2k1/5ppp/8/8/8/8/3Q1PPP/3R2K1 w - -";
    assert_eq!(with(back_rank, 1).score, with(back_rank, 0).score);

    // After 1. Qe8+ Rxe8 2. Rxe8+ it is not yet mate, so only the search can show the gain.
    let sacrifice = "r5k1/3n1ppp/8/8/8/B7/4QPPP/4R1K1 w - -";
    assert_eq!(with(sacrifice, 1).played, "e2e8");
}

#[test]
fn levels_rise_in_depth_and_in_work() {
    let work = |level| best(main, MIDDLE_GAME, &format!("SET LEVEL {level}\nGO")).nodes;
    assert!([1, 3, 5, 7, 9].map(work).is_sorted());
    assert!(LEVELS.0.is_sorted_by_key(|level| level.d_min));
    assert!(level_for_nodes(&count(20_000)) > level_for_nodes(&count(2_000)));
}

#[test]
fn the_level_follows_the_clock() {
    let allowed = count(3000);
    let mut pace = Pace::default();
    let guess = pace.level_for(&allowed);
    assert!(pace.level_for(&count(18_000)) > guess);
    pace.learn(guess, &allowed, &count(2000));
    assert_eq!(pace.level_for(&allowed), guess);
    pace.learn(guess, &allowed, &count(3000));
    assert_eq!(pace.level_for(&allowed), guess - 1);
    pace.learn(guess - 1, &allowed, &count(100));
    pace.learn(guess, &allowed, &count(100));
    assert_eq!(pace.level_for(&allowed), guess + 1);
}

#[test]
fn a_search_follows_the_pace_and_corrects_it() {
    let mut program = search(MIDDLE_GAME, 1, 1, [1; 10]);
    let mut go = Go {
        ticks: count(18_000),
        ..Go::default()
    };
    let level = |program: &Program, go: &Go| program.choose_level(go, &go.ticks);
    let guess = level(&program, &go);
    // One ply takes next to none of the three minutes.
    go.depth = 1;
    transcript("", || program.choose_move(&go));
    go.depth = 0;
    assert_eq!(level(&program, &go), guess + 1);
}

#[test]
fn each_kind_of_unrest_alone_extends_a_line() {
    for (unrest, fen, extended) in [
        ("none", "4k3/p7/8/8/8/8/7P/4K3 w - -", false),
        ("a capture", "4k3/8/4p3/3p4/2P1P3/8/8/4K3 w - -", true),
        ("a piece to take", "8/8/8/p7/Pk6/8/8/7K w - -", true),
        ("a piece to save", "7k/7p/8/2n5/8/8/1P6/K7 w - -", true),
        ("a check", "7k/8/8/8/8/8/8/KR6 w - -", true),
    ] {
        let work = |d_max| nodes(&search(fen, 1, d_max, [1; 10]));
        assert_eq!(work(2) > work(1), extended, "{unrest}");
    }
}

#[test]
fn replies_are_studied_near_the_root_and_glanced_at_last() {
    // Only a study sees that the rook can give check.
    let reply_checks = |d_min| {
        let mut program = search("n6k/8/1r6/8/8/8/P7/7K w - -", d_min, d_min, [1; 10]);
        let searcher = &mut program.searcher;
        for ply in 0..2 {
            searcher.descend(searcher.verdict.line.moves[ply]);
        }
        searcher.position.in_check()
    };
    assert!(reply_checks(3) && !reply_checks(2));
}

#[test]
fn replies_are_re_ordered_while_four_plies_are_left() {
    let work = |d_min| nodes(&search("4k3/8/8/8/8/8/P7/4K3 w - -", d_min, d_min, [1; 10]));
    // One more ply, and each of the black king's five moves made once.
    assert_eq!(work(5) - work(4), 1 + 5);
}
