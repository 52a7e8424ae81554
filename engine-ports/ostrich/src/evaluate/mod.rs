//! The static evaluation: thirteen routines, each one heuristic, in centipawns.
//!
//! The record names the heuristics and gives no weights, so every number here is our choice.
//! So are the rules for [`endings`], and Ostrich 81's [`strategy`].

mod endings;
pub mod escort;
pub mod path;
pub mod pawns;
pub mod pieces;
mod strategy;
mod terms;

use ironmate_machine::nova::{Int, Table};

use self::path::{Root, castling, early_queen, material_ratio, tempi};
use self::pawns::{central_pawns, doubled_pawns, passed_pawns, pawn_advancement};
use self::pieces::{blocked_centre_pawns, board_control, development, king_safety, material};
use self::strategy::Plan;
use crate::options::EvaluationOptions;
use crate::pieces::{EMPTY, MINOR_VALUE, PAWN, ROOK_VALUE, Side};
use crate::position::signature::Signature;
use crate::position::{POSITIONS, Position};

const PAWN_MEMORY: usize = 128;

/// The most that the positional terms are expected to have changed since they were last summed.
const POSITIONAL_SWING: Int = 150;

/// The plies that count as the opening, from the start of the game or from leaving the book.
pub const OPENING_PLIES: Int = 24;

/// What the line from the root has gathered by one ply. Scores are White's.
#[derive(Clone, Copy, Default)]
pub struct Ledger {
    pub castling: Int,
    pub tempi: Int,
    pub early_queen: Int,
    /// How well the first move serves the plan.
    strategy: Int,
    /// All but material, at the last position on this line that was fully evaluated.
    positional: Int,
}

/// The sum of the four pawn terms for one arrangement of pawns.
#[derive(Clone, Copy, Default)]
struct PawnScore {
    signature: Signature,
    score: Int,
}

#[derive(Default)]
pub struct Evaluator {
    pub options: EvaluationOptions,
    pub root: Root,
    /// The ply of the game from which moves no longer count as opening moves.
    pub opening_ends: Int,
    /// Whether the root has a plan.
    is_planned: bool,
    plan: Plan,
    ledgers: Table<Ledger, POSITIONS>,
    /// A search meets few arrangements of pawns, and each many times.
    pawn_scores: Table<PawnScore, PAWN_MEMORY>,
}

impl Evaluator {
    /// Makes `position` the start of the path.
    #[inline(never)]
    pub fn set_root(&mut self, position: &Position) {
        self.root.white_material = position.armies.white.material;
        self.root.black_material = position.armies.black.material;
        self.ledgers[0] = Ledger::default();
        self.is_planned = self.options.has_strategies
            && position.game_ply < self.opening_ends
            && !in_ending(position, position.side);
        if self.is_planned {
            self.plan.choose(position);
        }
    }

    /// Enters the move that has just been made.
    #[inline(never)]
    pub fn follow(&mut self, position: &Position) {
        self.ledgers[position.ply] = self.ledgers[position.ply - 1];
        if position.ply == 1 && self.is_planned {
            self.follow_plan(position);
        }
        let ledger = &mut self.ledgers[position.ply];
        let made = position.last();
        if made.victim != EMPTY || made.piece.abs() == PAWN {
            return;
        }
        let mover = position.side.opponent();
        let game_ply = position.game_ply + position.ply - 1;
        let in_opening = game_ply - self.opening_ends < 0;
        ledger.castling += mover.signed(castling(made));
        ledger.tempi += mover.signed(tempi(position, made, in_opening));
        ledger.early_queen += mover.signed(early_queen(position, made, game_ply));
    }

    #[inline(never)]
    fn follow_plan(&mut self, position: &Position) {
        let mover = position.side.opponent();
        let ledger = &mut self.ledgers[1];
        ledger.strategy = mover.signed(self.plan.score(position, position.last()));
        ledger.positional += ledger.strategy;
    }

    /// Keeps the path so far when its one move becomes part of the game, so that it can be shown.
    pub fn commit(&mut self) {
        self.ledgers[0] = self.ledgers[1];
    }

    /// The sum of all the terms, for the side to move.
    #[inline(never)]
    pub fn score(&mut self, position: &Position) -> Int {
        let pawns = self.pawn_score(position);
        let ledger = &mut self.ledgers[position.ply];
        let by_path = ledger.castling + ledger.tempi + ledger.early_queen + ledger.strategy;
        let positional = by_path
            + pawns
            + material_ratio(position, &self.root)
            + board_control(position)
            + piece_terms(position, Side::WHITE)
            - piece_terms(position, Side::BLACK);
        ledger.positional = positional;
        let mut score = material(position) + positional;
        if self.is_known_ending(position) {
            score = endings::revise(position, score);
        }
        position.side.signed(score)
    }

    /// Whether the rules for endings apply. One move can then change the score by any amount.
    #[inline(never)]
    pub fn is_known_ending(&self, position: &Position) -> bool {
        endings::is_sparse(position) && self.options.knows_endings
    }

    /// As [`Self::score`], but only an estimate if material puts it far outside the window.
    #[inline(never)]
    pub fn score_within(&mut self, position: &Position, alpha: Int, beta: Int) -> Int {
        let positional = self.ledgers[position.ply].positional;
        let estimate = position.side.signed(material(position) + positional);
        let is_far = estimate - beta >= POSITIONAL_SWING || alpha - estimate >= POSITIONAL_SWING;
        if is_far && !self.is_known_ending(position) {
            return estimate;
        }
        self.score(position)
    }

    fn pawn_score(&mut self, position: &Position) -> Int {
        let white = &position.armies.white.pawn_signature;
        let black = &position.armies.black.pawn_signature;
        // The pawn terms also depend on whose ending it is.
        let endings = 2 * u16::from(in_ending(position, Side::WHITE))
            + u16::from(in_ending(position, Side::BLACK));
        let signature = Signature {
            low: white.low.wrapping_sub(black.low).wrapping_add(endings),
            high: white.high.wrapping_sub(black.high),
        };
        let known = &mut self.pawn_scores[signature.low as Int & (PAWN_MEMORY as Int - 1)];
        if !known.signature.matches(&signature) || !self.options.caches_pawns {
            known.signature = signature;
            known.score = pawn_terms(position, Side::WHITE) - pawn_terms(position, Side::BLACK);
        }
        known.score
    }
}

#[inline(never)]
fn pawn_terms(position: &Position, side: Side) -> Int {
    central_pawns(position, side)
        + pawn_advancement(position, side)
        + doubled_pawns(position, side)
        + passed_pawns(position, side)
}

fn piece_terms(position: &Position, side: Side) -> Int {
    blocked_centre_pawns(position, side) + development(position, side) + king_safety(position, side)
}

/// Whether `side` faces too little force to be mated in the middle of the board: at most two rooks
/// and a minor piece.
#[inline(always)]
fn in_ending(position: &Position, side: Side) -> bool {
    position.armies.of(side.opponent()).non_pawn_material - (2 * ROOK_VALUE + MINOR_VALUE) <= 0
}
