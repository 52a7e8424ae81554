//! The cached interpreter, which executes one node on one CPU.

mod cursor;

pub(crate) use cursor::Cursor;
pub(super) use cursor::Stage;

use super::cache::{BlockOutcome, Graph};
use super::decode::{MicroOp, Terminator};
use crate::execute::{Common, Effect, execute, transfer, vector};
use crate::isa::Op;
use crate::machine::{Processor, Shared, Turn};
use crate::scalars::Place;
use crate::timing::{Banks, Grant, decoded_table};
use crate::{Cause, FaultKind, Instruction, ParcelAddress, WordAddress};

/// Why a CPU has stopped following the graph.
#[derive(Clone, Copy)]
pub(super) enum ExitReason {
    NotItsTurn,
    /// The next instruction is left to the reference interpreter.
    Fallback,
    NewOutcome(BlockOutcome),
    /// The CPU has used the shared registers, which ends its turn.
    Signalled,
    /// A fetch from this address, with this delay, has brought in a line that is not yet interned.
    NewCode(ParcelAddress, u64),
    Fault(FaultKind, Instruction),
}

/// The result of executing a node's terminator.
pub(super) type BlockResult = Result<BlockOutcome, ExitReason>;

impl Processor {
    /// Executes the rest of the CPU's node. A reference outside memory, or a store to the console,
    /// falls back to the reference interpreter.
    #[inline(always)]
    pub(super) fn interpret(
        &mut self,
        shared: &mut Shared,
        graph: &Graph,
        turn: &Turn,
    ) -> BlockResult {
        let (node, now) = (graph.node(self.cursor.node), self.cursor.now);
        if self.cursor.stage == Stage::AtEntry {
            if now >= turn.until.min(self.cursor.flush_at) {
                return Err(ExitReason::Fallback);
            }
            for micro_op in graph.micro_ops(node) {
                match *micro_op {
                    MicroOp::Formula(formula) => formula.apply(&mut self.cpu.scalars),
                    MicroOp::Other(op, x) => _ = self.execute_scalar(&mut shared.common, op, x),
                }
            }
            self.cursor.stage = Stage::AtTerminator;
        }
        if now >= turn.horizon && node.terminator.always_needs_turn() {
            return Err(ExitReason::NotItsTurn);
        }
        let scalars = &mut self.cpu.scalars;
        let address_of = |index: Place, offset| {
            WordAddress::new((scalars[index] as u32).wrapping_add_signed(offset))
        };
        Ok(match node.terminator {
            Terminator::Load {
                to,
                mask,
                index,
                offset,
            } => {
                let address = address_of(index, offset);
                let word = shared.common.memory.get(address);
                let word = word.ok_or(ExitReason::Fallback)?;
                scalars[to] = word & scalars[mask];
                BlockOutcome::reference(shared.banks.reserve_scalar(address, now) - now)
            }
            Terminator::Store {
                from,
                index,
                offset,
            } => {
                let address = address_of(index, offset);
                match shared.common.memory.get_mut(address) {
                    Some(word) if !shared.console.owns(address) => *word = scalars[from],
                    _ => return Err(ExitReason::Fallback),
                }
                BlockOutcome::reference(shared.banks.reserve_scalar(address, now) - now)
            }
            Terminator::Branch {
                tested,
                mask,
                if_any,
                target,
            } => match (scalars[tested] & scalars[mask] != 0) == if_any {
                true => BlockOutcome::jump(target),
                false => BlockOutcome::NONE,
            },
            Terminator::Return(link) => {
                BlockOutcome::jump(ParcelAddress::new(scalars[link] as u32))
            }
            Terminator::Scalar(op, x) => {
                check_fault(self.execute_scalar(&mut shared.common, op, x), x)?;
                BlockOutcome::NONE
            }
            Terminator::Vector(op, x) => {
                check_fault(vector::execute_apart(&mut self.cpu, op, x), x)?;
                self.vector_instructions += 1;
                BlockOutcome::vector(self.cpu.vl)
            }
            Terminator::Shared(op, x) => return Err(self.signal(shared, op, x)),
            Terminator::Transfer { op, delay, x } => self.transfer(shared, op, x, delay)?,
            Terminator::Fetch { jumped, p } => {
                self.change_buffer(shared, graph, p, jumped, turn.horizon)?
            }
            Terminator::Fallback => return Err(ExitReason::Fallback),
        })
    }

