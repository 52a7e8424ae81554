//! The evaluation, term by term.

use proptest::prelude::*;

use super::{Engine, KIWIPETE, START, ask, games, lines, position, reversed, seeded};
use crate::evaluate::Terms;

fn evaluate(engine: &mut Engine, fen: &str) -> (i32, Terms) {
    engine.set_up(fen);
    let searcher = &mut *engine.searcher;
    (
        searcher.evaluator.evaluate(&searcher.board),
        searcher.evaluator.terms,
    )
}

/// Checks that in each pair of positions `term` is better for White in the first.
fn prefers(term: fn(&Terms) -> i32, pairs: &[(&str, &str)]) {
    let mut engine = Engine::at(START);
    for (better, worse) in pairs {
        let [high, low] = [better, worse]
            .map(|pieces| term(&evaluate(&mut engine, &format!("{pieces} w - -")).1));
        assert!(high > low, "{better} has {high} and {worse} has {low}");
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn reversing_the_colours_changes_nothing(game in games(400)) {
        let mut engine = Engine::at(START);
        for (_, board) in &game.steps {
            let (score, _) = evaluate(&mut engine, &board.to_string());
            let (mirrored, _) = evaluate(&mut engine, &reversed(board).to_string());
            prop_assert_eq!(score, mirrored, "{}", board);
        }
    }
}

#[test]
fn the_terms_shown_add_up_to_the_total() {
    for fen in [KIWIPETE, "8/8/8/3k4/8/1P6/8/R3K3 b - -"] {
        let printed = ask(&(position(fen) + "EVAL\n"));
        let value = |line: &&str| line.rsplit(' ').next().unwrap().parse::<i32>().unwrap();
        let sum: i32 = lines(&printed, "TERM").iter().map(value).sum();
        assert_eq!(lines(&printed, "TOTAL"), [sum.to_string()]);
    }
}

#[test]
fn mobility_counts_each_ray_up_to_its_first_piece() {
    let rook = "7k/8/8/8/3R4/8/8/7K";
    let bishop = "7k/8/8/8/3B4/8/8/7K";
    prefers(
        |terms| terms.mobility,
        &[
            (rook, "7k/8/3P4/8/3R4/8/8/7K"),
            (rook, "7k/8/8/8/3R4/8/3P4/7K"),
            (rook, "7k/8/8/8/1P1R4/8/8/7K"),
            (rook, "7k/8/8/8/3R1P2/8/8/7K"),
            (bishop, "7k/8/1P6/8/3B4/8/8/7K"),
            (bishop, "7k/8/5P2/8/3B4/8/8/7K"),
            (bishop, "7k/8/8/8/3B4/8/1P6/7K"),
            (bishop, "7k/8/8/8/3B4/8/5P2/7K"),
            ("7k/p7/8/8/3N4/8/8/7K", "7k/3p4/8/8/3N4/8/8/7K"),
        ],
    );
}

#[test]
fn doubled_isolated_and_backward_pawns_are_weak() {
    prefers(
        |terms| terms.pawn_structure,
        &[
            ("4k3/8/8/8/2P5/8/PP6/4K3", "4k3/8/8/8/1P6/8/PP6/4K3"),
            ("4k3/8/8/8/1P6/8/P7/4K3", "4k3/8/8/8/2P5/8/P7/4K3"),
            ("4k3/8/3p4/8/1P6/2P5/8/4K3", "4k3/8/8/3p4/1P6/2P5/8/4K3"),
        ],
    );
}

#[test]
fn a_passed_pawn_gains_as_it_nears_queening() {
    prefers(
        |terms| terms.passed_pawns,
        &[
            ("r3k3/8/1P6/8/8/8/8/R3K3", "r3k3/8/8/8/1P6/8/8/R3K3"),
            ("8/8/8/P4k2/8/8/8/4K3", "8/8/8/P2k4/8/8/8/4K3"),
        ],
    );
}

#[test]
fn a_king_is_safer_behind_pawns_and_far_from_the_enemy() {
    let safe = "r1bq1rk1/5ppp/2n5/8/8/2N5/5PPP/R1BQ1RK1";
    prefers(
        |terms| terms.king_safety,
        &[
            (safe, "r1bq1rk1/5ppp/2n5/8/6P1/2N5/5P1P/R1BQ1RK1"),
            (safe, "r1bq1rk1/5ppp/8/8/5n2/2N5/5PPP/R1BQ1RK1"),
        ],
    );
}

#[test]
fn knights_belong_in_the_centre_and_so_does_the_king_in_an_ending() {
    prefers(
        |terms| terms.placement,
        &[
            ("4k3/8/8/8/3N4/8/8/4K3", "4k3/8/8/8/N7/8/8/4K3"),
            ("4k3/8/8/8/4K3/8/8/8", "4k3/8/8/8/8/8/8/6K1"),
            (
                "rnbqkbnr/8/8/8/8/8/8/RNBQ1BKR",
                "rnbqkbnr/8/8/8/4K3/8/8/RNBQ1B1R",
            ),
        ],
    );
}

#[test]
fn pieces_like_open_files_outposts_and_a_pair_of_bishops() {
    prefers(
        |terms| terms.pieces,
        &[
            ("4k3/8/8/8/8/8/P7/1R2K3", "4k3/8/8/8/8/8/P7/R3K3"),
            ("4k3/p7/8/3N4/4P3/8/8/4K3", "4k3/2p5/8/3N4/4P3/8/8/4K3"),
            ("4k3/8/8/8/8/8/8/2B1KB2", "4k3/8/8/8/8/8/8/2B1KN2"),
        ],
    );
}

#[test]
fn pieces_that_cannot_force_mate_are_worth_nothing() {
    let mut engine = Engine::at(START);
    for pieces in ["8", "N7", "B7", "NN6", "B1B5"] {
        assert_eq!(
            evaluate(&mut engine, &format!("4k3/8/8/8/8/8/{pieces}/4K3 w - -")).0,
            0,
            "{pieces}"
        );
    }
    assert!(evaluate(&mut engine, "4k3/8/8/8/8/8/BN6/4K3 w - -").0 > 500);
}

#[test]
fn the_move_is_worth_something() {
    assert!(evaluate(&mut Engine::at(START), START).0 > 0);
}
