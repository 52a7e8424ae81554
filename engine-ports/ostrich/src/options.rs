//! The options that turn off what we added, or take another way where the record is silent.

use ironmate_machine::nova::{Int, Table};
use ironmate_protocol::nova::letters::{A, C, D, E, G, I, K, L, N, O, P, R, S, T, W, Y, Z};
use ironmate_protocol::nova::{Name, Refusal, Request, refuse, reply_ok};

use crate::position::MAX_PLY;
use crate::search::Searcher;

static SELECT: Name = Table([S, E, L, E, C, T, 0, 0]);
static LAZY: Name = Table([L, A, Z, Y, 0, 0, 0, 0]);
static KILLERS: Name = Table([K, I, L, L, E, R, S, 0]);
static ORDER: Name = Table([O, R, D, E, R, 0, 0, 0]);
static PAWNS: Name = Table([P, A, W, N, S, 0, 0, 0]);
static ENDINGS: Name = Table([E, N, D, I, N, G, S, 0]);

/// The words of [`SearchOptions`] and [`EvaluationOptions`] together.
pub const OPTION_WORDS: Int = 10;

#[derive(Clone, Copy, Default)]
pub struct SearchOptions {
    /// Whether a score far outside the window may be an estimate.
    pub lazy: bool,
    pub killers: bool,
    /// Whether quiet moves are studied at every node, and not only near the root.
    pub studies_all: bool,
    /// Whether Ostrich 81 leaves out moves that cannot bring the score up to the window.
    pub futility: bool,
    /// Whether Ostrich 81 searches a ply deeper after a check.
    pub extends_checks: bool,
    /// Whether Ostrich 81 generates quiet moves only when captures and killers have failed.
    pub staged: bool,
    /// The plies past its horizon for which Ostrich 81 follows captures.
    pub capture_plies: Int,
}

#[derive(Clone, Copy, Default)]
pub struct EvaluationOptions {
    pub caches_pawns: bool,
    pub knows_endings: bool,
    /// Whether the moves after the book follow a plan, as only Ostrich 81's do.
    pub has_strategies: bool,
}

impl Searcher {
    /// Gives every option of both programs its default.
    pub fn reset_options(&mut self) {
        self.selective = true;
        self.options = SearchOptions {
            lazy: true,
            killers: true,
            studies_all: false,
            futility: true,
            extends_checks: true,
            staged: true,
            capture_plies: MAX_PLY as Int,
        };
        self.evaluator.options = EvaluationOptions {
            caches_pawns: true,
            knows_endings: true,
            has_strategies: false,
        };
    }

    /// Answers `SET` for an option that both programs have, and refuses any other.
    pub fn set_option(&mut self, request: &Request) {
        let value = request.value;
        if request.sets(&SELECT) {
            set_switch(&mut self.selective, value);
        } else if request.sets(&LAZY) {
            set_switch(&mut self.options.lazy, value);
        } else if request.sets(&KILLERS) {
            set_switch(&mut self.options.killers, value);
        } else if request.sets(&ORDER) {
            set_switch(&mut self.options.studies_all, value);
        } else if request.sets(&PAWNS) {
            set_switch(&mut self.evaluator.options.caches_pawns, value);
        } else if request.sets(&ENDINGS) {
            set_switch(&mut self.evaluator.options.knows_endings, value);
        } else {
            refuse(Refusal::UnknownOption);
        }
    }
}

/// Answers `SET` for an option that is 0 or 1.
#[inline(never)]
pub fn set_switch(switch: &mut bool, value: Int) {
    if value > 1 {
        refuse(Refusal::BadValue);
    } else {
        *switch = value == 1;
        reply_ok();
    }
}

/// Answers `SET` for an option from 0 to `most`.
#[inline(never)]
pub fn set_number(option: &mut Int, value: Int, most: Int) {
    if value > most {
        refuse(Refusal::BadValue);
    } else {
        *option = value;
        reply_ok();
    }
}
