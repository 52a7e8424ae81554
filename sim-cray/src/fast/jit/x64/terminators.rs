//! Code generation for terminators.

use std::mem::offset_of;

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::calls;
use super::emitter::{Emitter, emit, emit_on, near};
use crate::ParcelAddress;
use crate::address::PARCEL_MASK;
use crate::fast::cache::{BlockOutcome, Node};
use crate::fast::decode::Terminator;
use crate::isa::Op;
use crate::scalars::Place;

impl Emitter {
    /// Emits a terminator that is neither a branch nor a side exit, and follows the edge for its outcome.
    pub(super) fn terminator(&mut self, terminator: Terminator) {
        if terminator.always_needs_turn() {
            emit!(self
                ; lea r9, [>its_turn]
                ; cmp now, [BYTE frame + near!(turn.horizon)]
                ; jae =>self.routines.pass_turn
                ; its_turn:
            );
        }
        match terminator {
            Terminator::Load {
                to,
                mask,
                index,
                offset,
            } => {
                self.reference(self.routines.book_load, index, offset);
                emit!(self; mov rax, [rax]);
                self.mask(mask);
                emit_on!(self, to; mov @, rax);
            }
            Terminator::Store {
                from,
                index,
                offset,
            } => {
                self.reference(self.routines.book_store, index, offset);
                emit_on!(self, from; mov rcx, @);
                emit!(self; mov [rax], rcx);
            }
            Terminator::Return(link) => {
                let [base, next] = [0, 1].map(|p| BlockOutcome::jump(ParcelAddress::new(p)).0);
                emit_on!(self, link; mov edx, @);
                emit!(self
                    ; and edx, PARCEL_MASK as i32
                    ; shl rdx, (next - base).ilog2() as i8
                    ; add rdx, base as i32
                );
            }
            Terminator::ReadClock(to) => {
                emit_on!(self, to; mov @, now);
                emit!(self; xor edx, edx);
            }
            Terminator::Scalar(Op::Pass, _) => emit!(self; xor edx, edx),
            Terminator::Scalar(op, parcel) => {
                self.call(calls::scalar as _, [op as i32, parcel.into()]);
            }
            Terminator::Vector(op, parcel) => self.vector(op, parcel),
            Terminator::Transfer(op, parcel) => {
                emit!(self; movzx r8d, WORD [BYTE node + offset_of!(Node, delay) as i8]);
                self.call(calls::transfer as _, [op as i32, parcel.into()]);
            }
            Terminator::Fetch(p, entry) => {
                emit!(self; again:);
                self.call(calls::fetch as _, [p.get() as i32, entry as i32]);
                emit!(self
                    ; lea r9, [<again]
                    ; cmp rdx, calls::NOT_ITS_TURN.0 as i32
                    ; je =>self.routines.pass_turn
                );
            }
            Terminator::Shared(..) | Terminator::Fallback | Terminator::Branch { .. } => {
                unreachable!("{terminator:?} is for the layout to deal with");
            }
        }
        match terminator.can_fall_through() {
            true => self.follow_usual(),
            false => self.follow_either(),
        }
    }

    /// Emits a jump to `otherwise`, unless a branch goes as `is_taken` says. Returns whether it is
    /// a branch that can go both ways.
    pub(super) fn branch_unless(
        &mut self,
        branch: Terminator,
        is_taken: bool,
        otherwise: DynamicLabel,
    ) -> bool {
        let Terminator::Branch {
            tested,
            mask,
            if_any,
            ..
        } = branch
        else {
            unreachable!("{branch:?} is not a branch");
        };
        if tested == Place::ONE {
            return false;
        }
        emit_on!(self, tested; mov rax, @);
        match mask {
            Place::ONES => emit!(self; test rax, rax),
            _ => emit_on!(self, mask; test rax, @),
        }
        match if_any == is_taken {
            true => emit!(self; jz =>otherwise),
            false => emit!(self; jnz =>otherwise),
        }
        true
    }

    /// Emits a scalar reference, which leaves a pointer to the word in `rax`.
    fn reference(&mut self, book: DynamicLabel, index: Place, offset: i32) {
        emit!(self; mov eax, offset);
        if index != Place::ZERO {
            emit_on!(self, index; add eax, @);
        }
        emit!(self; call =>book);
    }
}
