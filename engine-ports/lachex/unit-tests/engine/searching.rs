//! The search, through the console.

use cozy_chess::{Board as Oracle, GameStatus};
use ironmate_machine::host::{Terminal, run};
use ironmate_protocol::cray::MATE;
use proptest::prelude::*;

use super::{KIWIPETE, START, ask, field, games, lines, oracle_moves, position};
use crate::Common;

const MIDDLEGAME: &str = "r2q1rk1/pp2bppp/2pp1n2/4p3/2BnP3/3P3P/PPPB1PP1/RN1QR1K1 w - -";
const QUEENLESS: &str = "r1b2rk1/1pp2ppp/p1pb1n2/8/3NP3/2P2P2/PP4PP/RNB2RK1 w - -";
const ROOK_ENDING: &str = "3r2k1/5ppp/p7/1p6/8/P4P2/1P3KPP/2R5 w - -";
const MOST_MOVES: &str = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -";

struct Outcome {
    best: String,
    depth: i64,
    score: i64,
    nodes: i64,
}

/// The last search of `requests`, which follow the setting up of `fen`.
fn search(fen: &str, requests: &str) -> Outcome {
    let printed = ask(&format!("{}{requests}\n", position(fen)));
    assert!(!printed.contains("ERR"), "{printed}");
    let line = *lines(&printed, "BEST").last().unwrap();
    Outcome {
        best: line.split(' ').next().unwrap().to_owned(),
        depth: field(line, "DEPTH"),
        score: field(line, "SCORE"),
        nodes: field(line, "NODES"),
    }
}

fn mate_in(moves: i64) -> i64 {
    i64::from(MATE) - (2 * moves - 1)
}

fn is_legal(fen: &str, name: &str) -> bool {
    let board: Oracle = fen.parse().unwrap();
    oracle_moves(&board).iter().any(|(legal, _)| legal == name)
}

/// Whether the side to move can force mate in `moves`, by trying everything.
fn forces_mate(board: &Oracle, moves: i64) -> bool {
    let after = |board: &Oracle| {
        let board = board.clone();
        oracle_moves(&board).into_iter().map(move |(_, legal)| {
            let mut next = board.clone();
            next.play_unchecked(legal);
            next
        })
    };
    after(board).any(|next| match next.status() {
        GameStatus::Won => true,
        GameStatus::Drawn => false,
        GameStatus::Ongoing => {
            moves > 1 && after(&next).all(|reply| forces_mate(&reply, moves - 1))
        }
    })
}

#[test]
fn without_forward_pruning_every_mate_in_three_is_found_at_depth_six() {
    use proptest::strategy::ValueTree;
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let mut found = [0; 3];
    while found.iter().any(|&count| count < 4) {
        let game = games(160).new_tree(&mut runner).unwrap().current();
        let (_, board) = game.steps.last().unwrap();
        let Some(moves) = (1..=3).find(|&moves| forces_mate(board, moves)) else {
            continue;
        };
        found[moves as usize - 1] += 1;
        let outcome = search(&board.to_string(), "SET PRUNE 0\nGO DEPTH 6");
        assert_eq!(outcome.score, mate_in(moves), "{board}");
    }
}

#[test]
fn mates_are_found_with_forward_pruning_too() {
    for (fen, best, moves) in [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "A1A8", 1),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", "A1A6", 2),
        (
            "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq -",
            "F8C5",
            3,
        ),
    ] {
        let outcome = search(fen, "GO DEPTH 6");
        assert_eq!((&*outcome.best, outcome.score), (best, mate_in(moves)));
    }
}

#[test]
fn each_depth_is_searched_in_turn_and_its_variation_is_legal() {
    let printed = ask(&(position(KIWIPETE) + "GO DEPTH 5\n"));
    let iterations = lines(&printed, "ITER");
    let depths: Vec<_> = iterations.iter().map(|line| field(line, "DEPTH")).collect();
    assert_eq!(depths, [1, 2, 3, 4, 5]);
    let variation: Vec<_> = iterations[4]
        .split_once("PV ")
        .unwrap()
        .1
        .split(' ')
        .collect();
    assert!(variation.len() > 2);
    let moves: String = variation
        .iter()
        .map(|name| format!("MOVE {name}\n"))
        .collect();
    assert!(!ask(&(position(KIWIPETE) + &moves)).contains("ERR"));
}

