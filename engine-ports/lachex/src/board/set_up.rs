//! Setting up a position, and numbering its pieces.

use ironmate_bitboard::draws::clock_key;
use ironmate_bitboard::setup::{KIND_OF, side_to_move};
use ironmate_machine::cray::{Int, Lanes, Table};
use ironmate_protocol::cray::{EMPTY, NO_SQUARE, Setup};

use super::{
    Accumulator, Board, FIFTY_MOVES, NO_PASS, PIECES_PER_SIDE, State, WHITE_KING, first_id,
};
use crate::chess::{BLACK, KING, MISSING, PAWN, WHITE, bit, file_of};
use crate::tables::BLACK_TO_MOVE;

/// By two of the protocol's castling bits, the squares of White's pieces that have not moved.
static CASTLING_HOMES: Table<u64, 4> = Table([0, 0x09 << 56, 0x88 << 56, 0x89 << 56]);

impl Board {
    /// Starts a game from a sound position.
    pub fn set_up(&mut self, setup: &Setup) {
        self.clear();
        // Kings have fixed numbers, and pieces on their home ranks have the first claim to theirs.
        for square in 0..64 {
            if KIND_OF[setup.squares[square].abs()] == KING {
                self.place_from_setup(setup, square);
            }
        }
        for square in 0..16 {
            self.place_from_setup(setup, square);
            self.place_from_setup(setup, 63 - square);
        }
        for square in 16..48 {
            self.place_from_setup(setup, square);
        }
        let rights = CASTLING_HOMES[setup.castling & 3] | CASTLING_HOMES[setup.castling >> 2] >> 56;
        let side = side_to_move(setup);
        self.begin(side, rights, setup.halfmove_clock.min(FIFTY_MOVES));
        if setup.en_passant != NO_SQUARE {
            self.open_en_passant(setup.en_passant, 0);
        }
    }

    /// Empties the board and forgets the game.
    pub fn clear(&mut self) {
        self.state = State::default();
        self.state.accumulator = Accumulator::EMPTY;
        self.passed_at = NO_PASS;
        Lanes::new(13).splat(0_u64).store(&mut self.bitboards, 0);
        Lanes::new(64).splat(0_i32).store(&mut self.man, 0);
        for id in 0..=2 * PIECES_PER_SIDE {
            self.piece[id] = MISSING;
            self.row[id] = id;
        }
        for age in 0..FIFTY_MOVES {
            self.history[age] = 0;
        }
    }

    /// Completes a position whose pieces have been put on a cleared board.
    pub fn begin(&mut self, side: Int, rights: u64, clock: Int) {
        self.side = side;
        if side == BLACK {
            self.state.signature.toggle(BLACK_TO_MOVE);
        }
        for kind in 1..7 {
            self.state.own |= self.bitboards[KIND_OF[kind] + side];
        }
        self.state.clock = clock;
        self.state.signature.index ^= clock_key(clock);
        self.set_rights(rights);
        self.history[FIFTY_MOVES] = self.state.signature.lock;
    }

    /// Puts down the piece that `setup` has on `square`, unless it is there already. It gets the
    /// number of the piece that starts on its file, or else the next that is free.
    fn place_from_setup(&mut self, setup: &Setup, square: Int) {
        let given = setup.squares[square];
        if given == EMPTY || self.state.occupied & bit(square) != 0 {
            return;
        }
        let side = if given > 0 { WHITE } else { BLACK };
        let kind = KIND_OF[given.abs()];
        let mut lane = match kind {
            KING => WHITE_KING - 1,
            PAWN => 8 + file_of(square),
            _ => file_of(square),
        };
        while self.piece[first_id(side) + lane] != MISSING {
            lane = (lane + 1) & (PIECES_PER_SIDE - 1);
        }
        self.put(first_id(side) + lane, kind + side, square);
    }
}
