//! The evaluation's symmetry, its terms and its rules for endings.

use ironmate_machine::host::transcript;
use ironmate_testing::{field, games, lines, reversed, seeded};
use proptest::prelude::*;

use super::board;
use crate::evaluate::Evaluator;

fn evaluate(fen: &str) -> i32 {
    Box::<Evaluator>::default().evaluate(&board(fen))
}

fn printed_terms(fen: &str) -> String {
    transcript("", || Box::<Evaluator>::default().print_terms(&board(fen)))
}

fn term(name: &str, fen: &str) -> i64 {
    field(&printed_terms(fen).replace('\n', " "), name)
}

#[test]
fn each_term_prefers_what_it_should() {
    for (name, better, worse) in [
        (
            "MATERIAL",
            "4k3/p7/8/8/8/8/P7/R3K3",
            "4k3/p7/8/8/8/8/P7/N3K3",
        ),
        (
            "PLACEMENT",
            "4k3/p7/8/8/3N4/8/P7/4K3",
            "4k3/p7/8/8/8/8/P7/4K2N",
        ),
        (
            "MOBILITY",
            "4k3/8/8/8/8/8/2P5/B3K3",
            "4k3/8/8/8/8/8/1P6/B3K3",
        ),
        (
            "PAWN-STRUCTURE",
            "4k3/8/8/8/8/2P5/1P6/4K3",
            "4k3/8/8/8/8/2P5/2P5/4K3",
        ),
        (
            "PASSED-PAWNS",
            "4k3/7p/1P6/8/8/8/8/4K3",
            "4k3/1p6/1P6/8/8/8/8/4K3",
        ),
        (
            "KING-SAFETY",
            "rq2k3/8/8/8/8/8/5PPP/RQ4K1",
            "rq2k3/8/8/8/5PPP/8/8/RQ4K1",
        ),
        (
            "OFFICERS",
            "4k3/p7/8/8/8/8/P7/2B1KB2",
            "4k3/p7/8/8/8/8/P7/2B1KN2",
        ),
        (
            "THREATS",
            "4k3/8/2n1r3/3P4/8/8/8/K7",
            "4k3/8/2n1r3/8/3P4/8/8/K7",
        ),
    ] {
        let [better, worse] = [better, worse].map(|pieces| term(name, &format!("{pieces} w - -")));
        assert!(better > worse, "{name}: {better} against {worse}");
    }
}

#[test]
fn a_king_hides_in_the_opening_and_comes_out_in_the_ending() {
    let gain = |first_rank: &str, last_rank: &str| {
        let placement =
            |fourth, first| format!("{last_rank}/8/8/8/{fourth}/8/8/{first_rank}{first} w - -");
        term("PLACEMENT", &placement("5K2", "2")) - term("PLACEMENT", &placement("8", "K1"))
    };
    assert!(gain("RNBQRN", "rnbqrnk1") < 0);
    assert!(gain("5N", "5nk1") > 0);
}

#[test]
fn a_pawn_that_the_king_cannot_catch_is_worth_much_more() {
    let passer = |turn| term("PASSED-PAWNS", &format!("8/8/4k3/P7/8/8/8/K7 {turn} - -")).abs();
    assert!(passer("w") > passer("b") + 150);
}

#[test]
fn leads_that_cannot_win_shrink_and_a_bare_king_is_driven_to_a_corner() {
    assert!(evaluate("4k3/8/8/8/8/8/8/1N2K1N1 w - -") < 100);
    assert!(evaluate("2b1k3/8/8/8/8/8/8/R3K3 w - -") < 50);
    assert!(term("ENDING", "2b1k3/p7/8/8/8/8/PPP5/2B1K3 w - -") < 0);
    assert_eq!(term("ENDING", "1b2k3/p7/8/8/8/8/PPP5/2B1K3 w - -"), 0);
    let ending = |pieces| term("ENDING", &format!("{pieces} w - -"));
    assert!(ending("7k/8/5K2/8/8/8/8/R7") > ending("8/8/5K2/3k4/8/8/8/R7"));
    assert!(ending("7k/8/5K2/8/8/8/8/2B3N1") > ending("k7/8/2K5/8/8/8/8/2B3N1"));
}

#[test]
fn no_lead_looks_like_a_mate() {
    let score = evaluate("7k/8/8/8/8/QQ1QQQQ1/Q1QQRRB1/KBNN4 w - -");
    assert!((8_000..=14_000).contains(&score), "{score}");
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn colours_and_the_cache_make_no_difference(game in games(160)) {
        let mut used = Box::<Evaluator>::default();
        for (_, oracle) in &game.steps {
            let score = used.evaluate(&board(&oracle.to_string()));
            prop_assert_eq!(score, evaluate(&reversed(oracle).to_string()), "{}", oracle);
        }
    }

    #[test]
    fn the_terms_add_up_to_the_score(game in games(160)) {
        for (_, oracle) in game.steps.iter().step_by(5) {
            let fen = oracle.to_string();
            let printed = printed_terms(&fen);
            let value = |line: &&str| line.rsplit(' ').next().unwrap().parse::<i32>().unwrap();
            prop_assert_eq!(lines(&printed, "TERM").iter().map(value).sum::<i32>(), evaluate(&fen));
            prop_assert_eq!(value(&lines(&printed, "TOTAL")[0]), evaluate(&fen));
            if crate::evaluate::is_linear(&board(&fen)) {
                prop_assert_eq!(term("ENDING", &fen), 0);
            }
        }
    }
}

/// With no weights the score is zero, unless that of the pawns is remembered.
#[test]
fn the_pawns_are_remembered_unless_the_cache_is_off() {
    let ahead = board("4k3/8/8/8/8/8/PPP5/4K3 w - -");
    for is_off in [false, true] {
        let mut evaluator = Box::<Evaluator>::default();
        evaluator.pawns.is_off = is_off;
        evaluator.evaluate(&ahead);
        assert_eq!(
            evaluator.evaluate_by(&ahead, &Default::default()) == 0,
            is_off
        );
    }
}
