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
}

impl Evaluator {
    /// Answers `EVAL`. The path is the last move played, if there has been no search since.
    #[inline(never)]
    pub fn answer_evaluate(&mut self, position: &Position) {
        let total = self.score(position);
        let ledger = &self.ledgers[position.ply];
        let (white, black) = (Side::WHITE, Side::BLACK);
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
        tally.enter(blocked_centre_pawns(position, white) - blocked_centre_pawns(position, black));
        print("TERM DEVELOPMENT");
        tally.enter(development(position, white) - development(position, black));
        print("TERM CENTRAL_PAWNS");
        tally.enter(central_pawns(position, white) - central_pawns(position, black));
        print("TERM PAWN_ADVANCEMENT");
        tally.enter(pawn_advancement(position, white) - pawn_advancement(position, black));
        print("TERM DOUBLED_PAWNS");
        tally.enter(doubled_pawns(position, white) - doubled_pawns(position, black));
        print("TERM KING_SAFETY");
        tally.enter(king_safety(position, white) - king_safety(position, black));
        print("TERM PASSED_PAWNS");
        tally.enter(passed_pawns(position, white) - passed_pawns(position, black));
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
