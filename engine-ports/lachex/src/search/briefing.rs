//! The root of a search and its settings, from which each helper builds its own board.

use ironmate_machine::cray::{Int, Shared, SharedTable};

use super::team::Number;
use super::{Common, Searcher};
use crate::board::{FIFTY_MOVES, PIECES_PER_SIDE};
use crate::chess::MISSING;
use crate::generate::{DETECTORS, GENERATORS};

/// CPU 0 writes this while no split point is open.
#[derive(Debug, Default)]
pub struct Briefing {
    /// Counts the searches, so that a helper can tell a new one.
    pub serial: Shared,
    pub cpus: Number,
    splits: Number,
    prunes: Number,
    null_reduction: Number,
    margin: Number,
    check_plies: Number,
    stages: Number,
    killers: Number,
    history: Number,
    exchanges: Number,
    bypasses_pawn_cache: Number,
    generator: Number,
    detector: Number,
    index_mask: Shared,
    game: Shared,

    side: Number,
    rights: Shared,
    clock: Number,
    pieces: SharedTable<33>,
    squares: SharedTable<33>,
    locks: SharedTable<{ (FIFTY_MOVES + 1) as usize }>,
}

impl Searcher {
    /// Posts the root and the settings, at the start of a search.
    pub(super) fn brief_helpers(&mut self, common: &Common) {
        let briefing = &common.briefing;
        briefing.cpus.set(self.options.cpus);
        self.join_crew();
        if self.options.cpus == 1 {
            return;
        }
        briefing.serial.set(briefing.serial.get() + 1);
        let options = &self.options;
        briefing.splits.set(Int::from(options.splits));
        briefing.prunes.set(Int::from(options.prunes));
        briefing.null_reduction.set(options.null_reduction);
        briefing.margin.set(options.margin);
        briefing.check_plies.set(options.check_plies);
        briefing.stages.set(Int::from(options.stages));
        briefing.killers.set(Int::from(options.killers));
        briefing.history.set(Int::from(options.history));
        briefing.exchanges.set(Int::from(options.exchanges));
        let bypassed = self.evaluator.pawns.bypassed;
        briefing.bypasses_pawn_cache.set(Int::from(bypassed));
        briefing.generator.set(self.board.generator as Int);
        briefing.detector.set(self.board.detector as Int);
        briefing.index_mask.set(self.extent.index_mask);
        briefing.game.set(self.extent.game);

        briefing.side.set(self.board.side);
        briefing.rights.set(self.board.state.rights);
        briefing.clock.set(self.board.state.clock);
        for id in 1..=2 * PIECES_PER_SIDE {
            briefing.pieces[id].set(self.board.piece[id] as u64);
            briefing.squares[id].set(self.board.square[id] as u64);
        }
        for age in 0..=FIFTY_MOVES {
            briefing.locks[age].set(self.board.history[age]);
        }
    }

    /// Starts a helper on a new search.
    #[inline(never)]
    pub(super) fn read_briefing(&mut self, briefing: &Briefing) {
        let options = &mut self.options;
        options.cpus = briefing.cpus.get();
        options.splits = briefing.splits.get() != 0;
        options.prunes = briefing.prunes.get() != 0;
        options.null_reduction = briefing.null_reduction.get();
        options.margin = briefing.margin.get();
        options.check_plies = briefing.check_plies.get();
        options.stages = briefing.stages.get() != 0;
        options.killers = briefing.killers.get() != 0;
        options.history = briefing.history.get() != 0;
        options.exchanges = briefing.exchanges.get() != 0;
        self.evaluator.pawns.bypassed = briefing.bypasses_pawn_cache.get() != 0;
        self.board.generator = GENERATORS[briefing.generator.get()];
        self.board.detector = DETECTORS[briefing.detector.get()];
        self.extent.index_mask = briefing.index_mask.get();
        self.extent.game = briefing.game.get();
        self.join_crew();
        self.limits.start_helping();
        self.order.invalidate();

        self.board.clear();
        for id in 1..=2 * PIECES_PER_SIDE {
            let piece = briefing.pieces[id].get() as Int;
            if piece != MISSING {
                self.board.put(id, piece, briefing.squares[id].get() as Int);
            }
        }
        self.board.begin(
            briefing.side.get(),
            briefing.rights.get(),
            briefing.clock.get(),
        );
        for age in 0..=FIFTY_MOVES {
            self.board.history[age] = briefing.locks[age].get();
        }
    }
}
