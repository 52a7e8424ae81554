//! Setting up a position, from the protocol or from another CPU's snapshot.

use ironmate_bitboard::chess::{BLACK, KING, MISSING, QUEEN, bit, first};
use ironmate_bitboard::setup::{piece_on, side_to_move};
use ironmate_machine::cray::{Int, Lanes, Table};
use ironmate_protocol::cray::{NO_SQUARE, Setup};

use super::{Board, FIFTY_MOVES, State, key_of, key_of_rights, key_of_turn};

/// By two of the protocol's castling bits, the squares of White's rooks that may castle.
static CASTLERS: Table<u64, 4> = Table([0, 0x01 << 56, 0x80 << 56, 0x81 << 56]);

// A snapshot's first words are the board's sets, by piece.
const SET_COUNT: Int = 13;
const SIDE_WORD: Int = 13;
const KEY_WORD: Int = 14;
const OCCUPIED_WORD: Int = 15;
const OWN_WORD: Int = 16;
const CHECKERS_WORD: Int = 17;
const CASTLERS_WORD: Int = 18;
const EN_PASSANT_WORD: Int = 19;
const CLOCK_WORD: Int = 20;
pub const SNAPSHOT_WORDS: Int = 21;

/// A whole position, as words that a message can carry.
pub type Snapshot = Table<u64, { SNAPSHOT_WORDS as usize }>;

impl Board {
    /// Sets up a legal position.
    pub fn set_up(&mut self, setup: &Setup) {
        self.side = side_to_move(setup);
        self.state = State::default();
        self.sets = Table::default();
        for square in 0..64 {
            let piece = piece_on(setup, square);
            self.pieces[square] = MISSING;
            if piece != MISSING {
                self.put(piece, square);
                self.state.key ^= key_of(piece, square);
                self.state.occupied |= bit(square);
                if (setup.squares[square] > 0) == setup.white_to_move {
                    self.state.own |= bit(square);
                }
            }
        }
        if self.side == BLACK {
            self.state.key ^= key_of_turn();
        }
        self.state.castlers = CASTLERS[setup.castling & 3] | CASTLERS[setup.castling >> 2] >> 56;
        self.state.key ^= key_of_rights(self.state.castlers);
        self.state.clock = setup.halfmove_clock.min(FIFTY_MOVES);
        self.state.checkers = self.checkers_of(self.side);
        if setup.en_passant != NO_SQUARE {
            self.offer_en_passant(setup.en_passant);
        }
    }

    pub fn save(&self, snapshot: &mut Snapshot) {
        Lanes::new(SET_COUNT).load(&self.sets, 0).store(snapshot, 0);
        snapshot[SIDE_WORD] = self.side as u64;
        snapshot[KEY_WORD] = self.state.key;
        snapshot[OCCUPIED_WORD] = self.state.occupied;
        snapshot[OWN_WORD] = self.state.own;
        snapshot[CHECKERS_WORD] = self.state.checkers;
        snapshot[CASTLERS_WORD] = self.state.castlers;
        snapshot[EN_PASSANT_WORD] = self.state.en_passant;
        snapshot[CLOCK_WORD] = self.state.clock as u64;
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        (Lanes::new(SET_COUNT).load(snapshot, 0)).store(&mut self.sets, 0);
        Lanes::new(64).splat(MISSING).store(&mut self.pieces, 0);
        for piece in KING..=QUEEN + BLACK {
            let mut pieces = snapshot[piece];
            while pieces != 0 {
                let square = first(pieces);
                pieces ^= bit(square);
                self.pieces[square] = piece;
            }
        }
        self.side = snapshot[SIDE_WORD] as Int;
        self.state = State {
            key: snapshot[KEY_WORD],
            occupied: snapshot[OCCUPIED_WORD],
            own: snapshot[OWN_WORD],
            checkers: snapshot[CHECKERS_WORD],
            castlers: snapshot[CASTLERS_WORD],
            en_passant: snapshot[EN_PASSANT_WORD],
            clock: snapshot[CLOCK_WORD] as Int,
        };
    }
}
