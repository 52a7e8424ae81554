//! The attack tables, and how they follow a piece that is lifted or put down.
//!
//! Only that piece's own attacks change, and those of the sliders that attack its square. The
//! tables themselves list those sliders.

use ironmate_bitboard::chess::{BISHOP, BLACK, MISSING, QUEEN, ROOK, bit, member, place};
use ironmate_machine::cray::{Int, Lanes, Table};

use super::Board;
use crate::bits::Scan;
use crate::moves::PLIES;
use crate::tables::{BEYOND, KEY, RAY, REACH, pair};

/// A piece attacks the squares of its own side too, and a pawn those where it could capture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attacks {
    /// By square, the squares that the piece on it attacks.
    pub from: Table<u64, 64>,
    /// By square, the pieces of either side that attack it.
    pub to: Table<u64, 64>,
    /// By side, the squares that any of its pieces attacks.
    pub combined: Table<u64, 2>,
}

/// By ply, the tables of squares as they were. Copying them back costs less than undoing the changes.
///
/// The copies are never inlined, since a scalar reference scheduled among them would break their chain.
#[derive(Default)]
pub struct Saved {
    from: Table<u64, { 64 * PLIES }>,
    to: Table<u64, { 64 * PLIES }>,
}

impl Saved {
    pub fn save(&mut self, attacks: &Attacks, ply: Int) {
        let from = Lanes::new(64).load(&attacks.from, 0);
        let to = Lanes::new(64).load(&attacks.to, 0);
        from.store(&mut self.from, 64 * ply);
        to.store(&mut self.to, 64 * ply);
    }

    pub fn restore(&self, attacks: &mut Attacks, ply: Int) {
        let from = Lanes::new(64).load(&self.from, 64 * ply);
        let to = Lanes::new(64).load(&self.to, 64 * ply);
        from.store(&mut attacks.from, 0);
        to.store(&mut attacks.to, 0);
    }
}

impl Board {
    /// Takes a piece off, and leaves the lines through its square as they were.
    #[inline(always)]
    pub(super) fn remove(&mut self, scan: Scan, piece: Int, side: Int, square: Int) {
        self.squares[square] = MISSING;
        self.toggle(piece, side, square);
        self.state.signature ^= KEY[place(piece, square)];
        self.state.sliders &= !bit(square);
        self.lose_attacks(scan, square, side, self.attacks.from[square]);
    }

    /// Puts a piece on a square whose lines are closed.
    #[inline(always)]
    pub(super) fn put(&mut self, scan: Scan, piece: Int, side: Int, square: Int) {
        self.squares[square] = piece;
        self.toggle(piece, side, square);
        self.state.signature ^= KEY[place(piece, square)];
        let mut targets = REACH[place(piece, square)];
        if piece >= BISHOP {
            self.state.sliders |= bit(square);
            targets = slider_attacks(scan, piece, square, self.occupied);
        }
        self.gain_attacks(scan, square, side, targets);
    }

    /// Lets the sliders that attack an emptied square see past it.
    #[inline(always)]
    pub(super) fn open_lines(&mut self, scan: Scan, square: Int) {
        let mut sliders = self.attacks.to[square] & self.state.sliders;
        while sliders != 0 {
            let slider = scan.first(sliders);
            sliders ^= bit(slider);
            let beyond = BEYOND[pair(slider, square)];
            let gained = if slider < square {
                ascend(scan, beyond, self.occupied)
            } else {
                descend(beyond, self.occupied)
            };
            self.gain_attacks(scan, slider, member(self.by_side[BLACK], slider), gained);
        }
    }

    /// Stops the sliders that attack an empty square at it.
    #[inline(always)]
    pub(super) fn close_lines(&mut self, scan: Scan, square: Int) {
        let mut sliders = self.attacks.to[square] & self.state.sliders;
        while sliders != 0 {
            let slider = scan.first(sliders);
            sliders ^= bit(slider);
            let lost = self.attacks.from[slider] & BEYOND[pair(slider, square)];
            self.lose_attacks(scan, slider, member(self.by_side[BLACK], slider), lost);
        }
    }

    #[inline(always)]
    fn gain_attacks(&mut self, scan: Scan, attacker: Int, side: Int, mut targets: u64) {
        self.attacks.from[attacker] |= targets;
        self.attacks.combined[side] |= targets;
        while targets != 0 {
            let target = scan.first(targets);
            targets ^= bit(target);
            self.attacks.to[target] |= bit(attacker);
        }
    }

    #[inline(always)]
    fn lose_attacks(&mut self, scan: Scan, attacker: Int, side: Int, mut targets: u64) {
        self.attacks.from[attacker] ^= targets;
        let own_pieces = self.by_side[side];
        let mut combined = self.attacks.combined[side];
        while targets != 0 {
            let target = scan.first(targets);
            targets ^= bit(target);
            let others = self.attacks.to[target] ^ bit(attacker);
            self.attacks.to[target] = others;
            if others & own_pieces == 0 {
                combined ^= bit(target);
            }
        }
        self.attacks.combined[side] = combined;
    }
}

#[inline(always)]
fn slider_attacks(scan: Scan, piece: Int, square: Int, occupied: u64) -> u64 {
    let mut targets = 0;
    if piece >= ROOK {
        targets = rook_attacks(scan, square, occupied);
    }
    if !matches!(piece, ROOK..QUEEN) {
        targets |= bishop_attacks(scan, square, occupied);
    }
    targets
}

#[inline(always)]
pub fn rook_attacks(scan: Scan, square: Int, occupied: u64) -> u64 {
    line_attacks(scan, 0, square, occupied) | line_attacks(scan, 2, square, occupied)
}

#[inline(always)]
pub fn bishop_attacks(scan: Scan, square: Int, occupied: u64) -> u64 {
    line_attacks(scan, 4, square, occupied) | line_attacks(scan, 6, square, occupied)
}

/// The attacks in an even direction and in its opposite.
#[inline(always)]
fn line_attacks(scan: Scan, direction: Int, square: Int, occupied: u64) -> u64 {
    ascend(scan, RAY[direction * 64 + square], occupied)
        | descend(RAY[(direction + 1) * 64 + square], occupied)
}

/// A ray of rising squares, as far as the first piece on it. No ray goes past h8, so that can stand
/// in for one.
#[inline(always)]
fn ascend(scan: Scan, ray: u64, occupied: u64) -> u64 {
    ray & !(u64::MAX >> 1 >> scan.first(ray & occupied | bit(63)))
}

/// A ray of falling squares, as far as the first piece on it: a borrow runs just so far.
#[inline(always)]
fn descend(ray: u64, occupied: u64) -> u64 {
    let blockers = ray & occupied;
    ray & (blockers ^ blockers.wrapping_sub(1))
}
