//! The JIT's policy: which blocks are hot, and when compiling them pays.

#[cfg_attr(all(feature = "jit", target_arch = "x86_64"), path = "x64/mod.rs")]
#[cfg_attr(not(all(feature = "jit", target_arch = "x86_64")), path = "absent.rs")]
mod backend;

use backend::Code;

use super::cache::Graph;
use super::decode::BlockId;
use super::interpret::{BlockResult, Cursor, Stage};
use crate::machine::{Processor, Queue, Shared, Turn};
use crate::timing::Banks;

/// A block is hot once it has been interpreted this often.
const HOT: u8 = 4;
/// Interpreting a hot block this often costs the host about as much as compiling it.
const BREAK_EVEN: u64 = 16;

/// The profile, and the code compiled from it. Simulated results depend on neither.
#[derive(Default)]
pub(super) struct Jit {
    code: Option<Code>,
    /// How often each block has been interpreted, up to [`HOT`].
    visits: Vec<u8>,
    hot: Vec<BlockId>,
    /// How many of those `code` was compiled from.
    compiled: usize,
    /// The visits to hot blocks since then.
    waste: u64,
}

impl Jit {
    /// Runs generated code, if there is any for the CPU's block, passing the turn on as it goes.
    /// Returns the result of the last terminator, or `None` if that is still to be executed.
    #[inline(always)]
    pub fn run(
        &mut self,
        processors: &mut [Processor],
        shared: &mut Shared,
        graph: &Graph,
        turn: &mut Turn,
        queue: &mut Queue,
        limit: u64,
    ) -> Option<BlockResult> {
        (self.code.as_ref()?).run(processors, shared, graph, turn, queue, limit)
    }

    /// Whether the host has turned out to be unable to run generated code.
    pub fn is_impossible(&self) -> bool {
        self.compiled > 0 && self.code.is_none()
    }

    /// Notes that the interpreter is needed for a block. Returns whether it is time to compile,
    /// which is when interpreting has cost as much as compiling would.
    #[inline(always)]
    pub fn note_interpreted(&mut self, graph: &Graph, cursor: &Cursor) -> bool {
        if cursor.stage != Stage::AtEntry {
            return false;
        }
        let block = graph.node(cursor.node).block;
        if block.0 as usize >= self.visits.len() {
            self.visits.resize(graph.decoder.block_count(), 0);
        }
        match &mut self.visits[block.0 as usize] {
            HOT.. => self.waste += 1,
            visits => {
                *visits += 1;
                self.hot.extend((*visits == HOT).then_some(block));
            }
        }
        self.waste > BREAK_EVEN * self.hot.len() as u64 && self.compiled < self.hot.len()
    }

    /// Compiles all the hot blocks afresh, so that no code is ever patched. Returns whether the
    /// host could.
    #[cold]
    pub fn compile(&mut self, graph: &Graph, banks: &Banks) -> bool {
        self.code = Code::new(&graph.decoder, banks, &self.hot);
        (self.waste, self.compiled) = (0, self.hot.len());
        self.code.is_some()
    }
}
