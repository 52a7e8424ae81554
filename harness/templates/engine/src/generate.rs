//! Listing moves, and finding attacks.

use std::ops::Range;

use crate::board::{Board, Move, Piece, Side, Square, UP, is_on_board, square_at};
use crate::machine::Int;
use crate::protocol::{BISHOP, EMPTY, KING, KNIGHT, PAWN, QUEEN, ROOK};
use crate::protocol::{WHITE_KINGSIDE, WHITE_QUEENSIDE};

static ROOK_STEPS: [Int; 4] = [1, -1, 16, -16];
static BISHOP_STEPS: [Int; 4] = [15, -15, 17, -17];
static QUEEN_STEPS: [Int; 8] = [1, -1, 16, -16, 15, -15, 17, -17];
static KNIGHT_STEPS: [Int; 8] = [14, -14, 18, -18, 31, -31, 33, -33];

const CAPACITY: usize = 2048;
/// More moves than any position has.
const MOST_MOVES: usize = 321;

/// The moves of every position on the line being searched, each list above the last.
pub struct MoveStack {
    pub list: [Move; CAPACITY],
    pub top: usize,
}

impl Default for MoveStack {
    fn default() -> Self {
        Self {
            list: [Move::default(); CAPACITY],
            top: 0,
        }
    }
}

impl MoveStack {
    pub fn has_room(&self) -> bool {
        self.top + MOST_MOVES <= CAPACITY
    }

    /// Brings the most promising move at or above `index` to `index`, and returns it.
    pub fn pick(&mut self, index: usize) -> Move {
        let mut best = index;
        for other in index + 1..self.top {
            if self.list[other].priority > self.list[best].priority {
                best = other;
            }
        }
        self.list.swap(index, best);
        self.list[index]
    }

    /// Adds the moves of the side to move, and says where they are. Some may leave it in check.
    pub fn generate(&mut self, board: &Board) -> Range<usize> {
        let first = self.top;
        for from in (0..64).map(square_at) {
            match board.side.relative(board.squares[from]) {
                PAWN => self.pawn_moves(board, from),
                KNIGHT => self.piece_moves(board, from, &KNIGHT_STEPS, false),
                BISHOP => self.piece_moves(board, from, &BISHOP_STEPS, true),
                ROOK => self.piece_moves(board, from, &ROOK_STEPS, true),
                QUEEN => self.piece_moves(board, from, &QUEEN_STEPS, true),
                KING => {
                    self.piece_moves(board, from, &QUEEN_STEPS, false);
                    self.castling_moves(board, from);
                }
                _ => {}
            }
        }
        first..self.top
    }

    fn piece_moves(&mut self, board: &Board, from: Square, steps: &[Int], slides: bool) {
        for &step in steps {
            let mut to = from + step;
            while is_on_board(to) && board.side.relative(board.squares[to]) <= EMPTY {
                self.push(board, from, to, EMPTY);
                if !slides || board.squares[to] != EMPTY {
                    break;
                }
                to += step;
            }
        }
    }

    fn pawn_moves(&mut self, board: &Board, from: Square) {
        let forward = board.side.relative(UP);
        let ahead = from + forward;
        if board.squares[ahead] == EMPTY {
            self.push_pawn_move(board, from, ahead);
            let is_unmoved = !is_on_board(from - forward - forward);
            if is_unmoved && board.squares[ahead + forward] == EMPTY {
                self.push(board, from, ahead + forward, EMPTY);
            }
        }
        for to in [ahead - 1, ahead + 1] {
            let has_enemy = is_on_board(to) && board.side.relative(board.squares[to]) < EMPTY;
            if has_enemy || board.en_passant == Some(to) {
                self.push_pawn_move(board, from, to);
            }
        }
    }

    fn push_pawn_move(&mut self, board: &Board, from: Square, to: Square) {
        if is_on_board(to + board.side.relative(UP)) {
            return self.push(board, from, to, EMPTY);
        }
        for kind in KNIGHT..=QUEEN {
            self.push(board, from, to, kind);
        }
    }

    fn castling_moves(&mut self, board: &Board, king: Square) {
        // Black's rights are the two bits above White's.
        let rights = match board.side {
            Side::White => board.castling,
            Side::Black => board.castling >> 2,
        };
        if rights & WHITE_KINGSIDE != 0 {
            self.castle(board, king, 1);
        }
        if rights & WHITE_QUEENSIDE != 0 && board.squares[king - 3] == EMPTY {
            self.castle(board, king, -1);
        }
    }

    fn castle(&mut self, board: &Board, king: Square, step: Int) {
        let crossed = king + step;
        if board.squares[crossed] == EMPTY
            && board.squares[crossed + step] == EMPTY
            && !is_attacked(board, king, board.side.other())
            && !is_attacked(board, crossed, board.side.other())
        {
            self.push(board, king, crossed + step, EMPTY);
        }
    }

    /// The greatest gain is tried first, and by the least piece.
    fn push(&mut self, board: &Board, from: Square, to: Square, promotion: Piece) {
        let priority = match board.squares[to].abs() + promotion {
            EMPTY => 0,
            gain => 8 * gain - board.squares[from].abs(),
        };
        self.list[self.top] = Move {
            from,
            to,
            promotion,
            priority,
        };
        self.top += 1;
    }
}

pub fn is_in_check(board: &Board, side: Side) -> bool {
    is_attacked(board, board.king(side), side.other())
}

/// Looks outward from `square` for a piece of `attacker` that could come back the same way.
fn is_attacked(board: &Board, square: Square, attacker: Side) -> bool {
    let holds = |from: Square, kind: Piece| {
        is_on_board(from) && board.squares[from] == attacker.relative(kind)
    };
    for (direction, &step) in QUEEN_STEPS.iter().enumerate() {
        let mut from = square + step;
        while is_on_board(from) && board.squares[from] == EMPTY {
            from += step;
        }
        let slider = if direction < 4 { ROOK } else { BISHOP };
        if holds(from, slider) || holds(from, QUEEN) || holds(square + step, KING) {
            return true;
        }
    }
    let behind = square - attacker.relative(UP);
    holds(behind - 1, PAWN)
        || holds(behind + 1, PAWN)
        || KNIGHT_STEPS.iter().any(|step| holds(square + step, KNIGHT))
}
