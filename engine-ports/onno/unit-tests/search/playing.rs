//! The whole engine, through its console.

use ironmate_machine::host::transcript;
use ironmate_protocol::cray::MATE;
use ironmate_testing::{
    KIWIPETE, START, check_legal_moves, check_perft, check_refusals, field, games, lines,
    oracle_moves, position, seeded,
};
use proptest::prelude::*;

use super::{MIDDLE_GAME, with_room};
use crate::Common;

const MATE_SCORE: i64 = MATE as i64;

fn ask(requests: &str) -> String {
    with_room(|| transcript(requests, || crate::main(&Common::default())))
}

/// The last `BEST` line, less that word.
fn best(fen: &str, requests: &str) -> String {
    let printed = ask(&format!("{}{requests}\n", position(fen)));
    assert!(!printed.contains("ERR"), "{printed}");
    lines(&printed, "BEST").pop().unwrap().to_owned()
}

fn score(fen: &str, requests: &str) -> i64 {
    field(&best(fen, requests), "SCORE")
}

fn assert_legal(fen: &str, line: &str) {
    let mut board: cozy_chess::Board = fen.parse().unwrap();
    for name in line.split(' ') {
        let legal = oracle_moves(&board)
            .into_iter()
            .find(|legal| legal.0 == name);
        board.play(legal.unwrap_or_else(|| panic!("{name} in {line}")).1);
    }
}

#[test]
fn perft_counts_every_path() {
    check_perft(ask, 3);
}

#[test]
fn bad_requests_are_refused() {
    check_refusals(ask);
    let printed = ask("SET CPUS 5\nSET CPUS 0\nSET NULL 2\nSET HASH 22\n");
    assert_eq!(lines(&printed, "ERR"), ["BAD VALUE"; 4]);
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn the_console_follows_a_game(game in games(200)) {
        check_legal_moves(ask, &game);
    }
}

#[test]
fn each_option_changes_the_search_until_it_is_set_back() {
    let usual = best(MIDDLE_GAME, "GO DEPTH 6");
    for option in [
        "NULL", "VERIFY", "BAD", "LMR", "HISTORY", "WINDOW", "IID", "SEE", "FUTILE", "SAFE",
    ] {
        let requests = format!("SET {option} 0\nGO DEPTH 6\nSET {option} 1\nGO DEPTH 6\n");
        let printed = ask(&(position(MIDDLE_GAME) + &requests));
        let answers = lines(&printed, "BEST");
        assert!(answers[0] != usual && answers[1] == usual, "{option}");
    }
}

#[test]
fn the_book_is_used_from_the_initial_position_unless_it_is_off() {
    let printed = ask("MOVE E2E4\nGO DEPTH 2\nSET BOOK 0\nGO DEPTH 2\n");
    let from_book: Vec<_> = lines(&printed, "BEST")
        .iter()
        .map(|line| line.ends_with("BOOK"))
        .collect();
    assert_eq!(from_book, [true, false]);
    assert!(!best(START, "GO DEPTH 1").ends_with("BOOK"));
}

#[test]
fn each_iteration_reports_a_legal_line_of_its_depth() {
    let printed = ask(&(position(KIWIPETE) + "GO DEPTH 6\n"));
    let iterations = lines(&printed, "ITER");
    assert_eq!(iterations.len(), 6);
    for (depth, iteration) in (1..).zip(iterations) {
        let line = iteration.split_once("PV ").unwrap().1;
        assert_legal(KIWIPETE, line);
        assert!(line.split(' ').count() >= depth, "{iteration}");
    }
}

#[test]
fn a_node_limit_is_met_exactly_and_leaves_a_legal_move() {
    let many_queens = "qqqqkqqq/1q4q1/8/8/8/8/1Q4Q1/QQQQKQQQ w - - 0 1";
    for fen in [KIWIPETE, many_queens] {
        for limit in [1, 2, 63, 64, 65, 1_000, 20_011] {
            let answer = best(fen, &format!("GO NODES {limit}"));
            assert_eq!(field(&answer, "NODES"), limit);
            assert_legal(fen, answer.split(' ').next().unwrap());
        }
    }
}

#[test]
fn a_stopped_search_leaves_the_game_as_it_was() {
    let printed = ask(&(position(KIWIPETE) + "GO NODES 30000\nPERFT 3\n"));
    assert_eq!(lines(&printed, "PATHS"), ["97862"]);
}

