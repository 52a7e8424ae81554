//! One CPU doing the work of one node.

use super::Shared;
use super::cursor::Stage;
use super::processor::Processor;
use super::turn::Turn;
use crate::execute::{Common, Effect, execute, transfer, vector};
use crate::fast::{Action, Graph, Outcome, Step};
use crate::isa::Op;
use crate::scalars::Place;
use crate::timing::{Banks, Granted, decoded_table};
use crate::{Cause, FaultKind, Instruction, ParcelAddress, WordAddress};

/// Why a CPU has stopped following the graph.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    NotItsTurn,
    /// What comes next is for the plain processor.
    Declined,
    NewOutcome(Outcome),
    /// It has used the shared registers, which ends its turn.
    Signalled,
    /// A fetch, which took so long, has brought in code that may be new.
    NewCode(ParcelAddress, u64),
    Fault(FaultKind, Instruction),
}

/// What came of a node's action.
pub(super) type Acted = Result<Outcome, Halt>;

impl Processor {
    /// Does what is left of its node. A reference that is out of the ordinary is declined.
    #[inline(always)]
    pub fn interpret(&mut self, shared: &mut Shared, graph: &Graph, turn: &Turn) -> Acted {
        let (node, now) = (graph.node(self.cursor.node), self.cursor.now);
        if self.cursor.stage == Stage::Entered {
            if now >= turn.until.min(self.cursor.due) {
                return Err(Halt::Declined);
            }
            for step in graph.steps(node) {
                match *step {
                    Step::Formula(formula) => formula.apply(&mut self.cpu.scalars),
                    Step::Other(op, x) => _ = self.execute_scalar(&mut shared.common, op, x),
                }
            }
            self.cursor.stage = Stage::AtAction;
        }
        if now >= turn.horizon && node.action.always_waits_its_turn() {
            return Err(Halt::NotItsTurn);
        }
        let scalars = &mut self.cpu.scalars;
        let address_of = |index: Place, offset| {
            WordAddress::new((scalars[index] as u32).wrapping_add_signed(offset))
        };
        Ok(match node.action {
            Action::Load {
                to,
                mask,
                index,
                offset,
            } => {
                let address = address_of(index, offset);
                let word = shared.common.memory.get(address).ok_or(Halt::Declined)?;
                scalars[to] = word & scalars[mask];
                Outcome::reference(shared.banks.book_scalar(address, now) - now)
            }
            Action::Store {
                from,
                index,
                offset,
            } => {
                let address = address_of(index, offset);
                match shared.common.memory.get_mut(address) {
                    Some(word) if !shared.console.owns(address) => *word = scalars[from],
                    _ => return Err(Halt::Declined),
                }
                Outcome::reference(shared.banks.book_scalar(address, now) - now)
            }
            Action::Branch {
                tested,
                mask,
                if_any,
                target,
            } => match (scalars[tested] & scalars[mask] != 0) == if_any {
                true => Outcome::jump(target),
                false => Outcome::NONE,
            },
            Action::Return(link) => Outcome::jump(ParcelAddress::new(scalars[link] as u32)),
            Action::Scalar(op, x) => {
                unless_fault(self.execute_scalar(&mut shared.common, op, x), x)?;
                Outcome::NONE
            }
            Action::Vector(op, x) => {
                unless_fault(vector::execute_apart(&mut self.cpu, op, x), x)?;
                self.vector_instructions += 1;
                Outcome::vector(self.cpu.vl)
            }
            Action::Shared(op, x) => return Err(self.signal(shared, op, x)),
            Action::Transfer { op, delay, x } => self.transfer(shared, op, x, delay)?,
            Action::Fetch { jumped, p } => {
                self.change_buffer(shared, graph, p, jumped, turn.horizon)?
            }
            Action::Plain => return Err(Halt::Declined),
        })
    }

    #[inline(never)]
    fn execute_scalar(&mut self, common: &mut Common, op: Op, x: Instruction) -> Effect {
        execute(&mut self.cpu, common, op, x, self.cursor.now)
    }

    /// [`Action::Shared`], in this CPU's turn. Any waiting is left to the plain processor.
    fn signal(&mut self, shared: &mut Shared, op: Op, x: Instruction) -> Halt {
        let now = self.cursor.now;
        if self.handed_semaphore
            || now < shared.registers_free(now)
            || matches!(
                self.execute_scalar(&mut shared.common, op, x),
                Effect::Blocked
            )
        {
            return Halt::Declined;
        }
        shared.use_registers(&self.timing, now);
        Halt::Signalled
    }

    /// [`Action::Transfer`], in this CPU's turn.
    #[inline(always)]
    pub fn transfer(&mut self, shared: &mut Shared, op: Op, x: Instruction, delay: u16) -> Acted {
        let decoded = || &decoded_table()[usize::from(x.first())];
        if let Some(hazards) = &mut self.hazards {
            let begins = self.cursor.now + u64::from(delay);
            (hazards.check(&self.cpu, decoded(), x, begins))
                .map_err(|kind| Halt::Fault(kind, x))?;
        }
        let mut booking = Booking {
            banks: &mut shared.banks,
            cpu: self.number,
            issued: self.cursor.now,
            delay,
            granted: Granted::default(),
        };
        let memory = &mut shared.common.memory;
        unless_fault(
            transfer::stream(&mut self.cpu, memory, op, x, &mut booking),
            x,
        )?;
        if let Some(hazards) = &mut self.hazards {
            hazards.record(decoded(), booking.granted, &self.timing.times);
        }
        self.vector_instructions += u64::from(x.first() >= 0o140000);
        Ok(Outcome::transfer(booking.granted, booking.issued))
    }

    /// [`Action::Fetch`].
    #[inline(always)]
    pub fn change_buffer(
        &mut self,
        shared: &Shared,
        graph: &Graph,
        p: ParcelAddress,
        jumped: bool,
        horizon: u64,
    ) -> Acted {
        let now = self.cursor.now;
        if now >= horizon && self.buffers.would_fill(p) {
            return Err(Halt::NotItsTurn);
        }
        if jumped {
            self.buffers.note_jump(p);
        }
        let delay = (self.buffers).turn_to(p, &shared.common.memory, &self.timing.times);
        self.timing.account(Cause::Fetch, delay);
        (self.began, self.cursor.began_at) = (now, now + delay);
        let version = graph.same_version(p, &mut self.buffers);
        Ok(Outcome::fetch(
            delay,
            version.ok_or(Halt::NewCode(p, delay))?,
        ))
    }
}

/// Books each word of a transfer as it moves.
struct Booking<'a> {
    banks: &'a mut Banks,
    cpu: usize,
    issued: u64,
    delay: u16,
    granted: Granted,
}

impl transfer::Port for Booking<'_> {
    #[inline(always)]
    fn carry(&mut self, addresses: impl ExactSizeIterator<Item = WordAddress>) {
        let earliest = self.issued + u64::from(self.delay);
        self.granted = (self.banks).book_stream(self.cpu, addresses, self.issued, earliest);
    }
}

#[inline(always)]
fn unless_fault(effect: Effect, x: Instruction) -> Result<(), Halt> {
    match effect {
        Effect::Fault(kind) => Err(Halt::Fault(kind, x)),
        _ => Ok(()),
    }
}
