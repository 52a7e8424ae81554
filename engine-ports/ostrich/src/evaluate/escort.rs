//! King and pawn against king, by the rule of the square, the key squares and the opposition.

use ironmate_machine::nova::Int;

use crate::geometry::{
    ONE_RANK, SEVEN_RANKS, Square, TURN, centrality, direction, direction_limit, distance, file,
    first_direction, king_moves, rank, reaches, seen_by, step,
};
use crate::pieces::{KING, PAWN, Side};
use crate::position::Position;

const PAWN_STEP: Int = 40;
/// More than the difference that Ostrich 81 passes over as a trifle.
const KING_STEP: Int = 8;
/// Keeps [`Escort::prospects`] above a draw.
const HOPE: Int = 64;
/// For each rank of a pawn that has not been shown to win: its spare moves are worth keeping.
const HASTE: Int = -8;

/// A pawn and the two kings, on a board turned so that the pawn is White's.
#[derive(Clone, Copy)]
pub struct Escort {
    pub pawn: Square,
    pub king: Square,
    pub defender: Square,
}

impl Escort {
    pub fn new(position: &Position, side: Side, pawn: Square) -> Escort {
        Escort {
            pawn: seen_by(side, pawn),
            king: seen_by(side, position.armies.of(side).king()),
            defender: seen_by(side, position.armies.of(side.opponent()).king()),
        }
    }

    /// The pawn's moves, and one for its king to step out of the way.
    #[inline(never)]
    pub fn moves_to_queen(&self) -> Int {
        let is_in_the_way = file(self.king) == file(self.pawn) && self.king > self.pawn;
        (7 - rank(self.pawn)).min(5) + Int::from(is_in_the_way)
    }

    /// The rule of the square: whether the pawn queens with no help.
    #[inline(never)]
    pub fn outruns(&self, has_move: bool) -> bool {
        king_moves(self.defender, self.ahead(7)) - Int::from(!has_move) > self.moves_to_queen()
    }

    /// Whether the rules show a win. Some wins need a few moves of search before they do.
    #[inline(never)]
    pub fn wins(&self, has_move: bool) -> bool {
        if !has_move {
            return self.wins_without_move();
        }
        self.wins_with_move() || self.wins_by_opposition() || self.wins_by_advance()
    }

    /// Whether the king can step to face the defender on his file, and so leave him lost.
    fn wins_by_opposition(&self) -> bool {
        let mut after = *self;
        after.king = self.defender - 2 * ONE_RANK;
        after.king >= 0
            && after.king != self.pawn
            && king_moves(self.king, after.king) == 1
            && after.wins_without_move()
    }

    /// Whether a step of the pawn, single or double, leaves the defender lost.
    fn wins_by_advance(&self) -> bool {
        let mut after = *self;
        loop {
            after.pawn += ONE_RANK;
            if after.pawn >= SEVEN_RANKS || after.pawn == self.king || after.pawn == self.defender {
                return false;
            }
            if after.wins_without_move() {
                return true;
            }
            if rank(after.pawn) != 2 {
                return false;
            }
        }
    }

    /// Tries each of the defender's moves, which is what finds the opposition.
    #[inline(never)]
    fn wins_without_move(&self) -> bool {
        let mut after = *self;
        let mut can_move = false;
        let mut heading = first_direction(KING);
        while heading != direction_limit(KING) {
            let to = step(self.defender, heading);
            heading += TURN;
            if to < 0 || king_moves(to, self.king) <= 1 || reaches(PAWN, self.pawn, to) {
                continue;
            }
            after.defender = to;
            if to == self.pawn || !after.wins_with_move() {
                return false;
            }
            can_move = true;
        }
        can_move
    }

    #[inline(never)]
    fn wins_with_move(&self) -> bool {
        if self.outruns(true) {
            return true;
        }
        let lead = king_moves(self.defender, self.pawn) - king_moves(self.king, self.pawn);
        let pawn_file = file(self.pawn);
        let pawn_rank = rank(self.pawn);
        if lead < 0 {
            return false;
        }
        if pawn_file == 0 || pawn_file == 7 {
            // A defender beside a rook's pawn ties the king to it.
            let is_free = lead > 0 || rank(self.defender) > pawn_rank + 1;
            return is_free && self.is_first_to(6 * ONE_RANK + pawn_file.clamp(1, 6));
        }
        // A knight's pawn on the sixth stalemates a king in the corner, unless it can run at once.
        if pawn_rank == 5 && centrality(self.defender) == 0 && self.is_by_queening(self.defender) {
            return self.is_by_queening(self.king);
        }
        // From the sixth rank the pawn advances without check, and squeezes the defender out.
        if pawn_rank == 5 && (self.king - self.pawn).abs() == 1 && self.defender == self.ahead(2) {
            return true;
        }
        // The key squares are two ranks ahead, and also one ahead once the pawn is past the middle.
        self.is_first_to_row(self.ahead(2))
            || (pawn_rank >= 4 && self.is_first_to_row((self.pawn + ONE_RANK).min(self.seventh())))
    }

    #[inline(never)]
    fn is_first_to_row(&self, middle: Square) -> bool {
        for key in middle - 1..=middle + 1 {
            if self.is_first_to(key) {
                return true;
            }
        }
        false
    }

    /// Whether the king, with the move, can take a square before the defender can guard it.
    #[inline(never)]
    fn is_first_to(&self, key: Square) -> bool {
        // There is no way round the pawn on a diagonal that does not cost a move.
        let detour = reaches(PAWN, self.pawn, key)
            && direction(self.king, self.pawn) == direction(self.pawn, key);
        key != self.pawn
            && king_moves(self.king, key) + Int::from(detour) < king_moves(self.defender, key)
    }

    #[inline(never)]
    fn is_by_queening(&self, square: Square) -> bool {
        king_moves(square, self.ahead(7)) == 1
    }

    /// How far a win has come: the pawn forward, and its king leading the way.
    pub fn progress(&self) -> Int {
        PAWN_STEP * rank(self.pawn) - KING_STEP * distance(self.king, self.post(3))
    }

    /// The chances where no win is shown, by the kings' race for the key squares.
    pub fn prospects(&self) -> Int {
        let key = self.post(2);
        let race = king_moves(self.defender, key) - king_moves(self.king, key);
        HOPE + KING_STEP * race + HASTE * rank(self.pawn)
    }

    /// Where the king belongs, so many ranks ahead. On the rook's file it would block a rook's pawn,
    /// and it keeps a knight's pawn from giving stalemate.
    #[inline(never)]
    fn post(&self, ranks: Int) -> Square {
        match file(self.pawn) {
            0 | 6 => self.ahead(ranks) + 1,
            1 | 7 => self.ahead(ranks) - 1,
            _ => self.ahead(ranks),
        }
    }

    fn seventh(&self) -> Square {
        6 * ONE_RANK + file(self.pawn)
    }

    /// The square so many ranks before the pawn, or else the one where it queens.
    #[inline(never)]
    fn ahead(&self, ranks: Int) -> Square {
        (self.pawn + ranks * ONE_RANK).min(SEVEN_RANKS + file(self.pawn))
    }
}
