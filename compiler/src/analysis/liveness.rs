//! Liveness: which registers hold a value that may yet be read. It serves the IR and both back
//! ends.

use super::{ControlFlow, IdSet};
use crate::ir::{BlockId, Function, Id, IdVec, Inst, Reg};

/// What liveness needs to know of a block's code, in the order in which it happens.
#[derive(Clone, Copy)]
pub enum Event<B, R> {
    Use(R),
    Def(R),
    /// A branch to another block. In a superblock it may come anywhere.
    Exit(B),
}

/// The registers `R` that are live on entry to each block `B`.
pub struct Liveness<B = BlockId, R = Reg> {
    live_in: IdVec<B, IdSet<R>>,
    successors: IdVec<B, Vec<B>>,
}

impl<B: Id, R: Id> Liveness<B, R> {
    /// Follows each register back from its uses, so time and memory grow with the answer alone.
    pub fn solve<Events: Iterator<Item = Event<B, R>>>(
        block_count: usize,
        blocks: impl Iterator<Item = (B, Events)>,
    ) -> Self {
        let mut successors: IdVec<B, Vec<B>> = (0..block_count).map(|_| Vec::new()).collect();
        // Each edge into a block: the block that it leaves, and its position there.
        let mut edges_in = successors.map(|_| Vec::new());
        // Each use or definition: the register, the block, and a definition's position.
        let mut mentions: Vec<(R, B, Option<u32>)> = Vec::new();
        for (block, events) in blocks {
            for (position, event) in (0..).zip(events) {
                match event {
                    Event::Use(reg) => mentions.push((reg, block, None)),
                    Event::Def(reg) => mentions.push((reg, block, Some(position))),
                    Event::Exit(to) => {
                        successors[block].push(to);
                        edges_in[to].push((block, position));
                    }
                }
            }
        }
        mentions.sort_by_key(|mention| mention.0.index());

        let mut live_in = successors.map(|_| IdSet::default());
        let mut first_def = successors.map(|_| None);
        let mut pending = Vec::new();
        for mentions in mentions.chunk_by(|one, other| one.0.index() == other.0.index()) {
            for &(_, block, def) in mentions {
                first_def[block] = first_def[block].or(def);
                if first_def[block].is_none() {
                    pending.push(block);
                }
            }
            while let Some(block) = pending.pop() {
                if live_in[block].insert(mentions[0].0) {
                    let edges = edges_in[block].iter();
                    let open =
                        edges.filter(|&&(from, exit)| first_def[from].is_none_or(|def| def > exit));
                    pending.extend(open.map(|&(from, _)| from));
                }
            }
            for &(_, block, _) in mentions {
                first_def[block] = None;
            }
        }
        Self {
            live_in,
            successors,
        }
    }

    /// What is live before a block's first instruction.
    pub fn live_in(&self, block: B) -> &IdSet<R> {
        &self.live_in[block]
    }

    pub fn is_live_in(&self, block: B, reg: R) -> bool {
        self.live_in[block].contains(reg)
    }

    /// Turns what is live after some events into what is live before them.
    pub fn step_back(
        &self,
        events: impl DoubleEndedIterator<Item = Event<B, R>>,
        live: &mut IdSet<R>,
    ) {
        for event in events.rev() {
            match event {
                Event::Use(reg) => _ = live.insert(reg),
                Event::Def(reg) => _ = live.remove(reg),
                Event::Exit(to) => live.union_with(&self.live_in[to]),
            }
        }
    }
}

/// For basic blocks, which branch only at their end.
impl Liveness {
    pub fn new(function: &Function, flow: &ControlFlow) -> Self {
        Self::of(flow, |id| {
            let block = &function.blocks[id];
            let operations = block.instructions.iter().map(|inst| &inst.op);
            let code = operations.map(|op| (op.uses(), op.definitions()));
            code.chain([(block.terminator.uses(), Vec::new())])
        })
    }

    /// `code` gives the uses and the definitions of each instruction of a reachable block.
    pub fn of<Code, Uses, Defs>(flow: &ControlFlow, code: impl Fn(BlockId) -> Code) -> Self
    where
        Code: Iterator<Item = (Uses, Defs)>,
        Uses: IntoIterator<Item = Reg>,
        Defs: IntoIterator<Item = Reg>,
    {
        let blocks = flow.order.iter().map(|&block| {
            let body = code(block).flat_map(|(uses, defs)| {
                (uses.into_iter().map(Event::Use)).chain(defs.into_iter().map(Event::Def))
            });
            let exits = flow.successors[block].iter().copied().map(Event::Exit);
            (block, body.chain(exits))
        });
        Self::solve(flow.successors.len(), blocks)
    }

    /// What is live after a block's terminator.
    pub fn live_out(&self, block: BlockId) -> IdSet<Reg> {
        let mut live = IdSet::default();
        self.step_back(
            self.successors[block].iter().copied().map(Event::Exit),
            &mut live,
        );
        live
    }

    pub fn is_live_out(&self, block: BlockId, reg: Reg) -> bool {
        self.successors[block]
            .iter()
            .any(|&to| self.is_live_in(to, reg))
    }

    /// Visits a block's instructions, last first, each with its index and what is live after it.
    pub fn walk_backwards<'f>(
        &self,
        function: &'f Function,
        id: BlockId,
        mut visit: impl FnMut(usize, &'f Inst, &IdSet<Reg>),
    ) {
        let block = &function.blocks[id];
        let mut live = self.live_out(id);
        live.extend(block.terminator.uses());
        for (index, inst) in block.instructions.iter().enumerate().rev() {
            visit(index, inst, &live);
            for reg in inst.op.definitions() {
                live.remove(reg);
            }
            live.extend(inst.op.uses());
        }
    }
}
