//! When to translate the graph into the host's own code.

#[cfg_attr(all(target_arch = "x86_64", unix), path = "x64/mod.rs")]
#[cfg_attr(not(all(target_arch = "x86_64", unix)), path = "absent.rs")]
mod host;

use host::Translation;

use super::Shared;
use super::cursor::{Cursor, Stage};
use super::interpret::Acted;
use super::processor::Processor;
use super::turn::Turn;
use crate::fast::{Graph, NodeId};

/// A node is worth translating once it has been interpreted so often.
const HOT: u8 = 16;
/// Interpreting a hot node this often costs the host about as much as translating it.
const BREAK_EVEN: u64 = 32;
/// One step in this many is taken to be for want of a new edge, though it may not be.
const SUSPICION: u64 = 32;

/// Keeps a translation of the nodes that are often used. Results never depend on what is in it.
pub(super) struct Translator {
    translation: Option<Translation>,
    /// How often each node has been interpreted, up to [`HOT`].
    visits: Vec<u8>,
    hot: Vec<NodeId>,
    /// Whether translating again would give something better.
    is_stale: bool,
    /// The steps since the last translation that a new one would have saved, times [`SUSPICION`].
    waste: u64,
}

impl Translator {
    pub fn new() -> Self {
        Self {
            translation: None,
            visits: Vec::new(),
            hot: Vec::new(),
            is_stale: false,
            waste: 0,
        }
    }

    /// Goes on as far as the translation does, which may be nowhere, and passes the turn on as it
    /// goes. Gives what came of the last action, unless that is still to do.
    #[inline(always)]
    pub fn run(
        &mut self,
        processors: &mut [Processor],
        shared: &mut Shared,
        graph: &Graph,
        turn: &mut Turn,
        limit: u64,
    ) -> Option<Acted> {
        // The visits are likelier than the translation's own table to be in the host's cache.
        self.is_hot(processors[turn.cpu].cursor.node)
            .then_some(())?;
        (self.translation.as_mut()?).run(processors, shared, graph, turn, limit)
    }

    /// Notes that the interpreter has been needed. When that has cost as much as translating would,
    /// all the hot nodes are translated afresh, so that no code is ever patched.
    #[inline(always)]
    pub fn note_step(&mut self, cursor: &Cursor, graph: &Graph) {
        if cursor.stage == Stage::Entered {
            self.note_visit(cursor.node);
        }
        self.waste += 1;
        if self.waste > SUSPICION * BREAK_EVEN * self.hot.len() as u64 && self.is_stale {
            self.translate(graph);
        }
    }

    pub fn note_new_edge(&mut self, from: NodeId) {
        self.is_stale |= self.is_hot(from);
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
            self.waste += SUSPICION;
        }
    }

    #[cold]
    fn translate(&mut self, graph: &Graph) {
        self.translation = Translation::new(graph, &self.hot);
        (self.waste, self.is_stale) = (0, false);
    }
}
