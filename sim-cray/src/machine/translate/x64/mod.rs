//! Nodes of the graph as x86-64 code.
//!
//! The code does only what is usual: it follows the edges that were known when it was made, and
//! makes references that meet no busy bank. At anything else it stops, and the interpreter takes
//! over for that one step.

mod actions;
mod calls;
mod emitter;
mod layout;
mod steps;
mod vectors;

use dynasmrt::ExecutableBuffer;

use crate::fast::{Graph, NodeId, Outcome};
use crate::machine::cursor::{Cursor, Stage};
use crate::machine::interpret::{Acted, Halt};
use crate::machine::processor::Processor;
use crate::machine::turn::Turn;
use crate::machine::{MAX_CPUS, Shared};
use crate::timing::{Page, Shadow};

/// What the code works with, besides a [`Processor`].
#[repr(C)]
struct Frame<'a> {
    shared: &'a mut Shared,
    graph: &'a Graph,
    /// That of the action, when the code stops after one.
    outcome: Outcome,
    /// What [`calls::HALTED`] stands for.
    halt: Halt,
    horizon: u64,
    view: View,
}

/// The parts of [`Shared`] that the code reads and writes for itself.
#[repr(C)]
struct View {
    memory: *mut u64,
    memory_size: u64,
    /// The first page of the diary's window.
    window: *mut Page,
    origin: u64,
    shadows: *const Shadow,
    bank_mask: u32,
    mailbox: u32,
}

impl View {
    /// It lasts until `shared` is next changed by other means.
    #[inline(always)]
    fn of(shared: &mut Shared) -> Self {
        Self {
            memory_size: shared.common.memory.size() as u64,
            memory: shared.common.memory.words_mut().as_mut_ptr(),
            window: shared.banks.pages.as_mut_ptr().wrapping_add(1),
            origin: shared.banks.origin,
            shadows: shared.banks.shadows.as_ptr(),
            bank_mask: shared.banks.bank_mask as u32,
            // No address is within a mailbox's length of this.
            mailbox: shared.console.mailbox().map_or(1 << 31, |word| word.get()),
        }
    }
}

/// Why the code has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Entered,
    AtAction,
    NotItsTurn,
    Acted,
}

/// What the code returns, in one word.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
struct Stop(u64);

impl Stop {
    /// `entry` is the way back in, at the node's action.
    fn new(node: NodeId, exit: Exit, entry: u32) -> Self {
        Self(u64::from(entry) << 32 | u64::from(node.0) << 2 | exit as u64)
    }

    fn is(self, exit: Exit) -> bool {
        self.0 % 4 == exit as u64
    }

    fn node(self) -> NodeId {
        NodeId(self.0 as u32 >> 2)
    }

    fn entry(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// The routine at the start of the code. It goes in at `entry`, and begins no node from `until` on.
type Gate = extern "sysv64" fn(&mut Processor, &mut Frame, until: u64, entry: *const u8) -> Stop;

/// Where to go in for a node: at [`Stage::Entered`] and at [`Stage::AtAction`]. Zero means nowhere.
type Entries = [u32; 2];

pub(super) struct Translation {
    code: ExecutableBuffer,
    entries: Vec<Entries>,
    /// Where each CPU last stopped for its turn. It saves a miss in the host's cache on `entries`.
    waits: [Stop; MAX_CPUS],
}

impl Translation {
    /// None if the host lacks an instruction, or will not let a program make code.
    pub fn new(graph: &Graph, nodes: &[NodeId]) -> Option<Self> {
        let is_able = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        is_able.then(|| layout::translate(graph, nodes))?
    }

    /// Runs the CPU whose turn it is, and the next for as long as each stops only for its turn.
    /// Gives what came of the last one's action, unless that is still to do.
    #[inline(always)]
    pub fn run(
        &mut self,
        processors: &mut [Processor],
        shared: &mut Shared,
        graph: &Graph,
        turn: &mut Turn,
        limit: u64,
    ) -> Option<Acted> {
        let mut entry = self.entry(turn.cpu, &processors[turn.cpu].cursor)?;
        let mut frame = Frame {
            view: View::of(shared),
            shared,
            graph,
            outcome: Outcome::NONE,
            halt: Halt::Declined,
            horizon: 0,
        };
        let mut queue = turn.queue;
        let (code, gate) = (self.code.as_ptr(), self.gate());
        loop {
            let processor = &mut processors[turn.cpu];
            frame.horizon = turn.horizon;
            let until = turn.until.min(processor.cursor.due);
            let stop = gate(
                processor,
                &mut frame,
                until,
                code.wrapping_add(entry as usize),
            );
            let cursor = &mut processor.cursor;
            (cursor.node, cursor.stage) = (stop.node(), Stage::AtAction);
            if !stop.is(Exit::NotItsTurn) {
                if stop.is(Exit::Entered) {
                    cursor.stage = Stage::Entered;
                }
                return stop.is(Exit::Acted).then_some(match frame.outcome {
                    calls::HALTED => Err(frame.halt),
                    outcome => Ok(outcome),
                });
            }
            self.waits[turn.cpu % MAX_CPUS] = stop;
            processor.timing.show_clock(cursor.now);
            queue.send_back(turn.cpu, cursor.now);
            let next = queue.turn(limit).filter(|next| next.begins < limit);
            let way_in =
                |next: Turn| Some((next, self.entry(next.cpu, &processors[next.cpu].cursor)?));
            let Some(next) = next.and_then(way_in) else {
                return Some(Err(Halt::NotItsTurn));
            };
            (*turn, entry) = next;
        }
    }

    #[inline(always)]
    fn entry(&self, cpu: usize, cursor: &Cursor) -> Option<u32> {
        match self.waits[cpu % MAX_CPUS] {
            stop if stop.is(Exit::NotItsTurn)
                && (stop.node(), Stage::AtAction) == (cursor.node, cursor.stage) =>
            {
                Some(stop.entry())
            }
            _ => (self.entries.get(cursor.node.0 as usize)?)
                .get(cursor.stage as usize)
                .copied(),
        }
        .filter(|&entry| entry != 0)
    }

    #[inline(always)]
    #[expect(
        unsafe_code,
        reason = "four CPUs cannot run at period speed without it"
    )]
    fn gate(&self) -> Gate {
        // SAFETY: `Emitter::gate` put a routine with this signature at the start of the code, and
        // `run` gives it only entries that `layout` recorded for that code. It then reaches only
        // what its arguments borrow: fixed fields of them; a V element, whose number it masks; a
        // word of memory, whose address it checks; and the pages around a period that it has
        // checked is in the window, all of which `Banks` keeps. Every call that could move memory
        // or the diary renews the `View`. A guest's bits become only constants, never opcodes.
        unsafe { std::mem::transmute::<*const u8, Gate>(self.code.as_ptr()) }
    }
}
