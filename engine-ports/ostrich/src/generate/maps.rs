//! The attack and defend maps, and the change list that takes a move back out of them.
//!
//! A move alters only the attacks of the pieces that move or are taken, and the lines that run
//! through the squares they leave and enter. Nothing else is looked at.

use ironmate_machine::nova::{Generated, Int, Table};

use crate::geometry::{Direction, Square, TURN, direction, direction_limit, first_direction, step};
use crate::pieces::{EMPTY, KING, PIECES, PieceSet, Side, Slot, slides};
use crate::position::Board;
use crate::position::army::Armies;
use crate::tables;

/// A change is an entry of the maps, and then what it held before. Counting them in words spares
/// the hottest loops a multiplication.
const CHANGE_WORDS: Int = 2;
const CHANGE_LIST_LENGTH: usize = 1440;

/// No move makes more changes. The worst is a capture or castling, with five groups of up to 27:
/// the attacks removed and added, and the lines opened and closed.
const MOST_CHANGES: Int = 5 * 27;

/// What it is worth to each side to control each square.
pub static SQUARE_WORTH: Generated<Int, 128> = Generated::new(tables::square_worth);

/// How much control by each piece counts for White. The queen's is cheap, as she is easily chased.
static CONTROL_WEIGHTS: Table<Int, PIECES> = Table([0, -1, -3, -4, -4, -2, 0, 2, 4, 4, 3, 1, 0]);

#[derive(Default)]
pub struct Maps {
    /// The weighted sum of the squares that White's pieces control, less Black's.
    pub control: Int,
    changes_made: Int,
    /// For each side and square, the pieces that could capture there. They attack an enemy that
    /// stands on it and defend a friend.
    cover: Table<PieceSet, 128>,
    changes: Table<Int, CHANGE_LIST_LENGTH>,
}

/// The amount to add to an entry of the maps: a piece's bit, or its negative.
#[derive(Clone, Copy)]
struct Adjustment(u16);

impl Adjustment {
    fn adding(slot: Slot) -> Adjustment {
        Adjustment(PieceSet::only(slot).0)
    }

    fn removing(slot: Slot) -> Adjustment {
        Adjustment(PieceSet::only(slot).0.wrapping_neg())
    }
}

impl Maps {
    pub fn cover(&self, side: Side, square: Square) -> PieceSet {
        self.cover[side.0 + square]
    }

    pub fn clear(&mut self) {
        for entry in 0..128 {
            self.cover[entry] = PieceSet::NONE;
        }
        self.control = 0;
        self.changes_made = 0;
    }

    /// Enters the attacks of the piece on `square`.
    pub fn add_piece(&mut self, board: &Board, square: Square, slot: Slot) {
        let control = self.adjust_attacks(board, square, Adjustment::adding(slot));
        self.control += control;
    }

    /// Withdraws the attacks of the piece on `square`.
    pub fn remove_piece(&mut self, board: &Board, square: Square, slot: Slot) {
        let control = self.adjust_attacks(board, square, Adjustment::removing(slot));
        self.control -= control;
    }

    /// Extends the lines that stopped at `square`, which has been vacated.
    pub fn open_lines(&mut self, board: &Board, armies: &Armies, square: Square) {
        self.adjust_lines(board, armies, square, true);
    }

    /// Cuts the lines that run through `square`, which is about to be occupied.
    pub fn close_lines(&mut self, board: &Board, armies: &Armies, square: Square) {
        self.adjust_lines(board, armies, square, false);
    }

    pub fn changes_made(&self) -> Int {
        self.changes_made
    }

    /// Whether the change list is sure to hold another move.
    pub fn has_room(&self) -> bool {
        self.changes_made - (CHANGE_LIST_LENGTH as Int - MOST_CHANGES * CHANGE_WORDS) <= 0
    }

    pub fn forget_changes(&mut self) {
        self.changes_made = 0;
    }

    /// Reverses changes until only `kept` words of them remain.
    #[inline(never)]
    pub fn undo_changes(&mut self, kept: Int) {
        let mut index = self.changes_made;
        while index != kept {
            index -= CHANGE_WORDS;
            self.cover[self.changes[index]] = PieceSet(self.changes[index + 1] as u16);
        }
        self.changes_made = kept;
    }

    /// Adjusts every square that the piece on `origin` attacks, and returns its control.
    #[inline(never)]
    fn adjust_attacks(&mut self, board: &Board, origin: Square, by: Adjustment) -> Int {
        let piece = board[origin];
        let side = Side::of(piece);
        let limit = direction_limit(piece);
        let mut heading = first_direction(piece);
        let mut worth = 0;
        if slides(piece) {
            while heading != limit {
                worth = self.trace(board, side, origin, heading, by, worth);
                heading += TURN;
            }
        } else {
            while heading != limit {
                let square = step(origin, heading);
                if square >= 0 {
                    worth += self.adjust(side.0 + square, by);
                }
                heading += TURN;
            }
        }
        worth * CONTROL_WEIGHTS[KING + piece]
    }

    fn adjust_lines(&mut self, board: &Board, armies: &Armies, square: Square, opening: bool) {
        let mut side = Side::WHITE;
        loop {
            let army = armies.of(side);
            let mut sliders = self.cover(side, square).among(army.sliders);
            while sliders.any() {
                let slot = sliders.first();
                sliders = sliders.rest();
                let heading = direction(army.squares[slot], square);
                let mut weight = CONTROL_WEIGHTS[KING + army.pieces[slot]];
                let mut by = Adjustment::adding(slot);
                if !opening {
                    weight = -weight;
                    by = Adjustment::removing(slot);
                }
                let worth = self.trace(board, side, square, heading, by, 0);
                self.control += worth * weight;
            }
            if side == Side::BLACK {
                return;
            }
            side = Side::BLACK;
        }
    }

    /// Adjusts the squares beyond `origin`, up to and including the first piece. Returns `worth`
    /// with theirs added.
    #[inline(always)]
    fn trace(
        &mut self,
        board: &Board,
        side: Side,
        origin: Square,
        heading: Direction,
        by: Adjustment,
        mut worth: Int,
    ) -> Int {
        let mut square = step(origin, heading);
        while square >= 0 {
            worth += self.adjust(side.0 + square, by);
            if board[square] != EMPTY {
                break;
            }
            square = step(square, heading);
        }
        worth
    }

    #[inline(always)]
    fn adjust(&mut self, entry: Int, by: Adjustment) -> Int {
        let before = self.cover[entry];
        self.changes[self.changes_made] = entry;
        self.changes[self.changes_made + 1] = before.0 as Int;
        self.changes_made += CHANGE_WORDS;
        self.cover[entry] = PieceSet(before.0.wrapping_add(by.0));
        SQUARE_WORTH[entry]
    }
}
