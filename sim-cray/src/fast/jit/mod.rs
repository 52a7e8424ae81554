//! The JIT's policy: which nodes are hot, and when compiling them pays.

#[cfg_attr(
    all(feature = "jit", target_arch = "x86_64", unix),
    path = "x64/mod.rs"
)]
#[cfg_attr(
    not(all(feature = "jit", target_arch = "x86_64", unix)),
    path = "absent.rs"
)]
mod backend;

use backend::Code;

use super::cache::{Graph, NodeId};
use super::interpret::{BlockResult, Cursor, Stage};
use crate::machine::{Processor, Queue, Shared, Turn};
use crate::timing::Banks;

/// A node is hot once it has been interpreted this often.
const HOT: u8 = 16;
/// Interpreting a hot node this often costs the host about as much as compiling it.
const BREAK_EVEN: u64 = 32;
/// One interpreted node in this many is assumed to be a side exit that recompiling would remove.
const SAMPLING_INTERVAL: u64 = 32;

/// The profile, and the code compiled from it. Simulated results depend on neither.
#[derive(Default)]
pub(super) struct Jit {
    code: Option<Code>,
    /// How often each node has been interpreted, up to [`HOT`].
    visits: Vec<u8>,
    hot: Vec<NodeId>,
    /// Whether there are hot nodes, or edges from them, that `code` lacks.
    is_stale: bool,
    /// The interpreted nodes that recompiling would have saved, times [`SAMPLING_INTERVAL`].
    waste: u64,
}

impl Jit {
    /// Runs generated code, if there is any for the CPU's node, passing the turn on as it goes.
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
        // `visits` is likelier than the table of entry points to be in the host's cache.
        self.is_hot(processors[turn.cpu].cursor.node)
            .then_some(())?;
        (self.code.as_mut()?).run(processors, shared, graph, turn, queue, limit)
    }

    /// Notes that the interpreter is needed for a node. Returns whether it is time to compile,
    /// which is when interpreting has cost as much as compiling would.
    #[inline(always)]
    pub fn note_interpreted(&mut self, cursor: &Cursor) -> bool {
        if cursor.stage == Stage::AtEntry {
            self.note_visit(cursor.node);
        }
        self.waste += 1;
        self.waste > SAMPLING_INTERVAL * BREAK_EVEN * self.hot.len() as u64 && self.is_stale
    }

    pub fn note_new_edge(&mut self, from: NodeId) {
        self.is_stale |= self.is_hot(from);
    }

    /// Compiles all the hot nodes afresh, so that no code is ever patched. Returns whether the
    /// host could.
    #[cold]
    pub fn compile(&mut self, graph: &Graph, banks: &Banks) -> bool {
        self.code = Code::new(graph, banks, &self.hot);
        (self.waste, self.is_stale) = (0, false);
        self.code.is_some()
    }

    #[inline(always)]
    fn is_hot(&self, node: NodeId) -> bool {
        self.visits.get(node.0 as usize) == Some(&HOT)
    }

    fn note_visit(&mut self, node: NodeId) {
        let index = node.0 as usize;
        if index >= self.visits.len() {
            self.visits.resize(index + 1, 0);
        }
        if self.visits[index] < HOT {
            self.visits[index] += 1;
            if self.visits[index] == HOT {
                self.hot.push(node);
                self.is_stale = true;
            }
        } else {
            self.waste += SAMPLING_INTERVAL;
        }
    }
}