#[test]
fn a_finished_game_has_no_move() {
    let mated = best("7k/6Q1/6K1/8/8/8/8/8 b - -", "GO DEPTH 3");
    assert!(mated.starts_with("NONE") && field(&mated, "SCORE") == -MATE_SCORE);
    let stalemated = best("7k/5Q2/6K1/8/8/8/8/8 b - -", "GO DEPTH 3");
    assert!(stalemated.starts_with("NONE") && field(&stalemated, "SCORE") == 0);
}

/// Every move of this mate in three is a check, and the first gives up a bishop.
#[test]
fn checks_are_extended_and_the_table_keeps_a_mate_at_its_distance() {
    let fen = "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq -";
    assert_eq!(score(fen, "SET SAFE 0\nGO DEPTH 3"), MATE_SCORE - 5);
    assert!(score(fen, "GO DEPTH 3") < MATE_SCORE - 5);
    assert_eq!(score(fen, "GO DEPTH 4"), MATE_SCORE - 5);
    assert_eq!(
        score(fen, "GO DEPTH 5\nMOVE F8C5\nGO DEPTH 4"),
        4 - MATE_SCORE
    );
}

/// 1. Qg6 is quiet, and leaves the queen to be taken.
#[test]
fn a_mate_that_begins_with_a_quiet_move_is_found() {
    let fen = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - -";
    for request in ["GO NODES 200000", "GO MATE 2"] {
        let answer = best(fen, request);
        assert!(answer.starts_with("G3G6"), "{answer}");
        assert_eq!(field(&answer, "SCORE"), MATE_SCORE - 3);
    }
}

#[test]
fn a_search_for_mate_neither_reduces_nor_prunes() {
    let plain = best(
        MIDDLE_GAME,
        "SET LMR 0\nSET HISTORY 0\nSET FUTILE 0\nGO MATE 3",
    );
    assert_eq!(best(MIDDLE_GAME, "GO MATE 3"), plain);
}

#[test]
fn an_analysis_reduces_prunes_and_aspires() {
    let usual = best(MIDDLE_GAME, "GO DEPTH 6 LINES 2");
    for option in ["LMR", "HISTORY", "WINDOW"] {
        let requests = format!("SET {option} 0\nGO DEPTH 6 LINES 2");
        assert_ne!(best(MIDDLE_GAME, &requests), usual, "{option}");
    }
}

#[test]
fn the_pawn_cache_changes_nothing_in_the_tree() {
    let usual = best(KIWIPETE, "GO DEPTH 4");
    assert_eq!(best(KIWIPETE, "SET PAWNS 0\nGO DEPTH 4"), usual);
}

#[test]
fn the_losing_side_repeats_a_position_of_the_game_however_long_that_is() {
    let fen = "1n4k1/8/8/8/8/8/8/QR4K1 w - -";
    let round = "MOVE G1H1\nMOVE B8C6\nMOVE H1G1\nMOVE C6B8\n";
    assert!(score(fen, "MOVE G1H1\nGO DEPTH 2") < -500);
    for rounds in [1, 20, 200] {
        assert_eq!(
            score(fen, &(round.repeat(rounds) + "MOVE G1H1\nGO DEPTH 2")),
            0
        );
    }
}

#[test]
fn fifty_moves_draw_unless_the_last_mates() {
    assert_eq!(score("7k/8/8/8/8/8/8/KQ6 w - - 98 90", "GO DEPTH 4"), 0);
    assert_eq!(
        score("7k/8/6K1/8/8/8/8/1Q6 w - - 99 90", "GO DEPTH 4"),
        MATE_SCORE - 1
    );
}

#[test]
fn a_lone_minor_piece_is_a_draw_and_its_search_ends() {
    let answer = best("7k/8/8/8/8/8/8/KB6 w - -", "GO");
    assert_eq!((field(&answer, "SCORE"), field(&answer, "DEPTH")), (0, 60));
}

#[test]
fn the_deepest_search_stays_within_the_records() {
    let answer = best(
        "k7/8/8/p1p1p1p1/P1P1P1P1/8/8/K7 w - -",
        "SET BAD 0\nGO DEPTH 9999 NODES 1000000",
    );
    assert_eq!(field(&answer, "DEPTH"), 60);
}
