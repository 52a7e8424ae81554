//! The cached interpreter, which executes one node on one CPU.

mod cursor;

pub(crate) use cursor::Cursor;
pub(super) use cursor::Stage;

use super::cache::{BlockOutcome, Graph};
use super::decode::{MicroOp, Terminator};
use crate::execute::{Common, Effect, execute, transfer, vector};
use crate::isa::Op;
use crate::machine::{Processor, Shared, Turn};
use crate::model::Key;
use crate::scalars::Place;
use crate::timing::{Banks, Entry, Request};
use crate::{Cause, FaultKind, Instruction, ParcelAddress, WordAddress};

/// Why a CPU has stopped following the graph.
#[derive(Clone, Copy)]
pub(super) enum ExitReason {
    NotItsTurn,
    /// The next instruction is left to the reference interpreter.
    Fallback,
    NewOutcome(BlockOutcome),
    /// A transfer with this outcome has been booked, and a CPU has yet to learn of a delay.
    Overtook(BlockOutcome),
    /// The CPU has used the shared registers, which ends its turn.
    Signalled,
    /// A change of buffer has come to a line that has no id yet, perhaps fresh from memory.
    NewCode {
        p: ParcelAddress,
        delay: u64,
        is_fresh: bool,
    },
    Fault(FaultKind, u16),
}

/// The result of executing a node's terminator.
pub(super) type BlockResult = Result<BlockOutcome, ExitReason>;

impl Processor {
    /// Executes the rest of the CPU's node. A reference outside memory, a store to the console, or
    /// one that takes the arbiter, falls back to the reference interpreter.
    #[inline(always)]
    pub(super) fn interpret(
        &mut self,
        shared: &mut Shared,
        graph: &Graph,
        turn: &Turn,
    ) -> BlockResult {
        let (node, now) = (graph.node(self.cursor.node), self.cursor.now);
        let block = graph.decoder.block(node.block);
        if self.cursor.stage == Stage::AtEntry {
            if now >= turn.until {
                return Err(ExitReason::Fallback);
            }
            if now >= self.cursor.flush_at {
                self.flush_counts(graph);
            }
            for micro_op in graph.decoder.micro_ops(block) {
                match *micro_op {
                    MicroOp::Formula(formula) => formula.apply(&mut self.cpu.scalars),
                    MicroOp::Vector(op, parcel) => {
                        _ = apart(|| self.vector(&shared.common, op, parcel));
                    }
                    MicroOp::Other(op, parcel) => {
                        _ = self.execute_scalar(&mut shared.common, op, parcel);
                    }
                }
            }
            self.cursor.stage = Stage::AtTerminator;
        }
        if now >= turn.horizon && block.terminator.always_needs_turn() {
            return Err(ExitReason::NotItsTurn);
        }
        let address_of = |index: Place, offset| {
            (self.cpu).address((self.cpu.scalars[index] as u32).wrapping_add_signed(offset))
        };
        Ok(match block.terminator {
            Terminator::Load {
                to,
                mask,
                index,
                offset,
            } => {
                let address = address_of(index, offset);
                let word = shared.common.memory.get(address);
                let word = word.ok_or(ExitReason::Fallback)?;
                let outcome = book(&mut shared.banks, self.number, address, now)?;
                self.cpu.scalars[to] = word & self.cpu.scalars[mask];
                outcome
            }
            Terminator::Store {
                from,
                index,
                offset,
            } => {
                let address = address_of(index, offset);
                let word = shared.common.memory.get_mut(address);
                let word = word.filter(|_| !shared.console.owns(address));
                let (word, outcome) = (
                    word.ok_or(ExitReason::Fallback)?,
                    book(&mut shared.banks, self.number, address, now)?,
                );
                *word = self.cpu.scalars[from];
                outcome
            }
            Terminator::Branch {
                tested,
                mask,
                if_any,
                target,
            } => match (self.cpu.scalars[tested] & self.cpu.scalars[mask] != 0) == if_any {
                true => BlockOutcome::jump(target),
                false => BlockOutcome::NONE,
            },
            Terminator::Return(link) => {
                BlockOutcome::jump(ParcelAddress::new(self.cpu.scalars[link] as u32))
            }
            Terminator::ReadClock(to) => {
                self.cpu.scalars[to] = now;
                BlockOutcome::NONE
            }
            Terminator::Scalar(op, parcel) => self.scalar(&mut shared.common, op, parcel)?,
            Terminator::Vector(op, parcel) => apart(|| self.vector(&shared.common, op, parcel))?,
            Terminator::Shared(op, parcel) => return Err(self.signal(shared, op, parcel)),
            Terminator::Transfer(op, parcel) => {
                apart(|| self.transfer(shared, op, parcel, node.delay))?
            }
            Terminator::Fetch(p, entry) => {
                self.change_buffer(shared, graph, p, entry, turn.horizon)?
            }
            Terminator::Fallback => return Err(ExitReason::Fallback),
        })
    }

