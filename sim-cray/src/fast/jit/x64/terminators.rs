//! Code generation for terminators, and for the tests that choose an edge.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::emitter::{Emitter, VL, emit, emit_on};
use super::{Exit, ExitKind, calls};
use crate::fast::cache::{BlockOutcome, Graph};
use crate::fast::decode::Terminator;
use crate::isa::{Class, Op};
use crate::scalars::Place;
use crate::{Feature, Instruction};

/// Whether the terminator has to be executed before its outcome is known.
pub(super) fn runs_before_edges(terminator: Terminator) -> bool {
    use Terminator::*;
    matches!(
        terminator,
        Load { .. } | Store { .. } | Transfer { .. } | Fetch { .. }
    )
}

/// Whether the JIT compiles the terminator. It leaves out arithmetic that can fault, and vector
/// recursion.
pub(super) fn is_supported(terminator: Terminator, graph: &Graph) -> bool {
    match terminator {
        Terminator::Scalar(op, _) => op == Op::Pass,
        Terminator::Vector(_, parcel) => {
            let can_fault = matches!(
                graph.decoded(parcel).class,
                Class::VectorFloatAdd | Class::VectorFloatMultiply | Class::VectorReciprocal
            );
            let recurs = graph.instruction_set().has(Feature::VectorRecursion)
                && Instruction::short(parcel).is_recursive();
            !can_fault && !recurs
        }
        Terminator::Shared(..) | Terminator::Fallback => false,
        _ => true,
    }
}

impl Emitter {
    /// Emits the check that it is this CPU's turn. A terminator that [`runs_before_edges`] follows,
    /// and leaves its outcome in `rdx`.
    pub(super) fn begin_terminator(
        &mut self,
        terminator: Terminator,
        exit: impl Fn(ExitKind) -> Exit,
    ) {
        if terminator.always_needs_turn() {
            let wait = self.exit_label(exit(ExitKind::NotItsTurn));
            emit!(self; cmp now, horizon; jae =>wait);
        }
        match terminator {
            Terminator::Load {
                to,
                mask,
                index,
                offset,
            } => {
                self.reference(self.book_load, index, offset, exit(ExitKind::AtTerminator));
                emit!(self; mov rax, [rax]);
                self.mask(mask);
                emit_on!(self, to; mov @, rax);
            }
            Terminator::Store {
                from,
                index,
                offset,
            } => {
                self.reference(self.book_store, index, offset, exit(ExitKind::AtTerminator));
                emit_on!(self, from; mov rcx, @);
                emit!(self; mov [rax], rcx);
            }
            Terminator::Transfer { op, delay, parcel } => {
                self.call(
                    calls::transfer as _,
                    &[op as i32, parcel.into(), delay.into()],
                );
                emit!(self; mov rdx, rax);
            }
            Terminator::Fetch { jumped, p } => {
                self.call(calls::fetch as _, &[p.get() as i32, jumped.into()]);
                let wait = self.exit_label(exit(ExitKind::NotItsTurn));
                emit!(self
                    ; mov rdx, rax
                    ; cmp rdx, calls::NOT_ITS_TURN.0 as i32
                    ; je =>wait
                );
            }
            _ => {}
        }
    }

    /// Emits a jump to `otherwise` unless the outcome is `outcome`, and then the rest of the
    /// terminator.
    pub(super) fn finish_terminator(
        &mut self,
        terminator: Terminator,
        outcome: BlockOutcome,
        otherwise: DynamicLabel,
    ) {
        match terminator {
            Terminator::Branch {
                tested: Place::ONE, ..
            } => {}
            Terminator::Branch {
                tested,
                mask,
                if_any,
                ..
            } => {
                emit_on!(self, tested; mov rax, @);
                match mask {
                    Place::ONES => emit!(self; test rax, rax),
                    _ => emit_on!(self, mask; test rax, @),
                }
                match if_any == (outcome != BlockOutcome::NONE) {
                    true => emit!(self; jz =>otherwise),
                    false => emit!(self; jnz =>otherwise),
                }
            }
            Terminator::Return(link) => {
                let (_, target, _) = outcome.unpack();
                emit_on!(self, link; mov eax, @);
                emit!(self; cmp eax, target as i32; jne =>otherwise);
            }
            Terminator::Scalar(..) => {}
            Terminator::ReadClock(to) => emit_on!(self, to; mov @, now),
            Terminator::Vector(op, parcel) => {
                let (length, ..) = outcome.unpack();
                emit!(self; cmp DWORD [scalars + VL], length as i32; jne =>otherwise);
                self.vector(op, Instruction::short(parcel), length);
            }
            Terminator::Shared(..) | Terminator::Fallback => self.jump(otherwise),
            _ if outcome == BlockOutcome::NONE => emit!(self; test rdx, rdx; jnz =>otherwise),
            _ => emit!(self; mov rcx, QWORD outcome.0 as i64; cmp rdx, rcx; jne =>otherwise),
        }
    }

    /// Emits a scalar reference, which leaves a pointer to the word in `rax`.
    fn reference(&mut self, book: DynamicLabel, index: Place, offset: i32, on_miss: Exit) {
        emit!(self; mov eax, offset);
        if index != Place::ZERO {
            emit_on!(self, index; add eax, @);
        }
        let on_miss = self.exit_label(on_miss);
        emit!(self; call =>book; jc =>on_miss);
    }
}
