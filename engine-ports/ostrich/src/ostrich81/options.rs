//! The options that only Ostrich 81 has.

use ironmate_machine::nova::{Int, Table};
use ironmate_protocol::nova::letters::{A, C, D, E, F, G, H, I, K, L, M, O, P, R, S, T, U, Y};
use ironmate_protocol::nova::{BOOK, CPUS, Name, Refusal, Request, SEED, refuse, reply_ok};

use super::Program;
use crate::options::{set_number, set_switch};
use crate::position::MAX_PLY;

/// Picks PV splitting (0) or unsynchronised deepening (1) for several machines.
static METHOD: Name = Table([M, E, T, H, O, D, 0, 0]);
static STRATEGY: Name = Table([S, T, R, A, T, E, G, Y]);
static FUTILITY: Name = Table([F, U, T, I, L, I, T, Y]);
static CHECKS: Name = Table([C, H, E, C, K, S, 0, 0]);
static STAGED: Name = Table([S, T, A, G, E, D, 0, 0]);
static CAPTURES: Name = Table([C, A, P, T, U, R, E, S]);

impl Program {
    /// Answers `SET`.
    #[inline(never)]
    pub(super) fn set_option(&mut self, request: &Request) {
        let value = request.value;
        let searcher = &mut self.searcher;
        if request.sets(&BOOK) {
            set_switch(&mut self.uses_book, value);
        } else if request.sets(&METHOD) {
            set_switch(&mut self.team.unsynchronised, value);
        } else if request.sets(&STRATEGY) {
            set_switch(&mut searcher.evaluator.options.has_strategies, value);
        } else if request.sets(&FUTILITY) {
            set_switch(&mut searcher.options.futility, value);
        } else if request.sets(&CHECKS) {
            set_switch(&mut searcher.options.extends_checks, value);
        } else if request.sets(&STAGED) {
            set_switch(&mut searcher.options.staged, value);
        } else if request.sets(&CAPTURES) {
            set_number(&mut searcher.options.capture_plies, value, MAX_PLY as Int);
        } else if request.sets(&SEED) {
            self.seed = value;
            reply_ok();
        } else if !request.sets(&CPUS) {
            searcher.set_option(request);
        } else if self.team.set_machines(value) {
            reply_ok();
        } else {
            refuse(Refusal::BadValue);
        }
    }
}
