//! The scores that every engine must give to draws, and to positions that only look like them.

use std::ops::RangeInclusive;

use ironmate_protocol::cray::MATE;
use proptest::test_runner::TestRunner;

use crate::{Referee, drawish_games, field, lines, position, seeded};

/// The scores that a case allows, for the side to move.
type Scores = RangeInclusive<i64>;

const DRAWN: Scores = 0..=0;
const LOST: Scores = -(MATE as i64)..=-200;
const WON: Scores = 200..=MATE as i64;
const MATE_IN_ONE: Scores = MATE as i64 - 1..=MATE as i64 - 1;
const MATE_IN_TWO: Scores = MATE as i64 - 3..=MATE as i64 - 3;

/// A position, the moves played from it, the depths to search, and the right scores.
#[rustfmt::skip]
const CASES: [(&str, &str, RangeInclusive<u32>, Scores); 19] = [
    // The fifty moves run out, whatever the clock was given as.
    ("7k/8/8/4K3/8/8/8/3R4 w - - 96 103", "", 4..=6, DRAWN),
    ("7k/8/8/4K3/8/8/8/3R4 b - - 95 103", "", 5..=6, DRAWN),
    ("7k/8/8/4K3/8/8/8/3R4 w - - 101 103", "", 1..=3, DRAWN),
    ("7k/8/8/4K3/8/8/8/3R4 b - - 9999 9999", "", 1..=3, DRAWN),
    // A pawn's move or a capture starts them again.
    ("7k/8/8/4K3/8/8/P7/3R4 w - - 99 103", "", 1..=4, WON),
    ("7k/8/8/4K3/3n4/8/8/3R4 w - - 150 103", "", 1..=4, WON),
    // Mate on the hundredth ply stands, and one ply later is too late.
    ("7k/8/6K1/8/8/8/8/3R4 w - - 99 103", "", 2..=4, MATE_IN_ONE),
    ("7k/8/5K2/8/8/8/8/3R4 w - - 97 103", "", 4..=5, MATE_IN_TWO),
    ("7k/8/5K2/8/8/8/8/3R4 w - - 98 103", "", 2..=5, DRAWN),
    // The position after a double step can come again if no capture en passant was legal.
    ("1q1k2n1/8/8/8/8/8/2P5/K7 w - - 0 1", "C2C4 G8F6 A1A2 F6G8", 1..=3, DRAWN),
    ("1q1k2n1/8/8/8/3p4/8/2P5/K2R4 w - - 0 1", "C2C4 G8F6 A1A2 F6G8", 1..=3, DRAWN),
    ("1q1k2n1/8/8/8/2Pp4/8/8/K2R4 b - c3 0 1", "G8F6 A1A2 F6G8", 1..=3, DRAWN),
    ("1q2k1n1/8/8/8/3p4/8/2P5/K2R4 w - - 0 1", "C2C4 G8F6 A1A2 F6G8", 1..=2, LOST),
    // A right to castle that has been lost makes a difference.
    ("1q2k2r/8/8/8/8/8/6PP/6K1 b - - 0 1", "H8G8 G1H1 G8H8", 1..=2, DRAWN),
    ("1q2k2r/8/8/8/8/8/6PP/6K1 b k - 0 1", "H8G8 G1H1 G8H8", 1..=2, LOST),
    // Bishops of one colour cannot mate, however many there are.
    ("4k3/8/8/8/8/8/1B3B2/4K3 w - - 0 1", "", 1..=3, DRAWN),
    ("4k3/8/8/b7/8/8/1B3B2/3K4 b - - 0 1", "", 1..=3, DRAWN),
    ("4k3/8/8/8/8/8/1B2B3/4K3 w - - 0 1", "", 1..=3, WON),
    // The rook must be taken, and that is stalemate.
    ("7k/5Q2/8/8/8/8/PP6/Kr6 w - - 0 1", "", 2..=4, DRAWN),
];

/// Panics unless the engine, both as it starts and with the `exact` options that turn its pruning
/// off, gives the right score in positions that test one rule each, and finds every draw that can
/// be forced in some seeded random games.
pub fn check_draw_scores(ask: impl Fn(&str) -> String, exact: &str) {
    for options in ["", exact] {
        check_cases(&ask, options);
        let searches = (drawish_games(14), 1..=4_u32);
        let outcome = TestRunner::new(seeded(60)).run(&searches, |(game, depth)| {
            check_game(&ask, options, &game, depth);
            Ok(())
        });
        outcome.unwrap();
    }
}

fn check_cases(ask: impl Fn(&str) -> String, options: &str) {
    for (fen, moves, depths, expected) in CASES {
        let set_up = Referee::new(fen, moves).requests();
        for depth in depths {
            let score = scores(&ask, &format!("{options}{set_up}GO DEPTH {depth}\n"))[0];
            assert!(
                expected.contains(&score),
                "{options}{fen} {moves}: {score} at depth {depth}"
            );
        }
    }
}

/// Panics if a search to `depth`, after any move of `game`, scores a side as worse off when it can
/// force a draw within that depth. The engine keeps its tables from one search to the next.
fn check_game(ask: impl Fn(&str) -> String, options: &str, game: &Referee, depth: u32) {
    let turns = (game.moves.iter()).map(|name| format!("MOVE {name}\nGO DEPTH {depth}\n"));
    let (set_up, turns) = (position(&game.fen), String::from_iter(turns));
    let requests = format!("{options}{set_up}{turns}");
    let scores = scores(&ask, &requests);
    assert_eq!(scores.len(), game.moves.len());
    for (stage, score) in game.stages().zip(scores) {
        let [mover_holds, other_holds] = stage.can_hold(depth);
        assert!(
            !(mover_holds && score < 0 || other_holds && score > 0),
            "{options}{} {}: {score} at depth {depth}",
            stage.fen,
            stage.moves.join(" ")
        );
    }
}

fn scores(ask: impl Fn(&str) -> String, requests: &str) -> Vec<i64> {
    let printed = ask(requests);
    assert_eq!(lines(&printed, "ERR"), [""; 0], "{requests}");
    let answers = lines(&printed, "BEST").into_iter();
    answers.map(|answer| field(answer, "SCORE")).collect()
}
