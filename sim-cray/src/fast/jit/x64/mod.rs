//! The JIT's x86-64 back end, which compiles nodes of the graph.
//!
//! Generated code handles the common case: it follows the edges that were cached when it was
//! compiled, and makes references within memory and within the window of the bank reservation
//! table. Anything else is a side exit, after which the cached interpreter executes that one node.

mod calls;
mod emitter;
mod layout;
mod micro_ops;
mod references;
mod terminators;
mod vectors;

use dynasmrt::ExecutableBuffer;

use crate::fast::cache::{BlockOutcome, Graph, NodeId};
use crate::fast::interpret::{BlockResult, Cursor, ExitReason, Stage};
use crate::machine::{MAX_CPUS, Processor, Queue, Shared, Turn};
use crate::timing::Banks;

/// The context of generated code, besides its [`Processor`].
#[repr(C)]
struct Frame<'a> {
    shared: &'a mut Shared,
    graph: &'a Graph,
    /// The terminator's outcome, at an exit of kind [`ExitKind::AfterTerminator`].
    outcome: BlockOutcome,
    /// The reason for the exit, when the outcome is [`calls::EXITED`].
    reason: ExitReason,
    horizon: u64,
    view: View,
}

/// The parts of [`Shared`] that generated code accesses directly. Every pointer is to the heap, and
/// none into `Shared` itself, so moving the `&mut Shared` leaves them valid.
#[repr(C)]
struct View {
    memory: *mut u64,
    memory_size: u64,
    /// The first page of the reservation table's window.
    window: *mut u64,
    origin: u64,
    mailbox: u32,
}

impl View {
    /// The view is valid until Rust code next changes `shared`.
    #[inline(always)]
    fn of(shared: &mut Shared) -> Self {
        Self {
            memory_size: shared.common.memory.size() as u64,
            memory: shared.common.memory.words_mut().as_mut_ptr(),
            window: shared.banks.table.rows.as_mut_ptr(),
            origin: shared.banks.table.origin,
            // With no console, an address that no memory reaches.
            mailbox: shared.console.mailbox().map_or(1 << 31, |word| word.get()),
        }
    }
}

/// Where in a node generated code has exited.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ExitKind {
    AtEntry,
    AtTerminator,
    NotItsTurn,
    AfterTerminator,
}

/// The value that generated code returns: a node, an [`ExitKind`] and an entry point in one word.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
struct Exit(u64);

impl Exit {
    /// `entry` is the offset at which to resume, at the node's terminator.
    fn new(node: NodeId, kind: ExitKind, entry: u32) -> Self {
        Self(u64::from(entry) << 32 | u64::from(node.0) << 2 | kind as u64)
    }

    fn is(self, kind: ExitKind) -> bool {
        self.0 % 4 == kind as u64
    }

    fn node(self) -> NodeId {
        NodeId(self.0 as u32 >> 2)
    }

    fn entry(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// The routine at the start of the code. It jumps to `entry`, and starts no node at or after
/// `until`.
type Trampoline =
    unsafe extern "sysv64" fn(&mut Processor, &mut Frame, until: u64, entry: *const u8) -> Exit;

/// A node's offsets in the code, for [`Stage::AtEntry`] and [`Stage::AtTerminator`]. Zero means
/// that the node is not compiled.
type Entries = [u32; 2];

pub(super) struct Code {
    buffer: ExecutableBuffer,
    entries: Vec<Entries>,
    /// Each CPU's last exit to wait for its turn. Resuming from it saves a host cache miss on
    /// `entries`.
    turn_exits: [Exit; MAX_CPUS],
}

impl Code {
    /// Compiles `nodes`, for the one machine that has `graph` and `banks`. Returns `None` if the host lacks an instruction or forbids executable
    /// memory.
    pub fn new(graph: &Graph, banks: &Banks, nodes: &[NodeId]) -> Option<Self> {
        let is_supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        is_supported.then(|| layout::compile(graph, banks, nodes))?
    }

    /// Runs the CPU whose turn it is, and then each next CPU for as long as the exits are only ends
    /// of turns. Returns the result of the last terminator, or `None` if that is still to be
    /// executed.
    #[inline(always)]
    #[expect(
        unsafe_code,
        reason = "four CPUs cannot run at period speed without it"
    )]
    pub fn run(
        &mut self,
        processors: &mut [Processor],
        shared: &mut Shared,
        graph: &Graph,
        turn: &mut Turn,
        queue: &mut Queue,
        limit: u64,
    ) -> Option<BlockResult> {
        let mut entry = self.entry(turn.cpu, &processors[turn.cpu].cursor)?;
        let mut frame = Frame {
            view: View::of(shared),
            shared,
            graph,
            outcome: BlockOutcome::NONE,
            reason: ExitReason::Fallback,
            horizon: 0,
        };
        let code = self.buffer.as_ptr();
        loop {
            let processor = &mut processors[turn.cpu];
            frame.horizon = turn.horizon;
            let until = turn.until.min(processor.cursor.flush_at);
            // SAFETY: `Emitter::trampoline` put a routine of this type at the start of the buffer,
            // `entry` is an offset that `layout` recorded for it, and `new` checked the host's
            // features. Guest bits become only operands, never opcodes. Besides fixed fields of
            // its arguments, the code reaches memory only behind these guards, each of which has
            // a test in tests/cray/guards.rs:
            // - the index of a V element is masked;
            // - a word address is masked, and checked against the size of memory;
            // - the numbers of a bank and a subsection are masked, and a clock period is checked
            //   against the window, for which `Table` always keeps the pages and one more;
            // - the one helper that can move those pages, `calls::transfer`, renews the `View`.
            let exit = unsafe {
                let trampoline = std::mem::transmute::<*const u8, Trampoline>(code);
                trampoline(processor, &mut frame, until, code.add(entry as usize))
            };
            let cursor = &mut processor.cursor;
            (cursor.node, cursor.stage) = (exit.node(), Stage::AtTerminator);
            if !exit.is(ExitKind::NotItsTurn) {
                if exit.is(ExitKind::AtEntry) {
                    cursor.stage = Stage::AtEntry;
                }
                return exit
                    .is(ExitKind::AfterTerminator)
                    .then_some(match frame.outcome {
                        calls::EXITED => Err(frame.reason),
                        outcome => Ok(outcome),
                    });
            }
            self.turn_exits[turn.cpu % MAX_CPUS] = exit;
            processor.timing.publish_clock(cursor.now);
            queue.requeue(turn.cpu, cursor.now);
            let next = queue.turn(limit).filter(|next| next.begins < limit);
            let with_entry =
                |next: Turn| Some((next, self.entry(next.cpu, &processors[next.cpu].cursor)?));
            let Some(next) = next.and_then(with_entry) else {
                return Some(Err(ExitReason::NotItsTurn));
            };
            (*turn, entry) = next;
        }
    }

    #[inline(always)]
    fn entry(&self, cpu: usize, cursor: &Cursor) -> Option<u32> {
        match self.turn_exits[cpu % MAX_CPUS] {
            exit if exit.is(ExitKind::NotItsTurn)
                && (exit.node(), Stage::AtTerminator) == (cursor.node, cursor.stage) =>
            {
                Some(exit.entry())
            }
            _ => (self.entries.get(cursor.node.0 as usize)?)
                .get(cursor.stage as usize)
                .copied(),
        }
        .filter(|&entry| entry != 0)
    }
}
