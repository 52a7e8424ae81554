//! The shared geometry against cozy-chess, and the shared answers.

use cozy_chess::{BitBoard, Color, Square};
use ironmate_bitboard::chess::{BISHOP, BLACK, KING, KNIGHT, MISSING, PAWN, QUEEN, ROOK, WHITE};
use ironmate_bitboard::console::{Console, Setting, Task};
use ironmate_bitboard::host::{between, reach};
use ironmate_bitboard::moves::{Move, PLAIN};
use ironmate_bitboard::setup::{KIND_OF, king_can_be_taken, piece_on, protocol_kind};
use ironmate_machine::host::transcript;
use ironmate_protocol::cray::EMPTY;
use ironmate_testing::{START, games, lines, position, read_request, seeded};
use proptest::prelude::*;

#[test]
fn the_geometry_is_the_oracles() {
    let ours = |set: BitBoard| set.0.reverse_bits();
    for from in Square::ALL {
        let (bishop, rook) = (
            cozy_chess::get_bishop_rays(from),
            cozy_chess::get_rook_rays(from),
        );
        for (piece, theirs) in [
            (KING, cozy_chess::get_king_moves(from)),
            (PAWN, cozy_chess::get_pawn_attacks(from, Color::White)),
            (
                PAWN + BLACK,
                cozy_chess::get_pawn_attacks(from, Color::Black),
            ),
            (KNIGHT, cozy_chess::get_knight_moves(from)),
            (BISHOP + BLACK, bishop),
            (ROOK, rook),
            (QUEEN, bishop | rook),
            (MISSING, BitBoard::EMPTY),
        ] {
            assert_eq!(reach(piece, from as i32), ours(theirs), "{piece} {from}");
        }
        for to in Square::ALL {
            let theirs = cozy_chess::get_between_rays(from, to);
            assert_eq!(between(from as i32, to as i32), ours(theirs), "{from}{to}");
        }
    }
}

#[test]
fn pieces_are_translated_both_ways() {
    let setup = read_request(&position(START)).setup;
    let pieces = [3, 8, 30, 60].map(|square| piece_on(&setup, square));
    assert_eq!(pieces, [QUEEN + WHITE, PAWN + WHITE, MISSING, KING + BLACK]);
    for given in EMPTY..7 {
        assert_eq!(protocol_kind(KIND_OF[given]), given);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_king_can_be_taken_just_when_it_is_left_in_check(game in games(200)) {
        for (_, board) in &game.steps {
            let mut setup = read_request(&position(&board.to_string())).setup;
            prop_assert!(!king_can_be_taken(&setup), "{}", board);
            setup.white_to_move = !setup.white_to_move;
            prop_assert_eq!(king_can_be_taken(&setup), !board.checkers().is_empty(), "{}", board);
        }
    }
}

/// What an engine with nothing but a book prints.
fn ask(requests: &str) -> String {
    transcript(requests, || {
        let mut console = Console::default();
        loop {
            match console.next_task() {
                Task::Move => {
                    console.reply_move(Move::new(console.request.from, console.request.to, PLAIN));
                }
                Task::SetOption => console.reply_setting(&mut Setting::default()),
                _ => {}
            }
        }
    })
}

#[test]
fn an_option_is_taken_or_refused_for_its_name_or_its_value() {
    assert_eq!(
        ask("SET BOOK 1\nSET BOOK 2\nSET SEED 9999\nSET LUCK 1\n"),
        "OK\nERR BAD VALUE\nOK\nERR UNKNOWN OPTION\n"
    );
}

#[test]
fn the_book_answers_by_its_seed_until_it_is_left_or_turned_off() {
    let answers = |before: &str| lines(&ask(&format!("{before}GO\n")), "BEST").len();
    assert_eq!(["", "MOVE E2E4\n", "MOVE A2A4\nNEW\n"].map(answers), [1; 3]);
    let silent = ["MOVE A2A4\n", "SET BOOK 0\n", &position(START)];
    assert_eq!(silent.map(answers), [0; 3]);
    let choice = |seed| ask(&format!("SET SEED {seed}\nGO\n"));
    assert!((1..20).any(|seed| choice(seed) != choice(0)));
}
