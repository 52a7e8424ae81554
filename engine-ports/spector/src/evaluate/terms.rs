//! The named parts of a side's score.

use ironmate_machine::cray::{Int, print};
use ironmate_protocol::cray::end_term;

/// In centipawns. A fault is negative.
#[derive(Default)]
pub struct Terms {
    /// Non-pawn pieces near the enemy king.
    pub king_tropism: Int,
    /// Pawns missing from before the king.
    pub pawn_shield: Int,
    /// Squares beside the king that several enemy pieces attack.
    pub multiple_attacks: Int,
    /// In the ending, a king near the centre.
    pub centralisation: Int,
    /// In the ending, a king near the pawns.
    pub king_pawn_tropism: Int,
    /// Doubled and isolated pawns.
    pub pawn_structure: Int,
    /// How far passed pawns have come.
    pub passed_pawns: Int,
    /// Enemy pieces that stand in their way.
    pub blockade: Int,
    /// Control of the squares in front of passed pawns.
    pub stop_squares: Int,
    /// Pieces still at home, and a king not yet in a corner.
    pub development: Int,
    /// The squares attacked.
    pub square_control: Int,
    /// Good posts for non-pawn pieces and pawns.
    pub placement: Int,
    /// Pieces pinned to the king.
    pub pinned_pieces: Int,
    /// Pieces attacked and not defended, and non-pawn pieces attacked by pawns.
    pub hanging_pieces: Int,
}

impl Terms {
    #[inline(always)]
    pub fn sum(&self) -> Int {
        self.king_tropism
            + self.pawn_shield
            + self.multiple_attacks
            + self.centralisation
            + self.king_pawn_tropism
            + self.pawn_structure
            + self.passed_pawns
            + self.blockade
            + self.stop_squares
            + self.development
            + self.square_control
            + self.placement
            + self.pinned_pieces
            + self.hanging_pieces
    }

    pub fn print_lead_over(&self, other: &Terms) {
        print("TERM KING-TROPISM");
        end_term(self.king_tropism - other.king_tropism);
        print("TERM PAWN-SHIELD");
        end_term(self.pawn_shield - other.pawn_shield);
        print("TERM MULTIPLE-ATTACKS");
        end_term(self.multiple_attacks - other.multiple_attacks);
        print("TERM CENTRALISATION");
        end_term(self.centralisation - other.centralisation);
        print("TERM KING-PAWN-TROPISM");
        end_term(self.king_pawn_tropism - other.king_pawn_tropism);
        print("TERM PAWN-STRUCTURE");
        end_term(self.pawn_structure - other.pawn_structure);
        print("TERM PASSED-PAWNS");
        end_term(self.passed_pawns - other.passed_pawns);
        print("TERM BLOCKADE");
        end_term(self.blockade - other.blockade);
        print("TERM STOP-SQUARES");
        end_term(self.stop_squares - other.stop_squares);
        print("TERM DEVELOPMENT");
        end_term(self.development - other.development);
        print("TERM SQUARE-CONTROL");
        end_term(self.square_control - other.square_control);
        print("TERM PLACEMENT");
        end_term(self.placement - other.placement);
        print("TERM PINNED-MEN");
        end_term(self.pinned_pieces - other.pinned_pieces);
        print("TERM HANGING-MEN");
        end_term(self.hanging_pieces - other.hanging_pieces);
    }
}
