//! Making moves and taking them back. `ply` is that of the position before the move.

use ironmate_bitboard::draws::{LATE_CLOCK, SHORTEST_CYCLE, clock_key};
use ironmate_machine::cray::{Int, Lanes};

use super::{Board, EN_PASSANT_RANKS, FIFTY_MOVES, NO_PASS, NO_PIECE};
use crate::chess::{MISSING, PAWN, RANK_1, RANK_8, bit, count, first, opponent, pawn_step, place};
use crate::generate::can_take_en_passant;
use crate::moves::{CASTLING, DOUBLE_STEP, EN_PASSANT, Move, PLAIN};
use crate::tables::{ACCUMULATOR, BLACK_TO_MOVE, INC_ROW, INDEX_KEY, LOCK_KEY};

const KING_HOMES: u64 = 1 << 59 | 1 << 3;

impl Board {
    /// Makes a move that is legal, but for perhaps leaving the king in check.
    pub fn play(&mut self, chosen: Move, ply: Int) {
        let from = chosen.from();
        let to = chosen.to();
        let id = self.man[from];
        let victim = self.man[to];
        let piece = self.piece[id];
        let undo = &mut self.undo[ply];
        undo.state = self.state;
        undo.victim = victim;

        let mut clock = self.state.clock + 1;
        if piece == PAWN + self.side {
            clock = 0;
        }
        if victim != NO_PIECE {
            let victim_piece = self.piece[victim];
            undo.victim_piece = victim_piece;
            self.lift(victim, victim_piece, to);
            clock = 0;
        }
        self.set_clock(clock);

        let path = bit(from) | bit(to);
        self.carry(id, piece, from, to);
        let left = place(piece, from);
        let reached = place(piece, to);
        let state = &mut self.state;
        state.signature.lock ^= LOCK_KEY[left] ^ LOCK_KEY[reached] ^ LOCK_KEY[BLACK_TO_MOVE];
        state.signature.index ^= INDEX_KEY[left] ^ INDEX_KEY[reached] ^ INDEX_KEY[BLACK_TO_MOVE];
        state
            .accumulator
            .add(ACCUMULATOR[reached].wrapping_sub(ACCUMULATOR[left]));
        state.turned ^= 1 << from | 1 << to;
        state.own ^= state.occupied;
        state.occupied ^= path;
        self.side = opponent(self.side);

        if self.state.rights & (path | EN_PASSANT_RANKS) != 0 {
            self.lose_rights(path);
        }
        self.history[FIFTY_MOVES + 1 + ply] = self.state.signature.lock;
        if chosen.kind() != PLAIN {
            self.complete(chosen, ply);
        }
    }

    /// Undoes [`Board::play`].
    pub fn take_back(&mut self, chosen: Move, ply: Int) {
        self.side = opponent(self.side);
        if chosen.kind() > DOUBLE_STEP {
            self.undo_completion(chosen, ply);
        }
        let to = chosen.to();
        let id = self.man[to];
        let victim = self.undo[ply].victim;
        self.state = self.undo[ply].state;
        self.carry(id, self.piece[id], to, chosen.from());
        if victim != NO_PIECE && chosen.kind() != EN_PASSANT {
            self.enter(victim, self.undo[ply].victim_piece, to);
        }
    }

    /// Makes the null move, of which a line has one at most. It counts towards the fifty moves,
    /// but no repetition reaches back past it.
    pub fn pass(&mut self, ply: Int) {
        self.undo[ply].state = self.state;
        self.lose_rights(0);
        self.state.signature.toggle(BLACK_TO_MOVE);
        self.state.own = self.enemy();
        self.set_clock(self.state.clock + 1);
        self.passed_at = ply + 1;
        self.side = opponent(self.side);
        self.history[FIFTY_MOVES + 1 + ply] = self.state.signature.lock;
    }

    /// Undoes [`Board::pass`].
    pub fn take_back_pass(&mut self, ply: Int) {
        self.passed_at = NO_PASS;
        self.state = self.undo[ply].state;
        self.side = opponent(self.side);
    }

    /// Makes a legal move of the game: the position after it is the new root.
    pub fn commit(&mut self, chosen: Move) {
        self.play(chosen, 0);
        self.set_clock(self.state.clock.min(FIFTY_MOVES));
        for age in 0..=FIFTY_MOVES {
            self.history[age] = self.history[age + 1];
        }
    }