#[test]
fn forward_pruning_can_be_switched_off() {
    let pruned = search(START, "GO DEPTH 5");
    assert!(pruned.nodes < search(START, "SET PRUNE 0\nGO DEPTH 5").nodes);
}

/// The scores of four positions after `settings`, and the nodes of all four searches.
fn survey(settings: &str, depth: i64) -> (Vec<i64>, i64) {
    let go = |fen| format!("{}GO DEPTH {depth}\n", position(fen));
    let searches = [START, MIDDLEGAME, QUEENLESS, ROOK_ENDING].map(go).concat();
    let printed = ask(&format!("{settings}\n{searches}"));
    assert!(!printed.contains("ERR"), "{printed}");
    let answers = lines(&printed, "BEST");
    let fields = |name| answers.iter().map(move |line| field(line, name));
    (fields("SCORE").collect(), fields("NODES").sum())
}

#[test]
fn the_null_move_is_one_ply_shallower_and_can_go_without_the_estimator() {
    let nodes = ["SET NULL 1", "SET NULL 0", "SET PRUNE 0"].map(|it| survey(it, 5).1);
    assert!(nodes.is_sorted_by(|fewer, more| fewer < more), "{nodes:?}");
    assert_eq!(survey("", 5).1, nodes[0]);
    assert_ne!(survey("SET NULL 2", 5).1, nodes[0]);
}

#[test]
fn each_aid_to_the_search_saves_nodes_and_leaves_the_scores() {
    let exact = "SET HASH 0\nSET PRUNE 0\nSET BIAS 0";
    let usual = survey(exact, 5);
    for aid in ["KILLERS", "HISTORY", "WINDOW"] {
        let without = survey(&format!("{exact}\nSET {aid} 0"), 5);
        assert_eq!(without.0, usual.0, "{aid}");
        assert!(without.1 > usual.1, "{aid}");
    }
}

#[test]
fn losing_captures_and_more_checks_widen_the_search() {
    let usual = survey("", 3).1;
    for setting in ["SET SEE 0", "SET CHECKS 3"] {
        assert!(survey(setting, 3).1 > usual, "{setting}");
    }
}

#[test]
fn without_stages_more_moves_are_listed_for_the_same_score() {
    for fen in [KIWIPETE, MIDDLEGAME] {
        let [staged, at_once] = [1, 0].map(|stages| {
            let requests = format!("SET HASH 0\nSET PRUNE 0\nSET STAGES {stages}\nGO DEPTH 3\n");
            let printed = ask(&(position(fen) + &requests));
            ["SCORE", "GENERATED"].map(|name| field(lines(&printed, "BEST")[0], name))
        });
        assert_eq!(at_once[0], staged[0], "{fen}");
        assert!(at_once[1] > staged[1], "{fen}");
    }
}

#[test]
fn the_root_leans_towards_castling() {
    let fen = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R w KQkq - 0 1";
    let chosen = |bias| {
        let castles =
            |depth: &i32| search(fen, &format!("SET BIAS {bias}\nGO DEPTH {depth}")).best == "E1G1";
        (1..=5).filter(castles).count()
    };
    assert!(chosen(1) > chosen(0));
}

#[test]
fn the_game_is_over_after_mate_or_stalemate() {
    let mated = search("R5k1/5ppp/8/8/8/8/8/4K3 b - -", "GO DEPTH 3");
    assert_eq!((&*mated.best, mated.score), ("NONE", -i64::from(MATE)));
    let stalemated = search("7k/5Q2/8/8/8/8/8/4K3 b - -", "GO NODES 100");
    assert_eq!((&*stalemated.best, stalemated.score), ("NONE", 0));
}

