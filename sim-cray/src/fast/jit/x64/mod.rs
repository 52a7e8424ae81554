//! The JIT's x86-64 back end, which compiles basic blocks.
//!
//! A block's code serves every node that has the block. It keeps the current node in a register,
//! and after the terminator follows the edge for the outcome, as the cached interpreter does. What it
//! cannot do is a side exit: an edge that is not cached yet, a block that is not compiled, or a
//! reference outside memory or outside the window of the bank reservation table.

mod calls;
mod edges;
mod emitter;
mod layout;
mod micro_ops;
mod references;
mod terminators;
mod turns;
mod vectors;

use dynasmrt::ExecutableBuffer;

use crate::fast::cache::{BlockOutcome, Graph, Node};
use crate::fast::decode::{BlockId, Decoder};
use crate::fast::interpret::{BlockResult, ExitReason, Stage};
use crate::machine::{MAX_CPUS, Processor, Queue, Shared, Turn};
use crate::timing::{Banks, Table};

/// The context of generated code, besides its [`Processor`].
#[repr(C)]
struct Frame<'a> {
    /// No node is begun at or after this period.
    until: u64,
    view: View,
    turn: Turn,
    shared: &'a mut Shared,
    graph: &'a Graph,
    queue: Queue,
    limit: u64,
    /// The first CPU. The run queue has the numbers of no others than those that follow it.
    processors: *mut Processor,
    /// Where in the code each waiting CPU goes on. Only generated code sets these.
    continuations: [usize; MAX_CPUS],
    /// The terminator's outcome, at an exit of kind [`Exit::AfterTerminator`].
    outcome: BlockOutcome,
    /// The reason for the exit, when the outcome is [`calls::EXITED`].
    reason: ExitReason,
}

/// What generated code accesses directly. Every pointer is to the heap, and none into [`Shared`]
/// itself, so moving the `&mut Shared` leaves them valid.
#[repr(C)]
struct View {
    nodes: *const Node,
    memory: *mut u64,
    memory_size: u64,
    /// The first page of the reservation table's window.
    window: *mut u64,
    origin: u64,
    /// For a CPU that works alone, when each bank is next free.
    free: *mut u64,
    mailbox: u32,
}

impl View {
    /// The view is valid until Rust code next changes `shared`.
    #[inline(always)]
    fn of(shared: &mut Shared, graph: &Graph) -> Self {
        Self {
            nodes: graph.nodes().as_ptr(),
            memory_size: shared.common.memory.size() as u64,
            memory: shared.common.memory.as_mut_ptr(),
            window: shared.banks.table.rows.as_mut_ptr(),
            origin: shared.banks.table.origin,
            free: (shared.banks.lone.as_mut())
                .map_or(std::ptr::null_mut(), |it| it.free.as_mut_ptr()),
            // With no console, an address that no memory reaches.
            mailbox: shared.console.mailbox().map_or(1 << 31, |word| word.get()),
        }
    }

    /// Keeps up with the one part of [`Shared`] that a helper can move.
    #[inline(always)]
    fn follow(&mut self, table: &mut Table) {
        (self.window, self.origin) = (table.rows.as_mut_ptr(), table.origin);
    }
}

/// Where in its node the CPU that has the turn is, when generated code returns.
#[derive(Clone, Copy)]
#[repr(u32)]
enum Exit {
    AtEntry,
    AtTerminator,
    /// The same, but another CPU is next, and generated code cannot run that one.
    NotItsTurn,
    AfterTerminator,
}

/// The routine at the start of the code. It goes on with the CPU that has the turn.
type Trampoline = unsafe extern "sysv64" fn(&mut Frame) -> Exit;

/// A block's offsets in the code, for [`Stage::AtEntry`] and [`Stage::AtTerminator`].
type Entries = [u32; 2];

pub(super) struct Code {
    buffer: ExecutableBuffer,
    /// For each block that had been decoded. The code holds a pointer to these.
    entries: Box<[Entries]>,
    /// The entries of a block that is not compiled, which lead straight to exits.
    absent: Entries,
}

impl Code {
    /// Compiles `blocks`, for the one machine that has `decoder` and `banks`. Returns `None` if the
    /// host lacks an instruction or forbids executable memory.
    pub fn new(decoder: &Decoder, banks: &Banks, blocks: &[BlockId]) -> Option<Self> {
        let is_supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        is_supported.then(|| layout::compile(decoder, banks, blocks))?
    }

    /// Runs the CPU whose turn it is, and then each next CPU for as long as there is no side exit.
    /// Returns the result of the last terminator, or `None` if that is still to be executed.
    #[inline(always)]
    #[expect(
        unsafe_code,
        reason = "four CPUs cannot run at period speed without it"
    )]
    pub fn run(
        &self,
        processors: &mut [Processor],
        shared: &mut Shared,
        graph: &Graph,
        turn: &mut Turn,
        queue: &mut Queue,
        limit: u64,
    ) -> Option<BlockResult> {
        let block = graph.node(processors[turn.cpu].cursor.node).block;
        (self.entries.get(block.0 as usize)).filter(|&entries| *entries != self.absent)?;
        let mut frame = Frame {
            until: 0,
            view: View::of(shared, graph),
            turn: *turn,
            shared,
            graph,
            queue: *queue,
            limit,
            processors: processors.as_mut_ptr(),
            continuations: [0; MAX_CPUS],
            outcome: BlockOutcome::NONE,
            reason: ExitReason::Fallback,
        };
        // SAFETY: `Emitter::trampoline` put a routine of this type at the start of the buffer, and
        // `new` checked the host's features. Guest bits become only operands, never opcodes. The
        // run queue was made from `processors`, and the cursors and edges from `graph`, which
        // cannot change meanwhile. Besides those and the fixed fields of its arguments, the code
        // reaches memory only behind these guards, each of which has a test in tests/cray/guards.rs:
        // - the index of a V element is masked, and a register has room for whole groups;
        // - a word address is masked, and checked against the size of memory;
        // - the numbers of a bank and a subsection are masked, and a clock period is checked
        //   against the window, for which `Table` always keeps the pages and one more;
        // - the one helper that can move those pages, `calls::transfer`, renews the `View`;
        // - a block's id is checked against the length of `entries`.
        let exit = unsafe {
            let trampoline = std::mem::transmute::<*const u8, Trampoline>(self.buffer.as_ptr());
            trampoline(&mut frame)
        };
        (*turn, *queue) = (frame.turn, frame.queue);
        let (stage, result) = match (exit, frame.outcome) {
            (Exit::AtEntry, _) => (Stage::AtEntry, None),
            (Exit::AtTerminator, _) => (Stage::AtTerminator, None),
            (Exit::NotItsTurn, _) => (Stage::AtTerminator, Some(Err(ExitReason::NotItsTurn))),
            (Exit::AfterTerminator, calls::EXITED) => {
                (Stage::AtTerminator, Some(Err(frame.reason)))
            }
            (Exit::AfterTerminator, outcome) => (Stage::AtTerminator, Some(Ok(outcome))),
        };
        processors[turn.cpu].cursor.stage = stage;
        result
    }
}