    /// Whether this position, at `ply`, has arisen before in the search or the game.
    #[inline(always)]
    pub fn is_repetition(&self, ply: Int) -> bool {
        let reach = self.state.clock.min(ply - self.passed_at);
        if reach < SHORTEST_CYCLE {
            return false;
        }
        let candidates = Lanes::new((reach.min(FIFTY_MOVES) as u64 >> 1) as Int - 1);
        let latest = FIFTY_MOVES + ply - SHORTEST_CYCLE;
        let earlier = candidates.load_strided(&self.history, latest, -2);
        (earlier ^ self.state.signature.lock).zero_mask() != 0
    }

    /// Changes the half-move clock, which goes up by one at most.
    #[inline(always)]
    fn set_clock(&mut self, clock: Int) {
        if self.state.clock >= LATE_CLOCK - 1 {
            self.change_clock_key(clock);
        }
        self.state.clock = clock;
    }

    #[inline(never)]
    fn change_clock_key(&mut self, clock: Int) {
        self.state.signature.index ^= clock_key(self.state.clock) ^ clock_key(clock);
    }

    /// The part of moving a piece to an empty square that is not in the state.
    #[inline(always)]
    fn carry(&mut self, id: Int, piece: Int, from: Int, to: Int) {
        self.row[id] = INC_ROW[place(piece, to)];
        self.bitboards[piece] ^= bit(from) | bit(to);
        self.man[from] = NO_PIECE;
        self.man[to] = id;
        self.square[id] = to;
    }

    /// Ends the right to capture en passant, and the castling rights that depend on `touched`.
    #[inline(never)]
    fn lose_rights(&mut self, touched: u64) {
        let mut rights = self.state.rights & !(touched | EN_PASSANT_RANKS);
        if rights & RANK_1 & KING_HOMES == 0 || count(rights & RANK_1) == 1 {
            rights &= !RANK_1;
        }
        if rights & RANK_8 & KING_HOMES == 0 || count(rights & RANK_8) == 1 {
            rights &= !RANK_8;
        }
        self.set_rights(rights);
    }

    pub(super) fn set_rights(&mut self, rights: u64) {
        let mut changed = rights ^ self.state.rights;
        self.state.rights = rights;
        while changed != 0 {
            let square = first(changed);
            changed ^= bit(square);
            self.state.signature.toggle(place(MISSING, square));
        }
    }

    /// Allows the capture en passant of the pawn that has just stepped over `square`.
    pub(super) fn open_en_passant(&mut self, square: Int, ply: Int) {
        self.set_rights(self.state.rights | bit(square));
        // The signature records every double step, but the rule of repetition only those that
        // allow a legal capture.
        if can_take_en_passant(self, square) {
            self.history[FIFTY_MOVES + ply] = self.state.signature.lock;
        }
    }

    /// Does what a special move has left to do once its piece has arrived and the turn has passed.
    #[inline(never)]
    fn complete(&mut self, chosen: Move, ply: Int) {
        let mover = opponent(self.side);
        let to = chosen.to();
        let behind = to - pawn_step(mover);
        match chosen.kind() {
            DOUBLE_STEP => {
                self.open_en_passant(behind, ply + 1);
                return;
            }
            EN_PASSANT => {
                let victim = self.man[behind];
                self.undo[ply].victim = victim;
                self.lift(victim, PAWN + self.side, behind);
                self.state.own ^= bit(behind);
            }
            CASTLING => self.replace(rook_home(chosen), rook_post(chosen), MISSING),
            promoted => self.replace(to, to, promoted + mover),
        }
        self.history[FIFTY_MOVES + 1 + ply] = self.state.signature.lock;
    }

    #[inline(never)]
    fn undo_completion(&mut self, chosen: Move, ply: Int) {
        let to = chosen.to();
        match chosen.kind() {
            EN_PASSANT => {
                let pawn = PAWN + opponent(self.side);
                self.enter(self.undo[ply].victim, pawn, to - pawn_step(self.side));
            }
            CASTLING => self.replace(rook_post(chosen), rook_home(chosen), MISSING),
            _ => self.replace(to, to, PAWN + self.side),
        }
    }

    /// Moves a piece, and changes it into `piece` unless that is `MISSING`.
    fn replace(&mut self, from: Int, to: Int, piece: Int) {
        let id = self.man[from];
        let old_piece = self.piece[id];
        self.lift(id, old_piece, from);
        self.put(id, if piece == MISSING { old_piece } else { piece }, to);
    }
}

fn rook_home(castling: Move) -> Int {
    let from = castling.from();
    if castling.to() > from {
        from + 3
    } else {
        from - 4
    }
}

/// Where castling leaves the rook, which is the square that the king crosses.
pub fn rook_post(castling: Move) -> Int {
    let from = castling.from();
    if castling.to() > from {
        from + 1
    } else {
        from - 1
    }
}
