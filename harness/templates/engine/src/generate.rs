//! Listing moves, and finding attacks.

use crate::board::{Board, Move, Side, Square, UP, WHITE, for_side, is_on_board, square_at};
use crate::machine::{Int, Table};
use crate::protocol::{BISHOP, EMPTY, KING, KNIGHT, PAWN, QUEEN, ROOK};
use crate::protocol::{WHITE_KINGSIDE, WHITE_QUEENSIDE};

/// The steps of a rook, then of a bishop, then of a knight.
static STEPS: Table<Int, 16> = Table([
    1, -1, 16, -16, 15, -15, 17, -17, 14, -14, 18, -18, 31, -31, 33, -33,
]);

const CAPACITY: usize = 2048;
/// More moves than any position has.
const MOST_MOVES: Int = 321;

/// The moves of every position on the line being searched, each list above the last.
#[derive(Default)]
pub struct MoveStack {
    moves: Table<Move, CAPACITY>,
    pub top: Int,
}

impl MoveStack {
    pub fn get(&self, index: Int) -> Move {
        self.moves[index]
    }

    pub fn set(&mut self, index: Int, chosen: Move) {
        self.moves[index] = chosen;
    }

    pub fn has_room(&self) -> bool {
        self.top + MOST_MOVES <= CAPACITY as Int
    }

    /// Brings the most promising move at or above `index` to `index`, and returns it.
    pub fn pick(&mut self, index: Int) -> Move {
        let mut best = index;
        for other in index + 1..self.top {
            if self.moves[other].priority > self.moves[best].priority {
                best = other;
            }
        }
        let chosen = self.moves[best];
        self.moves[best] = self.moves[index];
        self.moves[index] = chosen;
        chosen
    }

    /// Adds the moves of the side to move. Some may leave its king in check.
    pub fn generate(&mut self, board: &Board) {
        for number in 0..64 {
            let from = square_at(number);
            match for_side(board.side, board.squares[from]) {
                PAWN => self.pawn_moves(board, from),
                KNIGHT => self.piece_moves(board, from, 8, 16, false),
                BISHOP => self.piece_moves(board, from, 4, 8, true),
                ROOK => self.piece_moves(board, from, 0, 4, true),
                QUEEN => self.piece_moves(board, from, 0, 8, true),
                KING => {
                    self.piece_moves(board, from, 0, 8, false);
                    self.castling_moves(board, from);
                }
                _ => {}
            }
        }
    }

    fn piece_moves(&mut self, board: &Board, from: Square, first: Int, end: Int, slides: bool) {
        for direction in first..end {
            let mut to = from + STEPS[direction];
            while is_on_board(to) && for_side(board.side, board.squares[to]) <= EMPTY {
                self.push(board, from, to, EMPTY);
                if !slides || board.squares[to] != EMPTY {
                    break;
                }
                to += STEPS[direction];
            }
        }
    }

    fn pawn_moves(&mut self, board: &Board, from: Square) {
        let forward = for_side(board.side, UP);
        let ahead = from + forward;
        if board.squares[ahead] == EMPTY {
            self.push_pawn_move(board, from, ahead);
            let is_unmoved = !is_on_board(from - forward - forward);
            if is_unmoved && board.squares[ahead + forward] == EMPTY {
                self.push(board, from, ahead + forward, EMPTY);
            }
        }
        self.pawn_capture(board, from, ahead - 1);
        self.pawn_capture(board, from, ahead + 1);
    }

    fn pawn_capture(&mut self, board: &Board, from: Square, to: Square) {
        if is_on_board(to)
            && (to == board.en_passant || for_side(board.side, board.squares[to]) < EMPTY)
        {
            self.push_pawn_move(board, from, to);
        }
    }

    fn push_pawn_move(&mut self, board: &Board, from: Square, to: Square) {
        if is_on_board(to + for_side(board.side, UP)) {
            return self.push(board, from, to, EMPTY);
        }
        for kind in KNIGHT..=QUEEN {
            self.push(board, from, to, kind);
        }
    }

    fn castling_moves(&mut self, board: &Board, king: Square) {
        // Black's rights are the two bits above White's.
        let rights = match board.side {
            WHITE => board.castling,
            _ => board.castling >> 2,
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
            && !is_attacked(board, king, -board.side)
            && !is_attacked(board, crossed, -board.side)
        {
            self.push(board, king, crossed + step, EMPTY);
        }
    }

    /// The greatest gain is tried first, and by the least piece.
    fn push(&mut self, board: &Board, from: Square, to: Square, promotion: Int) {
        let priority = match board.squares[to].abs() + promotion {
            EMPTY => 0,
            gain => 8 * gain - board.squares[from].abs(),
        };
        self.moves[self.top] = Move {
            from,
            to,
            promotion,
            priority,
        };
        self.top += 1;
    }
}

pub fn is_in_check(board: &Board, side: Side) -> bool {
    is_attacked(board, board.king(side), -side)
}

/// Looks outward from `square` for a piece of `attacker` that could come back the same way.
fn is_attacked(board: &Board, square: Square, attacker: Side) -> bool {
    for direction in 0..16 {
        let step = STEPS[direction];
        let mut from = square + step;
        while direction < 8 && is_on_board(from) && board.squares[from] == EMPTY {
            from += step;
        }
        if !is_on_board(from) {
            continue;
        }
        let is_adjacent = from == square + step;
        let attacks = match for_side(attacker, board.squares[from]) {
            PAWN => is_adjacent && matches!(for_side(attacker, step), -15 | -17),
            KNIGHT => direction >= 8,
            BISHOP => matches!(direction, 4..=7),
            ROOK => direction < 4,
            QUEEN => direction < 8,
            KING => is_adjacent && direction < 8,
            _ => false,
        };
        if attacks {
            return true;
        }
    }
    false
}
