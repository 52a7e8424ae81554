//! Code for a node's action, and for telling which outcome it has.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::emitter::{Emitter, VL, emit, emit_on};
use super::{Exit, Stop, calls};
use crate::fast::{Action, Outcome, Step};
use crate::isa::Class;
use crate::scalars::Place;
use crate::timing::decoded_table;

/// Whether the only way to learn its outcome is to do it.
pub(super) fn acts_first(action: Action) -> bool {
    use Action::*;
    matches!(
        action,
        Load { .. } | Store { .. } | Transfer { .. } | Fetch { .. }
    )
}

/// Whether there is code for it. There is none for arithmetic that can fault.
pub(super) fn can_do(action: Action) -> bool {
    match action {
        Action::Scalar(op, x) => Step::all_of(op, x).is_some(),
        Action::Vector(_, x) => !matches!(
            decoded_table()[usize::from(x.first())].class,
            Class::VectorFloatAdd | Class::VectorFloatMultiply | Class::VectorReciprocal
        ),
        Action::Shared(..) | Action::Plain => false,
        _ => true,
    }
}

impl Emitter {
    /// Waits for the CPU's turn. Then it does an action that [`acts_first`], and leaves the outcome
    /// in `rdx`.
    pub(super) fn begin_action(&mut self, action: Action, stop: impl Fn(Exit) -> Stop) {
        if action.always_waits_its_turn() {
            let wait = self.exit_label(stop(Exit::NotItsTurn));
            emit!(self; cmp now, horizon; jae =>wait);
        }
        match action {
            Action::Load {
                to,
                mask,
                index,
                offset,
            } => {
                self.reference(self.book_load, index, offset, stop(Exit::AtAction));
                emit!(self; mov rax, [rax]);
                self.mask(mask);
                emit_on!(self, to; mov @, rax);
            }
            Action::Store {
                from,
                index,
                offset,
            } => {
                self.reference(self.book_store, index, offset, stop(Exit::AtAction));
                emit_on!(self, from; mov rcx, @);
                emit!(self; mov [rax], rcx);
            }
            Action::Transfer { op, delay, x } => {
                self.call(
                    calls::transfer as _,
                    &[op as i32, x.first().into(), delay.into()],
                );
                emit!(self; mov rdx, rax);
            }
            Action::Fetch { jumped, p } => {
                self.call(calls::fetch as _, &[p.get() as i32, jumped.into()]);
                let wait = self.exit_label(stop(Exit::NotItsTurn));
                emit!(self
                    ; mov rdx, rax
                    ; cmp rdx, calls::NOT_ITS_TURN.0 as i32
                    ; je =>wait
                );
            }
            _ => {}
        }
    }

    /// Does the rest if the outcome is this one, and else jumps to `otherwise`.
    pub(super) fn finish_action(
        &mut self,
        action: Action,
        outcome: Outcome,
        otherwise: DynamicLabel,
    ) {
        match action {
            Action::Branch {
                tested: Place::ONE, ..
            } => {}
            Action::Branch {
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
                match if_any == (outcome != Outcome::NONE) {
                    true => emit!(self; jz =>otherwise),
                    false => emit!(self; jnz =>otherwise),
                }
            }
            Action::Return(link) => {
                let (_, target, _) = outcome.unpack();
                emit_on!(self, link; mov eax, @);
                emit!(self; cmp eax, target as i32; jne =>otherwise);
            }
            Action::Scalar(op, x) => self.steps(&Step::all_of(op, x).unwrap_or_default()),
            Action::Vector(op, x) => {
                let (length, ..) = outcome.unpack();
                emit!(self; cmp DWORD [scalars + VL], length as i32; jne =>otherwise);
                self.vector(op, x, length);
            }
            Action::Shared(..) | Action::Plain => self.jump(otherwise),
            _ if outcome == Outcome::NONE => emit!(self; test rdx, rdx; jnz =>otherwise),
            _ => emit!(self; mov rcx, QWORD outcome.0 as i64; cmp rdx, rcx; jne =>otherwise),
        }
    }

    /// Leaves a pointer to the word in `rax`.
    fn reference(&mut self, book: DynamicLabel, index: Place, offset: i32, refused: Stop) {
        emit!(self; mov eax, offset);
        if index != Place::ZERO {
            emit_on!(self, index; add eax, @);
        }
        let refused = self.exit_label(refused);
        emit!(self; call =>book; jc =>refused);
    }
}
