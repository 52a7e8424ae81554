//! The answer to `EVAL`: the evaluation, term by term.

use ironmate_machine::nova::{Int, print};
use ironmate_protocol::nova::{end_term, print_total, reply_ok};

use super::Evaluator;
use super::path::material_ratio;
use super::pawns::{central_pawns, doubled_pawns, passed_pawns, pawn_advancement};
use super::pieces::{blocked_centre_pawns, board_control, development, king_safety, material};
use crate::pieces::Side;
use crate::position::Position;

/// Prints terms for the side to move, and keeps their sum.
struct Tally {
    side: Side,
    sum: Int,
}

impl Tally {
    /// Ends the line of a term whose score is White's.
    #[inline(never)]
    fn enter(&mut self, score: Int) {
        let ours = self.side.signed(score);
        self.sum += ours;
        end_term(ours);
    }

    /// Ends the line of a term that scores each side alone.
    #[inline(never)]
    fn enter_sides(&mut self, position: &Position, term: fn(&Position, Side) -> Int) {
        self.enter(term(position, Side::WHITE) - term(position, Side::BLACK));
    }
}

impl Evaluator {
    /// Answers `EVAL`. The path is the last move played, if there has been no search since.
    #[inline(never)]
    pub fn answer_evaluate(&mut self, position: &Position) {
        let total = self.score(position);
        let ledger = &self.ledgers[position.ply];
        let mut tally = Tally {
            side: position.side,
            sum: 0,
        };
        print("TERM MATERIAL");
        tally.enter(material(position));
        print("TERM MATERIAL_RATIO");
        tally.enter(material_ratio(position, &self.root));
        print("TERM CASTLING");
        tally.enter(ledger.castling);
        print("TERM BOARD_CONTROL");
        tally.enter(board_control(position));
        print("TERM TEMPI");
        tally.enter(ledger.tempi);
        print("TERM EARLY_QUEEN");
        tally.enter(ledger.early_queen);
        print("TERM BLOCKED_CENTRE_PAWNS");
        tally.enter_sides(position, blocked_centre_pawns);
        print("TERM DEVELOPMENT");
        tally.enter_sides(position, development);
        print("TERM CENTRAL_PAWNS");
        tally.enter_sides(position, central_pawns);
        print("TERM PAWN_ADVANCEMENT");
        tally.enter_sides(position, pawn_advancement);
        print("TERM DOUBLED_PAWNS");
        tally.enter_sides(position, doubled_pawns);
        print("TERM KING_SAFETY");
        tally.enter_sides(position, king_safety);
        print("TERM PASSED_PAWNS");
        tally.enter_sides(position, passed_pawns);
        if self.is_planned {
            print("TERM STRATEGY");
            tally.enter(ledger.strategy);
        }
        if self.is_known_ending(position) {
            print("TERM ENDING");
            end_term(total - tally.sum);
        }
        print_total(total);
        reply_ok();
    }
}
