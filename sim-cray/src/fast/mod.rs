//! The fast path: the reference interpreter's results, with each piece of timing worked out once.
//!
//! [`decode`] splits code into basic blocks, each some micro-ops and a terminator. The cost of a
//! block depends only on the scoreboard at its entry and on its terminator's outcome: the jump
//! target, the vector length, or the delay at the banks. So [`cache`] keeps a graph. A node is
//! a block with a scoreboard snapshot, and an edge gives the cost and the next node for one
//! outcome. The timing rules work out each edge when it is first needed, and after that the
//! scoreboard is not touched. [`interpret`] executes nodes. [`jit`] compiles the hot blocks, each
//! once for all its nodes: the generated code reads the graph as a table.
//!
//! Banks are reserved, buffers filled and turns taken exactly as in the reference interpreter. A
//! block is keyed by the contents of its instruction buffer, so self-modifying code needs no
//! invalidation, and a count of the stores into code spares most fills a look at memory.
//! Waits for the shared registers and exits fall back to the reference interpreter, as
//! does a CPU whose transfer has been overtaken.

mod cache;
mod decode;
mod interpret;
mod jit;

use cache::{BlockOutcome, Graph};
pub(crate) use interpret::Cursor;
use interpret::{ExitReason, Stage};
use jit::Jit;

use crate::machine::{Event, Processor, Queue, Shared, Turn};
use crate::{Instruction, InstructionSet, Model, Tier, TierCounters};

/// One machine's block cache and JIT.
pub(crate) struct FastPath {
    graph: Graph,
    jit: Jit,
    tier: Tier,
    counters: TierCounters,
}

impl FastPath {
    pub fn new(model: &Model, set: InstructionSet) -> Self {
        Self {
            graph: Graph::new(model, set),
            jit: Jit::default(),
            tier: Tier::default(),
            counters: TierCounters::default(),
        }
    }

    pub fn tier(&self) -> Tier {
        self.tier
    }

    pub fn set_tier(&mut self, tier: Tier) {
        if tier < Tier::Jit {
            self.jit = Jit::default();
        }
        self.tier = tier;
    }

    /// The counters of a machine that has issued `instructions` in all.
    pub fn counters(&self, instructions: u64) -> TierCounters {
        self.counters.with_total(instructions)
    }

    /// As [`Processor::run`], but it may pass `turn` on to other CPUs. CPUs may be left
    /// on the graph, with only their clocks up to date, until [`Self::leave_graph`].
    #[inline(always)]
    pub fn run_turn(
        &mut self,
        processors: &mut [Processor],
        shared: &mut Shared,
        turn: &mut Turn,
        queue: &mut Queue,
        limit: u64,
    ) -> Option<Event> {
        loop {
            if shared.banks.has_overtaken() {
                for processor in
                    (processors.iter_mut()).filter(|p| shared.banks.is_overtaken(p.number))
                {
                    processor.leave_graph(&self.graph, &mut self.counters);
                }
            }
            if processors[turn.cpu].cursor.stage == Stage::OffGraph
                && self.tier > Tier::Reference
                && !shared.banks.is_overtaken(turn.cpu)
            {
                if self.graph.is_full() {
                    self.flush(processors);
                }
                processors[turn.cpu].enter_graph(&mut self.graph, turn.until);
            }
            let reason = self.follow_edges(processors, shared, turn, queue, limit);
            let (processor, graph) = (&mut processors[turn.cpu], &mut self.graph);
            let outcome = match reason {
                ExitReason::NotItsTurn => {
                    processor.timing.publish_clock(processor.cursor.now);
                    return Some(Event::NotItsTurn);
                }
                ExitReason::Signalled => {
                    let cursor = &mut processor.cursor;
                    cursor.take(&graph.edge_or_insert(cursor.node, BlockOutcome::NONE));
                    processor.timing.publish_clock(cursor.entered(graph));
                    return Some(Event::Signalled);
                }
                ExitReason::Fault(kind, parcel) => {
                    let instruction = Instruction::decode(graph.decoder.set.mode(), &[parcel]);
                    processor.leave_graph(graph, &mut self.counters);
                    return Some(Event::Fault(processor.fault(instruction, kind)));
                }
                ExitReason::Overtook(outcome) => {
                    let cursor = &mut processor.cursor;
                    cursor.take(&graph.edge_or_insert(cursor.node, outcome));
                    if shared.banks.is_overtaken(turn.cpu) {
                        processor.leave_graph(graph, &mut self.counters);
                        processor.accept_delays(&mut shared.banks);
                    }
                    continue;
                }
                ExitReason::NewOutcome(outcome) => Some(outcome),
                ExitReason::NewCode { p, delay, is_fresh } => {
                    let line = graph.line_id(&mut processor.buffers);
                    if is_fresh {
                        graph
                            .decoder
                            .lines
                            .sight(p, line, &mut shared.common.memory);
                    }
                    Some(BlockOutcome::fetch(delay, line))
                }
                ExitReason::Fallback => None,
            };
            if let Some(outcome) = outcome {
                let cursor = &mut processor.cursor;
                cursor.take(&graph.edge_or_insert(cursor.node, outcome));
                if !graph.is_full() {
                    continue;
                }
            }
            processor.leave_graph(graph, &mut self.counters);
            // A turn never ends between a fetch and its instruction.
            if processor.began >= turn.until {
                return None;
            }
            let event = processor.step(shared, turn.horizon);
            if event.is_some() || processor.timing.now() >= turn.until {
                return event;
            }
        }
    }

