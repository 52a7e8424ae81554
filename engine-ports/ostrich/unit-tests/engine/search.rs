//! Single searches.

use cozy_chess::{Board, GameStatus};
use ironmate_machine::host::{Terminal, run, transcript};
use ironmate_protocol::nova::{DRAW, MATE};
use proptest::prelude::*;

use super::support::*;
use crate::generate;
use crate::search::Searcher;
use crate::search::plausibility::rate_quiet_cheaply;
use crate::{ostrich75, ostrich81};

const MOST_MOVES: &str = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";
const EIGHTEEN_QUEENS: &str = "knq1q1q1/bbq2q1q/qq5q/8/8/QQ5Q/BBQ2Q1Q/KNQ1Q1Q1 w - - 0 1";

fn minimax(searcher: &mut Searcher, depth: i16) -> i16 {
    if searcher.position.ply != 0 && searcher.is_drawn() {
        return DRAW;
    }
    if depth == 0 {
        return searcher.evaluator.score(&searcher.position);
    }
    searcher.list.top = 0;
    generate::all(&searcher.position, &mut searcher.list);
    let moves: Vec<_> = (0..searcher.list.top)
        .map(|at| searcher.list.at(at))
        .collect();
    let scores = moves.into_iter().map(|candidate| {
        searcher.descend(candidate);
        let score = -minimax(searcher, depth - 1);
        searcher.position.unmake();
        score
    });
    scores
        .max()
        .unwrap_or_else(|| searcher.score_without_moves())
}

/// Whether the side to move can force mate in so many moves, by the library's rules.
fn can_mate(board: &Board, moves: u32) -> bool {
    moves > 0
        && legal_moves(board)
            .iter()
            .any(|played| mates(board, played, moves))
}

