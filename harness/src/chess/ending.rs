//! The rules that end a game.

use cozy_chess::{BitBoard, Color, Piece};

use super::position::is_same_position;
use super::{Move, Position};

const FIFTY_MOVES: u16 = 100;

/// Why a position ends the game. Draws that a player may claim are taken as claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Ending {
    /// The side to move is mated.
    Checkmate,
    /// The side to move has no move, and is not in check.
    Stalemate,
    /// Neither side has the material to mate with.
    #[strum(to_string = "insufficient material")]
    InsufficientMaterial,
    /// Fifty moves have passed with no capture and no pawn move.
    #[strum(to_string = "the fifty-move rule")]
    FiftyMoves,
    /// The position has come up for the third time.
    Repetition,
}

impl Position {
    /// What ends the game here, if anything does.
    pub fn ending(&self) -> Option<Ending> {
        let mut moves = Move::legal(self.board(), BitBoard::FULL, BitBoard::FULL);
        Some(match moves.next().is_none() {
            true if self.in_check() => Ending::Checkmate,
            true => Ending::Stalemate,
            _ if !Color::ALL.iter().any(|&side| self.could_mate(side)) => {
                Ending::InsufficientMaterial
            }
            _ if self.halfmove_clock() >= FIFTY_MOVES => Ending::FiftyMoves,
            _ if self.occurrences() >= 3 => Ending::Repetition,
            _ => return None,
        })
    }

    /// Whether a side has material enough to mate, given the worst play by the other.
    pub(crate) fn could_mate(&self, side: Color) -> bool {
        let board = self.board();
        let [pawns, knights, bishops, _, queens, kings] = Piece::ALL.map(|kind| board.pieces(kind));
        let (ours, theirs) = (board.colors(side) - kings, board.colors(!side) - kings);
        let is_one_colour =
            bishops.is_subset(BitBoard::DARK_SQUARES) || bishops.is_subset(BitBoard::LIGHT_SQUARES);
        // A lone knight, or bishops of one colour, need an enemy piece to block the king's way out.
        if ours.is_subset(bishops) {
            let may_be_blocked = !is_one_colour || !(pawns | knights).is_empty();
            !ours.is_empty() && may_be_blocked
        } else if ours.is_subset(knights) && ours.len() == 1 {
            !theirs.is_subset(queens)
        } else {
            true
        }
    }

    fn occurrences(&self) -> usize {
        // Leaving and coming back twice takes eight plies, none of them a capture or a pawn's.
        if self.halfmove_clock() < 8 {
            return 1;
        }
        let mut earlier = self.origin().board().clone();
        let mut count = usize::from(is_same_position(&earlier, self.board()));
        for next in self.history() {
            earlier.play_unchecked(next.to_library(&earlier));
            count += usize::from(is_same_position(&earlier, self.board()));
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use super::Ending::*;
    use super::*;

    #[test]
    fn each_rule_ends_a_game_when_it_should_and_no_sooner() {
        let shuffle = "Kf1 Kf8 Ke1 Ke8 Kf1 Kf8 Ke1 Ke8";
        let rook = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1";
        for (fen, moves, ending) in [
            ("7k/8/5KQ1/8/8/8/8/8 b - -", "", Some(Stalemate)),
            (
                "6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80",
                "Ra8",
                Some(Checkmate),
            ),
            (
                "6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80",
                "Ra7",
                Some(FiftyMoves),
            ),
            ("6k1/5ppp/8/8/8/8/8/R5K1 w - - 98 80", "Ra7", None),
            (
                "4k3/8/8/8/8/8/8/1N2K3 w - -",
                "",
                Some(InsufficientMaterial),
            ),
            (
                "4kb2/8/8/8/8/8/8/2B1K3 w - -",
                "",
                Some(InsufficientMaterial),
            ),
            ("2b1k3/8/8/8/8/8/8/2B1K3 w - -", "", None),
            ("1n2k3/8/8/8/8/8/8/1N2K3 w - -", "", None),
            ("4k3/8/8/8/8/8/8/1N2K1N1 w - -", "", None),
            (rook, shuffle, Some(Repetition)),
            (rook, "Kf1 Kf8 Ke1 Ke8 Kf1 Kf8 Ke1", None),
            // The first position differs by a right to castle, or to take en passant.
            ("4k3/8/8/8/8/8/8/R3K3 w Q - 0 1", shuffle, None),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", shuffle, None),
            (
                "4k3/8/8/3p4/8/8/8/4K3 w - d6 0 1",
                shuffle,
                Some(Repetition),
            ),
            // A bishop or a king beside the pawn cannot take it en passant, nor can a pinned pawn.
            (
                "4k3/8/8/3pB3/8/8/8/4K3 w - d6 0 1",
                shuffle,
                Some(Repetition),
            ),
            (
                "4k3/8/8/3pK3/8/8/8/8 w - d6 0 1",
                "Kf5 Kf8 Ke5 Ke8 Kf5 Kf8 Ke5 Ke8",
                Some(Repetition),
            ),
            (
                "4k3/8/8/K2pP2r/8/8/8/8 w - d6 0 1",
                "Ka4 Kf8 Ka5 Ke8 Ka4 Kf8 Ka5 Ke8",
                Some(Repetition),
            ),
        ] {
            let mut position = Position::from_fen(fen).unwrap();
            for text in moves.split_whitespace() {
                position.play(position.parse_move(text).unwrap()).unwrap();
            }
            assert_eq!(position.ending(), ending, "{fen} {moves}");
        }
    }
}
