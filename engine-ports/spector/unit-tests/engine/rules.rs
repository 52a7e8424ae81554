//! Move generation, against published counts and a chess library.

use ironmate_testing::{
    KIWIPETE, check_legal_moves, check_perft, check_refusals, games, perft_suite, seeded,
};
use proptest::prelude::*;

use super::{ask, find, legal_moves, searcher_at};
use crate::generate::{is_legal, loses_material, pins};
use crate::moves::{CASTLING, EN_PASSANT, Move, PLAIN};

#[test]
fn perft_gives_the_published_counts() {
    check_perft(ask, 4);
    check_perft(|requests| ask(&format!("SET SCAN 0\n{requests}")), 3);
    check_perft(|requests| ask(&format!("SET COPY 0\n{requests}")), 4);
}

#[test]
fn bad_requests_are_refused() {
    check_refusals(ask);
    assert_eq!(ask("SET SCAN 2\nSET CPUS 2\n"), "ERR BAD VALUE\n".repeat(2));
}

/// Every move that any position could have left in a table.
fn check_recognition(fen: &str) {
    let mut searcher = searcher_at(fen);
    let legal = legal_moves(&mut searcher);
    let board = &searcher.board;
    if board.is_in_check() {
        return;
    }
    for kind in [PLAIN, EN_PASSANT, CASTLING, 5, 7, 9, 11] {
        for tried in (0..64 * 64).map(|path| Move::new(path / 64, path % 64, kind)) {
            assert_eq!(
                is_legal(board, pins(board), tried),
                legal.contains(&tried),
                "{tried:?} in {fen}"
            );
        }
    }
}

#[test]
fn a_remembered_move_is_accepted_only_where_it_is_legal() {
    perft_suite()
        .iter()
        .for_each(|(fen, _)| check_recognition(fen));
}

#[test]
fn an_exchange_counts_every_piece_who_can_join_it() {
    for (fen, capture, loses) in [
        (KIWIPETE, "E2A6", false),
        (KIWIPETE, "F3F6", true),
        ("4k3/8/2p5/3p4/8/8/8/3RK3 w - -", "D1D5", true),
        ("3rk3/8/8/3p4/8/8/8/3RK3 w - -", "D1D5", true),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "D2D5", false),
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "D2D5", true),
        ("8/8/4k3/3p4/8/8/8/3RK3 w - -", "D1D5", true),
        ("8/8/4k3/3p4/8/8/6B1/3RK3 w - -", "D1D5", false),
    ] {
        let mut searcher = searcher_at(fen);
        let capture = find(&mut searcher, capture);
        assert_eq!(loses_material(&searcher.board, capture), loses, "{fen}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_moves_listed_are_the_legal_ones(game in games(200)) {
        check_legal_moves(ask, &game);
        check_recognition(&game.steps[game.steps.len() / 2].1.to_string());
    }
}