#[test]
fn a_losing_side_repeats_a_position_of_the_game() {
    let there_and_back = "MOVE G8F6\nMOVE A1B1\nMOVE F6G8\nMOVE B1A1\n";
    let outcome = search(
        "6nk/8/8/8/8/8/Q7/K7 b - -",
        &format!("{there_and_back}GO DEPTH 3"),
    );
    assert_eq!((&*outcome.best, outcome.score), ("G8F6", 0));
}

#[test]
fn a_double_step_that_cannot_be_captured_does_not_hide_a_repetition() {
    let line = "MOVE A2A4\nMOVE H8H7\nMOVE E1E2\nMOVE H7H8\n";
    let outcome = search("1q5k/8/8/8/8/8/P7/4K3 w - -", &format!("{line}GO DEPTH 2"));
    assert_eq!((&*outcome.best, outcome.score), ("E2E1", 0));
}

#[test]
fn fifty_moves_draw_unless_the_last_mates() {
    assert_eq!(
        search("7k/8/8/8/8/8/8/KQ6 w - - 99 90", "GO DEPTH 4").score,
        0
    );
    assert_eq!(
        search("7k/8/6K1/8/8/8/8/1Q6 w - - 99 90", "GO DEPTH 4").score,
        mate_in(1)
    );
    assert_eq!(
        search("7k/8/8/8/8/8/8/KQ6 w - - 9999 90", "GO DEPTH 4").score,
        0
    );
}

#[test]
fn a_node_limit_is_met_exactly_with_a_legal_move() {
    for limit in [1, 2, 47, 1000, 12_345] {
        let outcome = search(KIWIPETE, &format!("GO NODES {limit}"));
        assert_eq!(outcome.nodes, limit);
        assert!(is_legal(KIWIPETE, &outcome.best));
    }
}

#[test]
fn crowded_and_deep_searches_stay_within_their_lists() {
    assert_eq!(search(MOST_MOVES, "GO DEPTH 5").score, mate_in(1));
    let queens = "1qqqqqqk/1qqq2rr/6bn/8/8/NB6/RR2QQQ1/KQQQQQQ1 w - -";
    assert_eq!(search(queens, "GO NODES 200000").nodes, 200_000);
    assert_eq!(
        search("k7/8/8/p1p1p1p1/P1P1P1P1/8/8/K7 w - -", "GO DEPTH 9999").depth,
        60
    );
}

#[test]
fn an_only_move_costs_no_time_on_a_tournament_clock() {
    assert_eq!(
        search("7k/8/8/8/8/8/6q1/7K w - -", "GO CLOCK 10000000").depth,
        1
    );
}

#[test]
fn the_book_is_followed_from_the_start_until_the_game_leaves_it() {
    let from_book = |requests: &str| ask(&format!("{requests}GO DEPTH 1\n")).contains(" BOOK");
    assert!(from_book("MOVE E2E4\n"));
    assert!(from_book("MOVE H2H3\nNEW\n"));
    assert!(!from_book("MOVE E2E4\nMOVE H7H5\n"));
    assert!(!from_book("SET BOOK 0\n"));
    assert!(!from_book(&position(START)));
}

/// Types its keys, and then has one always waiting that it never gives up.
struct Impatient(std::vec::IntoIter<u8>, std::sync::mpsc::Sender<u8>);

impl Terminal for Impatient {
    fn put(&mut self, character: u8) {
        self.1.send(character).unwrap();
    }

    fn get(&mut self) -> Option<u8> {
        self.0.next()
    }

    fn key_waiting(&mut self) -> bool {
        true
    }
}

#[test]
fn a_key_stops_a_search_that_has_no_limit() {
    let (sender, receiver) = std::sync::mpsc::channel();
    let keys = (position(START) + "GO\n").into_bytes();
    run(Impatient(keys.into_iter(), sender), || {
        crate::main(&Common::default());
    });
    let printed: String = receiver.iter().map(char::from).collect();
    assert!(is_legal(START, &lines(&printed, "BEST")[0][..4]));
}