    /// The dispatch loop: executes nodes for as long as their edges are cached, and passes the turn
    /// between CPUs that wait on the graph.
    #[inline(never)]
    fn follow_edges(
        &mut self,
        processors: &mut [Processor],
        shared: &mut Shared,
        turn: &mut Turn,
        queue: &mut Queue,
        limit: u64,
    ) -> ExitReason {
        let Self { graph, jit, .. } = self;
        let cursor = &processors[turn.cpu].cursor;
        if cursor.stage == Stage::OffGraph || graph.is_too_long(cursor.node) {
            return ExitReason::Fallback;
        }
        let may_compile = self.tier == Tier::Jit && !jit.is_impossible();
        loop {
            let mut result = None;
            if may_compile {
                result = jit.run(processors, shared, graph, turn, queue, limit);
                if jit.note_interpreted(graph, &processors[turn.cpu].cursor) {
                    self.counters.compilations += u64::from(jit.compile(graph, &shared.banks));
                }
            }
            let (cpus, processor) = (processors.len(), &mut processors[turn.cpu]);
            let result = match result {
                Some(Ok(outcome)) => Ok(outcome),
                Some(Err(reason)) => return reason,
                None => processor.interpret(shared, graph, turn),
            };
            match result {
                Ok(outcome) => match graph.edge(processor.cursor.node, outcome) {
                    Some(edge) => processor.cursor.take(edge),
                    None => return ExitReason::NewOutcome(outcome),
                },
                Err(ExitReason::NotItsTurn) => {
                    processor.timing.publish_clock(processor.cursor.now);
                    queue.requeue(turn.cpu, processor.cursor.now, cpus);
                    let is_waiting =
                        |next: &Turn| processors[next.cpu].cursor.stage == Stage::AtTerminator;
                    match queue
                        .turn(limit)
                        .filter(|next| next.begins < limit && is_waiting(next))
                    {
                        Some(next) => *turn = next,
                        None => return ExitReason::NotItsTurn,
                    }
                }
                Err(reason) => return reason,
            }
        }
    }

    /// Brings every CPU's state up to date.
    pub fn leave_graph(&mut self, processors: &mut [Processor]) {
        for processor in processors {
            processor.leave_graph(&self.graph, &mut self.counters);
        }
    }

    /// Empties the block cache, and drops the code compiled from it.
    #[cold]
    fn flush(&mut self, processors: &mut [Processor]) {
        self.leave_graph(processors);
        for processor in processors {
            processor.buffers.forget_line_ids();
        }
        self.graph.clear();
        self.jit = Jit::default();
        self.counters.flushes += 1;
    }
}
