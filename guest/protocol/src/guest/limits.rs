//! What a search counts, and when it must stop.

use super::moves::PackedMove;
use super::reply::{begin_status, end_line};
use super::target::{Int, char_waiting, get_char};
use super::{Count, POLL_INTERVAL, STATUS_INTERVAL, Stopwatch};

/// The moves that a clock is spread over when it has to last the whole game.
const MOVES_IN_SUDDEN_DEATH: Int = 30;
const MAX_MOVES_PLANNED: Int = 100;

/// The key that says that the opponent has played the move pondered on. If the search is over by
/// then, it is harmless at the start of the next request.
const PONDER_HIT: Int = b' ' as Int;

/// What `GO` asked for. Zero means that a number was left out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Go {
    /// Plies of full-width search, up to 9,999. An engine may stop at a lower maximum of its own.
    pub depth: Int,
    /// Nodes to search.
    pub nodes: Count,
    /// Ticks to spend on this move.
    pub ticks: Count,
    /// Ticks left on the engine's tournament clock.
    pub clock: Count,
    /// Ticks that the clock gains after each move.
    pub increment: Count,
    /// Moves until the next time control.
    pub moves_to_go: Int,
    /// The most moves that a mate may take, if the search is for one.
    pub mate: Int,
    /// How many of the best moves to report.
    pub lines: Int,
    /// Whether it is the opponent's time, so that no time limit holds until the ponder hit.
    pub ponders: bool,
    /// Whether to report between iterations too.
    pub shows_status: bool,
}

/// The three things that a "node" has been taken to mean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    /// Legal moves made by the search, quiescence included.
    pub nodes: Count,
    /// Static evaluations.
    pub leaves: Count,
    /// Moves generated.
    pub generated: Count,
}

impl Statistics {
    /// Adds the work of another processor.
    pub fn add(&mut self, other: &Statistics) {
        self.nodes.add_count(&other.nodes);
        self.leaves.add_count(&other.leaves);
        self.generated.add_count(&other.generated);
    }
}

/// Watches one search: its statistics, its limits and the keyboard.
///
/// Call [`start`](Self::start), then [`count_node`](Self::count_node) for each legal move made. A
/// search that makes no move once [`stopped`](Self::stopped) is set meets a node limit exactly.
#[derive(Debug, Default)]
pub struct Limits {
    /// Whether the search must unwind. An engine may set this for reasons of its own.
    pub stopped: bool,
    nodes_until_poll: Int,
    /// What the search has done so far. The engine counts its own leaves and generated moves.
    pub statistics: Statistics,
    /// The ticks that this move should take by the tournament clock, or zero without one.
    pub allotted: Count,
    /// The ticks used, as of the last poll.
    pub elapsed: Count,
    /// Whether `GO` asked for reports between iterations.
    pub shows_status: bool,
    /// The count of nodes at which the next `STATUS` line is due.
    status_due: Count,
    ponders: bool,
    was_interrupted: bool,
    max_depth: Int,
    max_nodes: Count,
    max_ticks: Count,
    watches_keyboard: bool,
    stopwatch: Stopwatch,
}

impl Limits {
    /// Begins a search that the host asked for.
    #[inline(never)]
    pub fn start(&mut self, go: &Go) {
        self.start_helping();
        self.watches_keyboard = true;
        self.ponders = go.ponders;
        self.shows_status = go.shows_status;
        self.status_due.add(STATUS_INTERVAL);
        self.max_depth = go.depth;
        self.max_nodes = go.nodes;
        self.max_ticks = go.ticks;
        if !go.clock.is_zero() {
            self.allot_time(go);
        }
        self.plan_next_poll();
    }

    /// Begins a search on a processor that has no console, and only counts.
    #[inline(never)]
    pub fn start_helping(&mut self) {
        *self = Limits::default();
        self.nodes_until_poll = POLL_INTERVAL;
        self.stopwatch.lap();
    }

    /// Shares the clock among the moves to go, keeping one share in hand. A move may overrun its
    /// share twofold, but never takes more than half of what is left.
    fn allot_time(&mut self, go: &Go) {
        let moves = if go.moves_to_go == 0 {
            MOVES_IN_SUDDEN_DEATH
        } else {
            go.moves_to_go.min(MAX_MOVES_PLANNED)
        };
        let mut half = go.clock;
        half.divide(2);
        self.allotted = go.clock;
        self.allotted.divide(moves + 1);
        self.allotted.add_count(&go.increment);
        lower_to(&mut self.allotted, &half);

        let mut most = self.allotted;
        most.add_count(&self.allotted);
        lower_to(&mut most, &half);
        if self.max_ticks.is_zero() {
            self.max_ticks = most;
        }
        lower_to(&mut self.max_ticks, &most);
    }

    /// Counts a legal move made, and now and then looks at the limits.
    #[inline]
    pub fn count_node(&mut self) {
        self.statistics.nodes.increment();
        self.nodes_until_poll -= 1;
        if self.nodes_until_poll == 0 {
            self.poll();
        }
    }

    /// Looks at the limits now. Call it after adding to the nodes, and while waiting for others.
    #[inline(never)]
    pub fn poll(&mut self) {
        self.elapsed.add(self.stopwatch.lap());
        if self.watches_keyboard && char_waiting() {
            self.notice_key();
        }
        let out_of_time =
            !self.max_ticks.is_zero() && self.max_ticks.excess_over(&self.elapsed) == 0;
        if self.was_interrupted || (out_of_time && !self.ponders) {
            self.stopped = true;
        }
        if self.shows_status && self.status_due.excess_over(&self.statistics.nodes) == 0 {
            self.status_due = self.statistics.nodes;
            begin_status(&self.status_due);
            end_line();
            self.status_due.add(STATUS_INTERVAL);
        }
        self.plan_next_poll();
    }

    /// Any key stops the search, but for a ponder hit. Only that one has to be read to be known.
    fn notice_key(&mut self) {
        self.was_interrupted = !self.ponders || get_char() != PONDER_HIT;
        self.ponders = false;
    }

    /// Reports the move that the engine would play if it were stopped now, before any search.
    #[inline(never)]
    pub fn announce(&self, first: PackedMove) {
        if self.shows_status {
            begin_status(&Count::default());
            first.print();
            end_line();
        }
    }

    fn plan_next_poll(&mut self) {
        self.nodes_until_poll = POLL_INTERVAL;
        if !self.max_nodes.is_zero() {
            let left = self.max_nodes.excess_over(&self.statistics.nodes);
            if left == 0 {
                self.stopped = true;
            } else if left < POLL_INTERVAL {
                self.nodes_until_poll = left;
            }
        }
    }

    /// Whether to begin another iteration, `depth` being the last one finished. Once half the
    /// allotted time is gone, the next would seldom end.
    #[inline(never)]
    pub fn may_deepen(&mut self, depth: Int) -> bool {
        self.poll();
        let mut twice = self.elapsed;
        twice.add_count(&self.elapsed);
        !self.stopped
            && (self.max_depth == 0 || depth < self.max_depth)
            && (self.ponders || self.allotted.is_zero() || self.allotted.excess_over(&twice) > 0)
    }
}

/// Lowers a time to `ceiling`, but not to zero, which would mean no limit.
#[inline(never)]
fn lower_to(ticks: &mut Count, ceiling: &Count) {
    if ticks.excess_over(ceiling) > 0 {
        *ticks = *ceiling;
    }
    if ticks.is_zero() {
        ticks.increment();
    }
}
