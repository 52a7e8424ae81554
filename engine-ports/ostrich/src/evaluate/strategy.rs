//! The strategies that guide Ostrich 81 for a dozen moves after its book.
//!
//! The record says only that there were some, so these are ours: the maxims of any primer. A plan
//! is drawn up at the root, and scores the first move of each line, so deeper nodes pay nothing.
//! Squares are named as White sees them.

use ironmate_machine::nova::{Int, Table};
use ironmate_protocol::nova::{WHITE_KINGSIDE, WHITE_QUEENSIDE};

use crate::generate::threats::en_prise;
use crate::geometry::{A1, B1, C1, D1, E1, F1, G1, NOWHERE, ONE_RANK, Square, file, rank, seen_by};
use crate::pieces::{BISHOP, EMPTY, KNIGHT, PAWN, Piece, PieceSet, QUEEN, ROOK, Side};
use crate::position::{Made, Position};

const DEVELOPS: Int = 10;
const DELAYS_DEVELOPMENT: Int = -12;
const CASTLES: Int = 20;
const LOOSENS_KING: Int = -16;
const BREAKS: Int = 16;
/// Twice this for a file with no pawn at all.
const ROOK_ON_FILE: Int = 7;
const BLOCKS_C_PAWN: Int = -25;
const QUEEN_RAID: Int = -40;
const PAWN_RAID: Int = -12;
/// Without this the search would put off a capture, to collect a reward from the plan first.
const TAKES_AT_ONCE: Int = CASTLES;

const C2: Square = C1 + ONE_RANK;
const C3: Square = C1 + 2 * ONE_RANK;
const D3: Square = D1 + 2 * ONE_RANK;
const E3: Square = E1 + 2 * ONE_RANK;
const F3: Square = F1 + 2 * ONE_RANK;
const G3: Square = G1 + 2 * ONE_RANK;
const C4: Square = C1 + 3 * ONE_RANK;
const D4: Square = D1 + 3 * ONE_RANK;
const E4: Square = E1 + 3 * ONE_RANK;
const F4: Square = F1 + 3 * ONE_RANK;
const C5: Square = C1 + 4 * ONE_RANK;
const D5: Square = D1 + 4 * ONE_RANK;
const E5: Square = E1 + 4 * ONE_RANK;
const F5: Square = F1 + 4 * ONE_RANK;
const D6: Square = D1 + 5 * ONE_RANK;
const E6: Square = E1 + 5 * ONE_RANK;

/// A fixed centre, and the pawn break that it calls for.
#[derive(Clone, Copy)]
struct Centre {
    /// Our pawn, which one of theirs blocks.
    blocked: Square,
    /// Their pawn that the break attacks.
    target: Square,
    lever: Square,
}

const CENTRE_COUNT: usize = 8;

/// The first that fits is taken, so a chain is attacked at its base before its head.
#[rustfmt::skip]
static CENTRES: Table<Centre, CENTRE_COUNT> = Table([
    Centre { blocked: E5, target: E6, lever: F5 }, // The French, for White
    Centre { blocked: D5, target: D6, lever: C5 }, // The King's Indian, for White
    Centre { blocked: E3, target: D5, lever: C4 }, // The French, for Black
    Centre { blocked: E3, target: E4, lever: F3 },
    Centre { blocked: D3, target: E5, lever: F4 }, // The King's Indian, for Black
    Centre { blocked: D3, target: D4, lever: E3 },
    Centre { blocked: D4, target: D5, lever: C4 }, // The queen's pawn game
    Centre { blocked: E4, target: E5, lever: D4 }, // The king's pawn game
]);

/// What the side to move at the root should be doing.
#[derive(Default)]
pub struct Plan {
    side: Side,
    /// The minor pieces still at home.
    undeveloped: Int,
    may_castle: bool,
    /// The knight's file of the wing where the king is or will castle, or [`NOWHERE`].
    shelter: Int,
    /// The square that a pawn should break on, or [`NOWHERE`].
    lever: Square,
    /// The pieces that have a reason to move again.
    hanging: PieceSet,
    /// What a capture earns, which is nothing unless an enemy piece is en prise.
    capture: Int,
}

