//! The rules of chess, the maps and the lists.

use cozy_chess::{BitBoard, Board, Color, Piece, Square};
use ironmate_machine::host::transcript;
use proptest::prelude::*;

use super::support::*;
use crate::generate::legality::is_legal_quiet;
use crate::generate::threats::{en_prise, exchange, pinned};
use crate::generate::{self};
use crate::moves::Move;
use crate::ostrich81;
use crate::pieces::{PieceSet, Side};
use crate::position::Position;
use crate::search::Searcher;
use crate::search::plausibility::is_quiet;

#[test]
fn perft_matches_every_count_to_depth_four() {
    ironmate_testing::check_perft(|requests| transcript(requests, ostrich81::main), 4);
}

fn squares_of(position: &Position, side: Side, pieces: PieceSet) -> BitBoard {
    let army = position.armies.of(side);
    let listed = (0..16).filter(|&slot| pieces.has(slot));
    listed
        .map(|slot| Square::index(army.squares[slot] as usize))
        .collect()
}

/// The pieces of one colour that attack a square, by the library's tables.
fn attackers(board: &Board, colour: Color, target: Square) -> BitBoard {
    let straight = board.pieces(Piece::Rook) | board.pieces(Piece::Queen);
    let diagonal = board.pieces(Piece::Bishop) | board.pieces(Piece::Queen);
    let all = (cozy_chess::get_rook_moves(target, board.occupied()) & straight)
        | (cozy_chess::get_bishop_moves(target, board.occupied()) & diagonal)
        | (cozy_chess::get_knight_moves(target) & board.pieces(Piece::Knight))
        | (cozy_chess::get_king_moves(target) & board.pieces(Piece::King))
        | (cozy_chess::get_pawn_attacks(target, !colour) & board.pieces(Piece::Pawn));
    all & board.colors(colour)
}

/// Checks all that is kept incrementally, against the library and against a position built afresh.
fn check_against(searcher: &mut Searcher, board: &Board) {
    let position = &searcher.position;
    let mut fresh = super::support::searcher(&board.to_string());
    assert_eq!(position.board, fresh.position.board, "{board}");
    assert_eq!(
        position.maps.control, fresh.position.maps.control,
        "{board}"
    );
    for (side, colour) in [(Side::WHITE, Color::White), (Side::BLACK, Color::Black)] {
        for target in Square::ALL {
            let cover = squares_of(position, side, position.maps.cover(side, target as i16));
            assert_eq!(
                cover,
                attackers(board, colour, target),
                "{target} in {board}"
            );
        }
    }
    let ours = board.colors(board.side_to_move());
    let pins = pinned(position, position.side);
    assert_eq!(
        squares_of(position, position.side, pins),
        board.pinned() & ours,
        "{board}"
    );

    searcher.evaluator.set_root(position);
    if position.ply == 0 {
        let score = searcher.evaluator.score(position);
        assert_eq!(score, fresh.evaluator.score(&fresh.position), "{board}");
    }

    searcher.list.top = 0;
    generate::all(position, &mut searcher.list);
    let mut found: Vec<u16> = (0..searcher.list.top)
        .map(|at| searcher.list.at(at).0)
        .collect();
    let mut legal: Vec<u16> = legal_moves(board).iter().map(|text| uci(text).0).collect();
    found.sort_unstable();
    legal.sort_unstable();
    assert_eq!(found, legal, "{board}");

    for killer in (0..64).flat_map(|from| (0..64).map(move |to| Move::new(from, to))) {
        if is_legal_quiet(position, pins, killer) {
            assert!(
                legal.contains(&killer.0) && is_quiet(position, killer),
                "{board}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn maps_pins_and_moves_stay_right_through_random_games(
        fen in prop::sample::select(vec![START, KIWIPETE, PROMOTIONS]),
        choices in prop::collection::vec(0..1000_usize, 150),
    ) {
        let mut searcher = searcher(fen);
        let mut before: Board = fen.parse().unwrap();
        for (played, board) in random_game(fen, &choices) {
            searcher.position.make(uci(&played));
            check_against(&mut searcher, &board);
            // Taking a move back only reads the change list.
            searcher.position.unmake();
            check_against(&mut searcher, &before);
            searcher.position.make(uci(&played));
            searcher.position.commit();
            before = board;
        }
    }
}

#[test]
fn pieces_are_en_prise_if_undefended_or_attacked_by_less() {
    // The knight hangs, the defended rook is attacked by a pawn, and the pawn on g2 is safe.
    let searcher = searcher("1r2k1r1/8/8/4p3/3R4/2P5/1N4P1/6K1 w - -");
    let position = &searcher.position;
    let listed = squares_of(position, Side::WHITE, en_prise(position, Side::WHITE));
    assert_eq!(listed, Square::B2.bitboard() | Square::D4.bitboard());
}

#[test]
fn an_exchange_stops_when_it_no_longer_pays() {
    for (fen, played, outcome) in [
        ("4k3/8/8/3p4/8/8/8/3RK3 w - -", "d1d5", 100),
        ("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "d1d5", -400),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
        ("3rk3/8/5n2/3p4/8/2N5/8/3RK3 w - -", "c3d5", -225),
        ("8/8/4k3/3p4/8/2N5/8/3RK3 w - -", "d1d5", 100),
        ("4k3/8/4p3/8/8/8/8/3QK3 w - -", "d1d5", -950),
    ] {
        assert_eq!(
            exchange(&searcher(fen).position, uci(played)),
            outcome,
            "{fen}"
        );
    }
}

#[test]
fn what_is_refused_changes_nothing() {
    for engine in BOTH {
        let requests = [
            pos("4k3/8/8/8/8/8/8/K3R3 w - -"),
            pos("8/8/8/8/8/8/8/Kk6 w - -"),
            moves("e2e5 e2e4q"),
            "SET CPUS 2\nSET SELECT 2\nSET HASH 4\nPERFT 2\n".into(),
        ];
        assert_eq!(
            transcript(&requests.concat(), engine),
            "ERR ILLEGAL POSITION\nERR ILLEGAL POSITION\nERR ILLEGAL MOVE\nERR ILLEGAL MOVE\n\
             ERR BAD VALUE\nERR BAD VALUE\nERR UNKNOWN OPTION\nPATHS 400\nOK\n"
        );
    }
}
