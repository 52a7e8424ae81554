//! Bounded exchange evaluation, against a full one that shares nothing with it.

use cozy_chess::{
    BitBoard, Board as Oracle, Color, Piece, Rank, Square, get_bishop_moves, get_king_moves,
    get_knight_moves, get_pawn_attacks, get_rook_moves,
};
use ironmate_testing::{KIWIPETE, games, oracle_moves, seeded};
use proptest::prelude::*;

use super::{board, find, legal_moves};
use crate::generate::exchange::play_out;

const WIDEST: i32 = 10_000;

fn worth(piece: Piece) -> i32 {
    [100, 325, 325, 500, 975, WIDEST][piece as usize]
}

/// The least valuable piece of `side` among `occupied` that attacks `target`.
fn cheapest(
    oracle: &Oracle,
    occupied: BitBoard,
    side: Color,
    target: Square,
) -> Option<(Piece, Square)> {
    Piece::ALL.into_iter().find_map(|piece| {
        let origins = match piece {
            Piece::Pawn => get_pawn_attacks(target, !side),
            Piece::Knight => get_knight_moves(target),
            Piece::Bishop => get_bishop_moves(target, occupied),
            Piece::Rook => get_rook_moves(target, occupied),
            Piece::Queen => get_bishop_moves(target, occupied) | get_rook_moves(target, occupied),
            Piece::King => get_king_moves(target),
        };
        let origin = (origins & occupied & oracle.colored_pieces(side, piece)).next_square()?;
        Some((piece, origin))
    })
}

/// What `side` gains by taking the `prey` on `target`, or by declining to.
fn recapture(oracle: &Oracle, occupied: BitBoard, side: Color, target: Square, prey: Piece) -> i32 {
    let Some((piece, origin)) = cheapest(oracle, occupied, side, target) else {
        return 0;
    };
    if prey == Piece::King {
        return WIDEST;
    }
    let promotes = piece == Piece::Pawn && target.rank() == Rank::Eighth.relative_to(side);
    let arrives = if promotes { Piece::Queen } else { piece };
    let reply = recapture(oracle, occupied ^ origin.bitboard(), !side, target, arrives);
    (worth(prey) + worth(arrives) - worth(piece) - reply).max(0)
}

fn full_exchange(oracle: &Oracle, chosen: cozy_chess::Move) -> i32 {
    let material = |board: &Oracle| {
        let side = oracle.side_to_move();
        let count = |side, piece| board.colored_pieces(side, piece).len() as i32;
        let surplus = |piece| worth(piece) * (count(side, piece) - count(!side, piece));
        Piece::ALL.into_iter().map(surplus).sum::<i32>()
    };
    let mut after = oracle.clone();
    after.play(chosen);
    // The library writes castling as a move to the rook's square, which is then empty.
    let reply = after.piece_on(chosen.to).map_or(0, |prey| {
        recapture(
            &after,
            after.occupied(),
            after.side_to_move(),
            chosen.to,
            prey,
        )
    });
    material(&after) - material(oracle) - reply
}

#[test]
fn x_rays_en_passant_promotions_and_kings_all_count() {
    for (fen, name, value) in [
        ("3r3k/8/8/3p4/8/8/3R4/7K w - -", "d2d5", -400),
        ("3r3k/8/8/3p4/8/8/3R4/3R3K w - -", "d2d5", 100),
        ("3r3k/3r4/8/3p4/8/8/3R4/3Q3K w - -", "d2d5", -400),
        // The rook on d1 sees d6 only once the captured pawn has gone.
        ("3r3k/8/8/3pP3/8/8/8/3R3K w - d6", "e5d6", 100),
        ("3r3k/8/8/3pP3/8/8/8/7K w - d6", "e5d6", 0),
        ("7k/P7/8/8/8/8/8/6K1 w - -", "a7a8n", 225),
        ("1r5k/P7/8/8/8/8/8/6K1 w - -", "a7a8q", -100),
        ("7k/8/8/8/8/7K/p7/1n4R1 w - -", "g1b1", -1050),
        ("6k1/5p2/8/6N1/8/8/8/7K w - -", "g5f7", -225),
        ("6k1/5p2/8/6N1/8/8/8/5R1K w - -", "g5f7", 100),
    ] {
        let board = board(fen);
        assert_eq!(
            board.exchange(find(&board, name), -WIDEST, WIDEST),
            value,
            "{fen}"
        );
        assert_eq!(board.loses_material(find(&board, name)), value < 0, "{fen}");
    }
}

#[test]
fn a_narrow_window_saves_work() {
    let probes = |fen, alpha, beta| {
        let board = board(fen);
        let captures = legal_moves(&board)
            .into_iter()
            .filter(|&m| !board.is_quiet(m));
        (captures.map(|m| play_out(&board, m, alpha, beta).probes)).sum::<i32>()
    };
    assert!(probes(KIWIPETE, -1, 0) < probes(KIWIPETE, -WIDEST, WIDEST));
    // A pawn that takes a knight cannot lose by it, so no attacker need be looked for.
    let defended = "7k/8/4p3/3n4/4P3/8/8/7K w - -";
    assert_eq!(probes(defended, -1, 0), 0);
    assert_eq!(probes(defended, -WIDEST, WIDEST), 2);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_bounded_exchange_is_the_full_one_clamped(game in games(60), alpha in -1100..1100, width in 1..700) {
        for (_, oracle) in &game.steps {
            let board = board(&oracle.to_string());
            let moves = legal_moves(&board);
            for (name, chosen) in oracle_moves(oracle) {
                let ours = *moves.iter().find(|&&legal| super::name(legal) == name).unwrap();
                let full = full_exchange(oracle, chosen);
                let windows = [(alpha, alpha + width), (full - 1, full), (full, full + 1), (-1, 0), (-WIDEST, WIDEST)];
                for (alpha, beta) in windows {
                    let bounded = board.exchange(ours, alpha, beta);
                    prop_assert_eq!(bounded, full.clamp(alpha, beta), "{} in {}", name, oracle);
                }
            }
        }
    }
}