impl Plan {
    /// Draws up the plan for the side to move.
    #[inline(never)]
    pub fn choose(&mut self, position: &Position) {
        self.side = position.side;
        self.hanging = en_prise(position, self.side);
        let prey = en_prise(position, self.side.opponent());
        self.capture = if prey.any() { TAKES_AT_ONCE } else { 0 };
        self.undeveloped = 0;
        for square in B1..=G1 {
            let piece = self.piece_on(position, square);
            self.undeveloped += Int::from(piece == KNIGHT || piece == BISHOP);
        }
        let rights = position.castling_rights();
        let king = file(position.ours().king());
        self.may_castle = rights & (WHITE_KINGSIDE + WHITE_QUEENSIDE) != 0;
        self.shelter = if rights & WHITE_KINGSIDE != 0 || king > E1 {
            G1
        } else if self.may_castle || king < D1 {
            B1
        } else {
            NOWHERE
        };
        self.lever = self.find_lever(position);
    }

    fn find_lever(&self, position: &Position) -> Square {
        for index in 0..CENTRE_COUNT as Int {
            let centre = &CENTRES[index];
            if self.piece_on(position, centre.blocked) == PAWN
                && self.piece_on(position, centre.blocked + ONE_RANK) == -PAWN
                && self.piece_on(position, centre.target) == -PAWN
            {
                let mut behind = centre.lever - ONE_RANK;
                while behind >= 0 {
                    if self.piece_on(position, behind) == PAWN {
                        return centre.lever;
                    }
                    behind -= ONE_RANK;
                }
            }
        }
        NOWHERE
    }

    /// How well the move just made from the root serves the plan, for the side that made it.
    #[inline(never)]
    pub fn score(&self, position: &Position, made: &Made) -> Int {
        let from = seen_by(self.side, made.played.origin());
        let to = seen_by(self.side, made.played.target());
        let kind = made.piece.abs();
        if made.victim != EMPTY {
            let is_raid = kind == QUEEN && made.victim.abs() == PAWN && self.is_early_on_flank(to);
            return if is_raid { QUEEN_RAID } else { self.capture };
        }
        if made.is_castling() {
            CASTLES
        } else if kind == PAWN {
            self.pawn_move(position, to)
        } else if kind == ROOK && !self.may_castle {
            self.file_worth(position, file(to)) - self.file_worth(position, file(from))
        } else if to == C3 && self.needs_c_pawn(position) {
            BLOCKS_C_PAWN
        } else if rank(from) == 0 && (kind == KNIGHT || kind == BISHOP) {
            DEVELOPS
        } else if self.undeveloped > 1 && !self.hanging.has(position.slots[made.played.target()]) {
            DELAYS_DEVELOPMENT
        } else {
            0
        }
    }

    fn pawn_move(&self, position: &Position, to: Square) -> Int {
        if self.lever != NOWHERE && file(to) == file(self.lever) {
            return if to == self.lever { BREAKS } else { 0 };
        }
        if self.shelter != NOWHERE && (file(to) - self.shelter).abs() <= 1 {
            let is_fianchetto = to == G3 && self.piece_on(position, F1) == BISHOP;
            let makes_air = rank(to) == 2 && (file(to) == A1 || file(to) > G1);
            return if is_fianchetto || makes_air {
                0
            } else {
                LOOSENS_KING
            };
        }
        if rank(to) > 2 && self.is_early_on_flank(to) {
            PAWN_RAID
        } else {
            0
        }
    }

    /// Whether a square is on a rook's or knight's file, while there is still work to do at home.
    #[inline(never)]
    fn is_early_on_flank(&self, square: Square) -> bool {
        (self.undeveloped != 0 || self.may_castle) && (file(square) < C1 || file(square) > F1)
    }

    /// A rook belongs on a file that is open, half open, or to be opened by the break.
    #[inline(never)]
    fn file_worth(&self, position: &Position, rook_file: Int) -> Int {
        if position.armies.of(self.side).pawn_ranks[rook_file + 1] != 0 {
            let will_open = self.lever != NOWHERE && rook_file == file(self.lever);
            if will_open { ROOK_ON_FILE } else { 0 }
        } else if position.armies.of(self.side.opponent()).pawn_ranks[rook_file + 1] != 0 {
            ROOK_ON_FILE
        } else {
            2 * ROOK_ON_FILE
        }
    }

    /// Whether this is a queen's pawn game, in which the c-pawn has yet to move.
    fn needs_c_pawn(&self, position: &Position) -> bool {
        self.lever == C4
            && self.piece_on(position, C2) == PAWN
            && self.piece_on(position, E4) != PAWN
    }

    /// What stands on a square, positive if it is ours.
    #[inline(never)]
    fn piece_on(&self, position: &Position, square: Square) -> Piece {
        self.side.signed(position.board[seen_by(self.side, square)])
    }
}