    #[inline(never)]
    fn execute_scalar(&mut self, common: &mut Common, op: Op, x: Instruction) -> Effect {
        execute(&mut self.cpu, common, op, x, self.cursor.now)
    }

    /// Executes a [`Terminator::Shared`] in this CPU's turn. If it would have to wait, it falls
    /// back.
    fn signal(&mut self, shared: &mut Shared, op: Op, x: Instruction) -> ExitReason {
        let now = self.cursor.now;
        if self.handed_semaphore
            || now < shared.registers_free(now)
            || matches!(
                self.execute_scalar(&mut shared.common, op, x),
                Effect::Blocked
            )
        {
            return ExitReason::Fallback;
        }
        shared.use_registers(&self.timing, now);
        ExitReason::Signalled
    }

    /// Executes a [`Terminator::Transfer`] in this CPU's turn.
    #[inline(always)]
    pub(super) fn transfer(
        &mut self,
        shared: &mut Shared,
        op: Op,
        x: Instruction,
        delay: u16,
    ) -> BlockResult {
        let decoded = || &decoded_table()[usize::from(x.first())];
        if let Some(hazards) = &mut self.hazards {
            let begins = self.cursor.now + u64::from(delay);
            (hazards.check(&self.cpu, decoded(), x, begins))
                .map_err(|kind| ExitReason::Fault(kind, x))?;
        }
        let mut port = BankPort {
            banks: &mut shared.banks,
            cpu: self.number,
            issued: self.cursor.now,
            delay,
            grant: Grant::default(),
        };
        let memory = &mut shared.common.memory;
        check_fault(transfer::stream(&mut self.cpu, memory, op, x, &mut port), x)?;
        if let Some(hazards) = &mut self.hazards {
            hazards.record(decoded(), port.grant, &self.timing.times);
        }
        self.vector_instructions += u64::from(x.first() >= 0o140000);
        Ok(BlockOutcome::transfer(port.grant, port.issued))
    }

    /// Executes a [`Terminator::Fetch`].
    #[inline(always)]
    pub(super) fn change_buffer(
        &mut self,
        shared: &Shared,
        graph: &Graph,
        p: ParcelAddress,
        jumped: bool,
        horizon: u64,
    ) -> BlockResult {
        let now = self.cursor.now;
        if now >= horizon && self.buffers.would_fill(p) {
            return Err(ExitReason::NotItsTurn);
        }
        if jumped {
            self.buffers.note_jump(p);
        }
        let delay = (self.buffers).switch_to(p, &shared.common.memory, &self.timing.times);
        self.timing.account(Cause::Fetch, delay);
        (self.began, self.cursor.began_at) = (now, now + delay);
        let line_id = graph.known_line_id(p, &mut self.buffers);
        let line_id = line_id.ok_or(ExitReason::NewCode(p, delay))?;
        Ok(BlockOutcome::fetch(delay, line_id))
    }
}

/// A memory port that reserves a bank for each word of a transfer as the word moves.
struct BankPort<'a> {
    banks: &'a mut Banks,
    cpu: usize,
    issued: u64,
    delay: u16,
    grant: Grant,
}

impl transfer::Port for BankPort<'_> {
    #[inline(always)]
    fn carry(&mut self, addresses: impl ExactSizeIterator<Item = WordAddress>) {
        let earliest = self.issued + u64::from(self.delay);
        self.grant = (self.banks).reserve_stream(self.cpu, addresses, self.issued, earliest);
    }
}

#[inline(always)]
fn check_fault(effect: Effect, x: Instruction) -> Result<(), ExitReason> {
    match effect {
        Effect::Fault(kind) => Err(ExitReason::Fault(kind, x)),
        _ => Ok(()),
    }
}