fn mates(board: &Board, played: &str, moves: u32) -> bool {
    let board = after(board, played);
    match board.status() {
        GameStatus::Won => true,
        GameStatus::Drawn => false,
        GameStatus::Ongoing => {
            let loses = |reply: &String| can_mate(&after(&board, reply), moves - 1);
            moves > 1 && legal_moves(&board).iter().all(loses)
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn without_gamma_and_selectivity_alpha_beta_is_minimax(
        choices in prop::collection::vec(0..1000_usize, 1..140),
    ) {
        let (_, board) = random_game(START, &choices).pop().unwrap();
        let fen = board.to_string();
        let depth = if board.occupied().len() < 14 { 4 } else { 3 };
        let expected = minimax(&mut searcher(&fen), depth);
        let go = format!("SET SELECT 0\nGO DEPTH {depth}");
        let mut planner = searcher(&fen);
        planner.evaluator.options.has_strategies = true;
        planner.evaluator.set_root(&planner.position);
        let planned = minimax(&mut planner, depth);
        prop_assert_eq!(best(ostrich81::main, &fen, &go).score, planned, "{}", fen);
        let go = format!("SET GAMMA 0\n{go}");
        prop_assert_eq!(best(ostrich75::main, &fen, &go).score, expected, "{}", fen);
    }
}

#[test]
fn every_mate_in_one_or_two_is_found_at_depth_four() {
    let mut found = [0, 0];
    for game in 0..12 {
        let choices: Vec<usize> = (0..160)
            .map(|ply| (ply + 7) * (game + 3) * 7919 % 997)
            .collect();
        for (_, board) in random_game(START, &choices) {
            let Some(moves) = (1..=2).find(|&moves| can_mate(&board, moves)) else {
                continue;
            };
            let answer = best(ostrich81::main, &board.to_string(), "GO DEPTH 4");
            assert_eq!(answer.score, MATE + 1 - 2 * moves as i16, "{board}");
            assert!(mates(&board, &answer.played, moves), "{board}");
            found[moves as usize - 1] += 1;
        }
    }
    assert!(found[0] > 20 && found[1] > 20, "{found:?}");
}

#[test]
fn mates_by_zugzwang_under_promotion_and_castling_are_found() {
    for (fen, played, plies) in [
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", "a1a6", 3),
        ("8/k1P5/2K5/8/8/8/8/8 w - -", "c7c8r", 3),
        ("4rkr1/4p1p1/8/8/8/8/6P1/4K2R w K - 99 80", "e1g1", 1),
    ] {
        let answer = best(ostrich81::main, fen, "GO DEPTH 4");
        assert_eq!(answer.score, MATE - plies, "{fen}");
        assert!(answer.played == played || plies == 1, "{fen}");
    }
}

#[test]
fn a_finished_game_has_no_move() {
    for engine in BOTH {
        let mated = best(engine, "7k/6Q1/6K1/8/8/8/8/8 b - -", "GO DEPTH 3");
        assert_eq!((mated.played.as_str(), mated.score), ("none", -MATE));
        let stalemated = best(engine, "7k/5Q2/6K1/8/8/8/8/8 b - -", "GO NODES 10");
        assert_eq!(
            (stalemated.played.as_str(), stalemated.score),
            ("none", DRAW)
        );
    }
}

#[test]
fn fifty_moves_and_bare_kings_are_draws() {
    for engine in BOTH {
        assert_eq!(
            best(engine, "7k/8/8/8/8/8/8/KQ6 w - - 99 80", "GO DEPTH 3").score,
            DRAW
        );
        assert_eq!(
            best(engine, "7k/8/8/8/8/8/8/KB6 w - -", "GO DEPTH 3").score,
            DRAW
        );
    }
}

#[test]
fn a_node_limit_is_met_exactly_with_a_legal_move() {
    let legal = legal_moves(&KIWIPETE.parse().unwrap());
    for nodes in [1, 2, 47, 500, 12_345] {
        for (engine, options) in BOTH.into_iter().zip(["", "SET LEVEL 12\n"]) {
            let answer = best(engine, KIWIPETE, &format!("{options}GO NODES {nodes}"));
            assert_eq!(answer.nodes, nodes);
            assert!(legal.contains(&answer.played));
        }
    }
}

/// Natively every table is checked, so an overflow would be a panic.
#[test]
fn crowded_and_deep_searches_stay_within_the_lists() {
    for engine in BOTH {
        assert_eq!(best(engine, MOST_MOVES, "GO DEPTH 4").score, MATE - 1);
        for (fen, go) in [
            (EIGHTEEN_QUEENS, "GO DEPTH 20 NODES 100000"),
            (EIGHTEEN_QUEENS, "SET SELECT 0\nGO DEPTH 9 NODES 100000"),
            ("6qk/8/8/8/8/8/8/KQ6 w - - 0 1", "GO NODES 300000"),
            (
                "8/8/4k3/4p3/4P3/4K3/8/8 w - - 0 1",
                "GO DEPTH 9999 NODES 300000",
            ),
        ] {
            let played = best(engine, fen, go).played;
            assert!(
                legal_moves(&fen.parse().unwrap()).contains(&played),
                "{fen}"
            );
        }
    }
}

#[test]
fn a_search_depends_on_no_earlier_one() {
    for engine in BOTH {
        let again = best(engine, KIWIPETE, "GO NODES 777\nGO DEPTH 3");
        assert_eq!(again, best(engine, KIWIPETE, "GO DEPTH 3"));
    }
}

#[test]
fn a_key_stops_a_search_without_limits() {
    struct Impatient(std::vec::IntoIter<u8>);
    impl Terminal for Impatient {
        fn put(&mut self, _: u8) {}
        fn get(&mut self) -> Option<u8> {
            self.0.next()
        }
        fn key_waiting(&mut self) -> bool {
            true
        }
    }
    let keys = format!("{}GO\n", pos(KIWIPETE)).into_bytes();
    assert_eq!(run(Impatient(keys.into_iter()), ostrich81::main), None);
}

#[test]
fn ostrich81_deepens_a_ply_at_a_time() {
    let replies = transcript(&(pos(MIDDLE_GAME) + "GO DEPTH 4\n"), ostrich81::main);
    let depths = replies
        .lines()
        .filter_map(|line| line.strip_prefix("ITER DEPTH ")?.get(..1));
    assert_eq!(depths.collect::<String>(), "1234");
}

#[test]
fn ostrich81_varies_its_depth() {
    let poisoned = "4k3/8/4p3/3p4/8/8/8/3QK3 w - -";
    assert_eq!(
        best(ostrich81::main, poisoned, "SET SELECT 0\nGO DEPTH 1").played,
        "d1d5"
    );
    assert_ne!(best(ostrich81::main, poisoned, "GO DEPTH 1").played, "d1d5");

    let smothered = "r6k/6pp/7N/8/8/1Q6/8/6K1 w - -";
    assert!(best(ostrich81::main, smothered, "SET SELECT 0\nGO DEPTH 2").score < MATE - 3);
    assert_eq!(
        best(ostrich81::main, smothered, "GO DEPTH 2").score,
        MATE - 3
    );
}

#[test]
fn plausibility_ranks_gains_rescues_checks_and_blunders() {
    let mut searcher = searcher("4k3/8/8/p1p4n/1R6/8/4B3/2B3K1 w - -");
    searcher.open_root();
    let place = |searcher: &Searcher, played| {
        (0..searcher.list.top)
            .position(|at| searcher.list.at(at) == uci(played))
            .unwrap()
    };
    let order = ["e2h5", "b4b8", "b4b1", "c1e3", "g1h1", "b4d4"];
    assert!(order.is_sorted_by_key(|played| place(&searcher, played)));

    // Far from the root, a glance misses the rescue.
    rate_quiet_cheaply(&searcher.position, &mut searcher.list, 0);
    searcher.list.sort(0);
    assert!(place(&searcher, "c1e3") < place(&searcher, "b4b1"));
}

#[test]
fn plausibility_favours_an_attack_on_a_pinned_piece() {
    let merit = |fen| {
        let mut searcher = searcher(fen);
        searcher.open_root();
        let listed = &searcher.list.entries.0;
        listed
            .iter()
            .find(|entry| entry.candidate == uci("f2f4"))
            .unwrap()
            .merit
    };
    assert!(merit("4k3/8/8/4n3/8/8/5P2/K3R3 w - -") > merit("3k4/8/8/4n3/8/8/5P2/K3R3 w - -"));
}

#[test]
fn plausibility_takes_the_dearest_victim_with_the_cheapest_piece() {
    let mut searcher = searcher("7k/8/8/1p1q4/P3P3/2N5/8/K7 w - -");
    searcher.open_root();
    let first = &searcher.list.entries.0[..4];
    let order = ["e4d5", "c3d5", "a4b5", "c3b5"].map(uci);
    assert!(first.iter().map(|entry| entry.candidate).eq(order));
    assert!(first.is_sorted_by(|higher, lower| higher.merit > lower.merit));
}

/// Ostrich 81's answer without its strategies, which would settle the move before the search does.
fn unplanned(fen: &str, go: &str) -> Best {
    best(ostrich81::main, fen, &format!("SET STRATEGY 0\n{go}"))
}

#[test]
fn ostrich81_tries_early_the_root_moves_that_were_hard_to_refute() {
    // Left in the order of plausibility, depth 5 comes to its new best move only at the very end.
    let fen = "rnbqkbnr/pppppppp/8/8/8/N7/PPPPPPPP/R1BQKBNR b KQkq - 1 1";
    let [old, new] = ["GO DEPTH 4", "GO DEPTH 5"].map(|go| unplanned(fen, go));
    assert_ne!(old.played, new.played);
    let go = format!("GO NODES {}", old.nodes + (new.nodes - old.nodes) * 3 / 4);
    assert_eq!(unplanned(fen, &go).played, new.played);
}

#[test]
fn ostrich81_begins_an_iteration_with_the_last_best_move() {
    // A search stopped in depth 5 has the best move of depth 4 or of depth 5, and no worse one.
    let fen = "rnbqkbnr/pppppppp/8/8/8/N7/PPPPPPPP/R1BQKBNR b KQkq - 1 1";
    let [old, new] = ["GO DEPTH 4", "GO DEPTH 5"].map(|go| unplanned(fen, go));
    for nodes in (old.nodes..new.nodes).step_by(250) {
        let stopped = unplanned(fen, &format!("GO NODES {nodes}"));
        assert!(
            [&old.played, &new.played].contains(&&stopped.played),
            "{stopped:?}"
        );
    }
}

/// Ordering and pruning show only in the work saved. Each budget lies between the nodes needed
/// with the feature and without it.
#[test]
fn ostrich81_saves_work_by_study_near_the_root_and_by_dropping_futile_moves() {
    let nodes = |fen, go| best(ostrich81::main, fen, go).nodes;
    let opening = "r1bqkbnr/ppp1pppp/8/2np4/P7/R4N2/1PPPPPPP/1NBQKB1R w Kkq d6 0 4";
    assert!(nodes(opening, "GO DEPTH 5") < 30_000, "study");
    assert!(nodes(MIDDLE_GAME, "GO DEPTH 5") < 50_000, "futility");
}
