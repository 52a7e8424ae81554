//! The board and its attack tables, against tables computed afresh by a chess library.

use cozy_chess::{
    BitBoard, Board as Oracle, Color, Piece, Square, get_bishop_moves, get_king_moves,
    get_knight_moves, get_pawn_attacks, get_rook_moves,
};
use ironmate_bitboard::chess::{BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, bit};
use ironmate_machine::cray::Int;
use ironmate_testing::{START, games, oracle_moves, seeded};
use proptest::prelude::*;

use super::{play, searcher_at};
use crate::bits::{PopCount, Scan};
use crate::board::{Attacks, Board};

fn set(squares: BitBoard) -> u64 {
    squares.0.reverse_bits()
}

fn attacks_afresh(oracle: &Oracle) -> Attacks {
    let mut attacks = Attacks::default();
    let occupied = oracle.occupied();
    for from in occupied {
        let side = oracle.color_on(from).unwrap();
        let targets = match oracle.piece_on(from).unwrap() {
            Piece::Pawn => get_pawn_attacks(from, side),
            Piece::Knight => get_knight_moves(from),
            Piece::Bishop => get_bishop_moves(from, occupied),
            Piece::Rook => get_rook_moves(from, occupied),
            Piece::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
            Piece::King => get_king_moves(from),
        };
        attacks.from[from as Int] = set(targets);
        attacks.combined[side as Int] |= set(targets);
        for to in targets {
            attacks.to[to as Int] |= bit(from as Int);
        }
    }
    attacks
}

fn assert_same(board: &Board, oracle: &Oracle) {
    assert_eq!(board.attacks, attacks_afresh(oracle), "{oracle}");
    assert_eq!(board.occupied, set(oracle.occupied()));
    assert_eq!(board.state.checkers, set(oracle.checkers()));
    let kinds = [PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING];
    let piece = |kind: Piece, side: Color| kinds[kind as usize] + side as Int;
    for side in Color::ALL {
        assert_eq!(board.by_side[side as Int], set(oracle.colors(side)));
        for kind in Piece::ALL {
            assert_eq!(
                board.pieces[piece(kind, side)],
                set(oracle.colored_pieces(side, kind))
            );
        }
    }
    for square in Square::ALL {
        let occupant = oracle.piece_on(square).zip(oracle.color_on(square));
        assert_eq!(
            board.squares[square as Int],
            occupant.map_or(0, |(kind, side)| piece(kind, side))
        );
    }
}

#[test]
fn a_move_rewrites_only_the_entries_that_it_changes() {
    let mut searcher = searcher_at(START);
    let (rook, corner) = (Square::A8 as Int, Square::B8 as Int);
    let mark = bit(Square::H5 as Int);
    let attacks = &mut searcher.board.attacks;
    attacks.from[rook] |= mark;
    attacks.to[corner] |= mark;
    attacks.combined[Color::Black as Int] |= bit(0);
    play(&mut searcher, "E2E4");
    let attacks = &searcher.board.attacks;
    assert_eq!(attacks.from[rook] & attacks.to[corner], mark);
    assert_ne!(attacks.combined[Color::Black as Int] & bit(0), 0);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_tables_are_right_after_each_move_and_each_take_back(game in games(60), by_table: bool, copies: bool) {
        let mut searcher = searcher_at(&game.start.to_string());
        searcher.board.scan = if by_table { Scan::Table } else { Scan::Instruction };
        searcher.board.copy_attacks(copies);
        let mut trail = Vec::new();
        let mut before = &game.start;
        for (name, after) in &game.steps {
            let state = searcher.board.state;
            for (other, legal) in oracle_moves(before).into_iter().step_by(5) {
                let made = play(&mut searcher, &other);
                let mut aside = before.clone();
                aside.play(legal);
                assert_same(&searcher.board, &aside);
                searcher.board.take_back(made);
            }
            trail.push((play(&mut searcher, name), before, state));
            assert_same(&searcher.board, after);
            before = after;
        }
        let afresh = searcher_at(&before.to_string());
        let tallies = |board: &Board| (board.key(), board.state.sliders, board.state.balance, board.state.force);
        prop_assert_eq!(tallies(&searcher.board), tallies(&afresh.board));
        for (made, before, state) in trail.into_iter().rev() {
            searcher.board.take_back(made);
            assert_same(&searcher.board, before);
            prop_assert_eq!(searcher.board.state, state);
        }
    }
}

#[test]
fn the_word_tables_scan_and_count_as_the_instructions_do() {
    for word in 1..=0xffff_u64 {
        for shift in [0, 16, 32, 48] {
            for set in [word << shift, (word << shift) | (((1 << shift) - 1) / 3)] {
                assert_eq!(Scan::Table.first(set), set.leading_zeros() as Int);
                assert_eq!(PopCount::Table.count(set), set.count_ones() as Int);
            }
        }
    }
}
