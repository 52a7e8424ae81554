//! The record of one ply, and the types of node.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::INFINITY;

use super::Step;
use super::order::Picker;
use super::team::Split;
use crate::moves::Move;

/// The score of a node none of whose moves has returned.
pub const NO_SCORE: Int = -INFINITY;

/// What a node is expected to turn out to be. The numbers are those of Onno Garms's eleven rules,
/// in the order that he gave them. By rule 8, internal iterative deepening changes no type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Expected {
    /// Its score will lie inside its window. No other type has a window with an inside.
    #[default]
    Pv,
    /// One move will refute it.
    Cut,
    /// All its moves will fail.
    All,
}

impl Expected {
    /// Rule 1.
    pub const ROOT: Expected = Expected::Pv;
    /// Rules 3, 10 and 11: a child after the first, of a PV node, a cut node or an all node. A
    /// reduced search of such a child has the same type.
    pub const YOUNGER: Expected = Expected::Cut;
    /// Rule 4: the second search of a move whose scout has failed.
    pub const RE_SEARCH: Expected = Expected::Pv;
    /// Rule 5: the first node of bad pruning.
    pub const PROBE: Expected = Expected::Cut;
    /// Rule 6.
    pub const AFTER_NULL_MOVE: Expected = Expected::Cut;
    /// Rule 7.
    pub const VERIFICATION: Expected = Expected::Cut;

    /// Rules 2, 9 and 11: the type of the first child.
    #[inline(always)]
    pub fn eldest(self) -> Expected {
        match self {
            Expected::Pv => Expected::Pv,
            Expected::Cut => Expected::All,
            Expected::All => Expected::Cut,
        }
    }
}

/// The arguments of a search.
#[derive(Clone, Copy, Debug, Default)]
pub struct Call {
    /// Plies of full width to go. In quiescence it counts on down from zero.
    pub depth: Int,
    pub alpha: Int,
    pub beta: Int,
    /// Quiescence neither sets nor reads this.
    pub expected: Expected,
}

/// Why a node is going through its moves. It may do so twice at a reduced depth before it does so
/// in earnest, each time in the same record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// To return a score.
    #[default]
    Main,
    /// To confirm a null move's cutoff.
    Verification,
    /// To find the move to try first.
    Deepening,
    Root,
    /// The record stands for another CPU's node, and has just one of its moves.
    Job,
}

/// All that a recursive search would keep on its stack for one ply.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    /// The return label: the step to take when the child returns.
    pub resume: Step,
    pub purpose: Purpose,
    pub expected: Expected,
    pub depth: Int,
    pub alpha: Int,
    pub beta: Int,
    /// The best score so far.
    pub score: Int,
    /// The last move to raise alpha.
    pub best: Move,
    /// How many legal moves this CPU has begun.
    pub tried: Int,
    /// The plies by which the move on the board is reduced, unless it gives check.
    pub reduction: Int,
    /// Whether that move offers material for a check, which is then not extended.
    pub is_sacrifice: bool,
    pub in_check: bool,
    /// Whether its score is no longer wanted.
    pub abandoned: bool,
    /// The static score, in quiescence and wherever the null move or futility pruning may want it.
    pub standing: Int,
    /// The arguments that the node was entered with.
    pub given: Call,
    pub picker: Picker,
    pub split: Split,
}

impl Node {
    /// Makes ready for a pass through the moves, in the window that the node was given.
    #[inline(always)]
    pub fn begin(&mut self, purpose: Purpose, expected: Expected, depth: Int) {
        self.purpose = purpose;
        self.expected = expected;
        self.depth = depth;
        self.alpha = self.given.alpha;
        self.beta = self.given.beta;
        self.score = NO_SCORE;
        self.best = Move::NONE;
        self.tried = 0;
        self.abandoned = false;
    }

    /// Makes the root ready for a pass through its moves, which are already listed.
    pub fn begin_root_pass(&mut self) {
        self.begin(Purpose::Root, Expected::ROOT, self.given.depth);
        self.picker.rewind(0);
    }

    /// Whether no further move can change what the node does.
    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.abandoned || self.score >= self.beta
    }
}
