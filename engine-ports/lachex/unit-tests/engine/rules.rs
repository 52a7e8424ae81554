//! The board and the move generator, against published counts and an independent library.

use ironmate_testing::{check_legal_moves, check_perft, check_refusals};
use proptest::prelude::*;

use super::{Engine, START, ask, games, lines, seeded};
use crate::chess::{BISHOP, BLACK, KNIGHT, MISSING, PAWN, QUEEN, ROOK, WHITE, bit, place};
use crate::generate::{can_make, captures, checks_after_move, loses_exchange, quiet_moves};
use crate::moves::{MOVE_BITS, Move};
use crate::tables::{INC, INC_ROW};

#[test]
fn perft_matches_the_suite_to_depth_four() {
    check_perft(ask, 4);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_legal_moves_of_long_random_games_are_the_oracles(game in games(700)) {
        check_legal_moves(ask, &game);
    }

    #[test]
    fn a_remembered_move_can_be_made_just_when_it_would_be_generated(game in games(80)) {
        let mut engine = Engine::at(&game.start.to_string());
        let mut seen = Vec::new();
        for (name, _) in &game.steps {
            let searcher = &mut *engine.searcher;
            if checks_after_move(&searcher.board) == 0 {
                let (board, list) = (&searcher.board, &mut searcher.moves);
                let middle = captures(board, board.enemy(), 0, list, 0);
                let end = quiet_moves(board, 0, list, middle);
                let generated = &searcher.moves.0[..end as usize];
                seen.extend_from_slice(generated);
                for &word in &seen {
                    let possible = can_make(&searcher.board, Move(word & MOVE_BITS), 0);
                    prop_assert_eq!(possible, generated.contains(&word), "{:x}", word);
                }
            }
            engine.play(name);
        }
    }
}

#[test]
fn pieces_are_numbered_as_described_and_keep_their_numbers() {
    let mut engine = Engine::at(START);
    let board = &engine.searcher.board;
    // a1, b1, a2, a8 and h7
    assert_eq!(
        [0, 1, 8, 56, 55].map(|square| board.man[square]),
        [1, 2, 9, 17, 32]
    );

    engine.play("A2A4 B7B5 A4B5 B8A6 B5B6 A8B8 B6A7 H7H6 A7B8Q");
    let board = &engine.searcher.board;
    assert_eq!(board.man[57], 9);
    assert_eq!((board.piece[9], board.square[9]), (QUEEN + WHITE, 57));
    assert_eq!(board.piece[17], MISSING);
    assert_eq!(board.bitboards[QUEEN + WHITE], bit(3) | bit(57));
}

#[test]
fn the_inc_array_holds_the_squares_in_between() {
    let word = |piece, from, to| INC[INC_ROW[place(piece, from)] + to];
    assert_eq!(word(BISHOP, 0, 27), bit(9) | bit(18));
    assert_eq!(word(ROOK, 0, 27), !0);
    assert_eq!(word(KNIGHT, 1, 18), 0);
    assert_eq!(
        (word(PAWN + WHITE, 12, 21), word(PAWN + BLACK, 12, 21)),
        (0, !0)
    );
    assert_eq!(
        INC_ROW[place(ROOK + WHITE, 5)],
        INC_ROW[place(ROOK + BLACK, 5)]
    );
}

#[test]
fn an_exchange_counts_defenders_and_pieces_behind_pieces() {
    for (fen, capture, loses) in [
        ("4k3/8/8/3p4/8/8/8/3RK3 w - -", "D1D5", false),
        ("3rk3/8/8/3p4/8/8/8/3RK3 w - -", "D1D5", true),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "D2D5", false),
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "D2D5", true),
        ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "D2D5", false),
        ("4k3/8/4p3/3p4/8/8/3R4/3RK3 w - -", "D2D5", true),
    ] {
        let mut engine = Engine::at(fen);
        let capture = engine.find(capture);
        assert_eq!(
            loses_exchange(&engine.searcher.board, capture, 400),
            loses,
            "{fen}"
        );
    }
}

#[test]
fn a_bad_request_is_refused_and_costs_nothing() {
    check_refusals(ask);
    let printed = ask("SET HASH 22\nSET CPUS 0\n");
    assert_eq!(lines(&printed, "ERR"), ["BAD VALUE"; 2]);
}