    #[inline(never)]
    fn execute_scalar(&mut self, common: &mut Common, op: Op, parcel: u16) -> Effect {
        execute(
            &mut self.cpu,
            common,
            op,
            Instruction::short(parcel),
            self.cursor.now,
        )
    }

    /// Executes a [`Terminator::Scalar`].
    #[inline(always)]
    pub(super) fn scalar(&mut self, common: &mut Common, op: Op, parcel: u16) -> BlockResult {
        check_fault(self.execute_scalar(common, op, parcel), parcel)?;
        Ok(BlockOutcome::NONE)
    }

    /// Executes a [`Terminator::Vector`].
    #[inline(always)]
    pub(super) fn vector(&mut self, common: &Common, op: Op, parcel: u16) -> BlockResult {
        let x = Instruction::short(parcel);
        check_fault(vector::execute_on(&mut self.cpu, common, op, x), parcel)?;
        Ok(BlockOutcome::vector(self.cpu.vl))
    }

    /// Executes a [`Terminator::Shared`] in this CPU's turn. If it would have to wait, it falls
    /// back.
    fn signal(&mut self, shared: &mut Shared, op: Op, parcel: u16) -> ExitReason {
        let now = self.cursor.now;
        if self.handed_semaphore
            || now < shared.registers_free(now)
            || matches!(
                self.execute_scalar(&mut shared.common, op, parcel),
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
        parcel: u16,
        delay: u16,
    ) -> BlockResult {
        let x = Instruction::short(parcel);
        let (issued, earliest) = (self.cursor.now, self.cursor.now + u64::from(delay));
        if let Some(hazards) = &mut self.hazards {
            (hazards.check(&self.cpu, &self.table[usize::from(parcel)], x, earliest))
                .map_err(|kind| ExitReason::Fault(kind, parcel))?;
        }
        check_fault(
            transfer::stream(&mut self.cpu, &mut shared.common, op, x),
            parcel,
        )?;
        let (banks, addresses) = (&mut shared.banks, &mut shared.common.stream);
        let request = Request {
            parcel,
            issued,
            earliest,
        };
        let mut grant = match banks.try_book_alone(request, addresses) {
            Some(grant) => grant,
            None => banks.book_transfer(self.number, request, addresses),
        };
        self.note_grant(parcel, grant);
        // Fewer outcomes make a smaller graph, and only a chain slot depends on the first word.
        if self.timing.times.get(Key::ChainSlot) == 0 {
            grant.first = grant.steady;
        }
        let outcome = BlockOutcome::transfer(grant, issued);
        match shared.banks.has_overtaken() {
            true => Err(ExitReason::Overtook(outcome)),
            false => Ok(outcome),
        }
    }

    /// Executes a [`Terminator::Fetch`].
    #[inline(always)]
    pub(super) fn change_buffer(
        &mut self,
        shared: &Shared,
        graph: &Graph,
        p: ParcelAddress,
        entry: Entry,
        horizon: u64,
    ) -> BlockResult {
        let (now, memory) = (self.cursor.now, &shared.common.memory);
        let holder = self.buffers.find(p);
        let is_fresh = holder.is_none();
        if is_fresh && now >= horizon {
            return Err(ExitReason::NotItsTurn);
        }
        let known = || graph.decoder.lines.in_memory(p, memory);
        let delay = self.buffers.enter(p, holder, entry, memory, known);
        self.timing.account(Cause::Fetch, delay);
        (self.began, self.cursor.began_at) = (now, now + delay);
        let line_id = self
            .buffers
            .line_id()
            .ok_or(ExitReason::NewCode { p, delay, is_fresh })?;
        Ok(BlockOutcome::fetch(delay, line_id))
    }
}

#[inline(always)]
fn book(banks: &mut Banks, cpu: usize, address: WordAddress, now: u64) -> BlockResult {
    match banks.try_book_scalar(cpu, address, now) {
        Some(grant) => Ok(BlockOutcome::reference(grant - now)),
        None => Err(ExitReason::Fallback),
    }
}

#[inline(always)]
fn check_fault(effect: Effect, parcel: u16) -> Result<(), ExitReason> {
    match effect {
        Effect::Fault(kind) => Err(ExitReason::Fault(kind, parcel)),
        _ => Ok(()),
    }
}

/// Keeps a long piece of work out of the dispatch loop, whose variables then stay in registers.
#[inline(never)]
fn apart(work: impl FnOnce() -> BlockResult) -> BlockResult {
    work()
}
