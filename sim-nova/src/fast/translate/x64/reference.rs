//! The memory reference class.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::blocks::{Flow, Step};
use super::emitter::{Emitter, accumulator, emit};
use crate::address::{Address, MEMORY_WORDS};
use crate::fast::roles::Role;
use crate::isa::{AUTO_INDEX_WORDS, Class, Control, Instruction, Mode, auto_index_step};

const ADDRESS: i32 = MEMORY_WORDS as i32 - 1;

/// Where a word is, from `memory`.
fn offset(address: Address) -> i32 {
    (address.index() * size_of::<u16>()) as i32
}

impl Emitter {
    /// `ISZ` and `DSZ` leave the host's zero flag set if they skip, and a computed jump leaves its
    /// target in `eax`.
    pub fn reference(&mut self, step: &Step) {
        let (instruction, at) = (step.instruction, step.begins.address);
        let (class, ac) = (instruction.class(), accumulator(instruction.ac()));
        let fixed = instruction.fixed_address(at);
        if instruction.jumps() {
            if matches!(step.flow, Flow::Computed) {
                self.locate(step, fixed);
            }
            if class == Class::Control(Control::Jsr) {
                emit!(self; mov Rd(accumulator(3)), at.offset(1).value().into());
            }
        } else if let Some(word) = fixed.filter(|_| !instruction.is_indirect()).map(offset) {
            match class {
                Class::Load => emit!(self; movzx Rd(ac), WORD [memory + word]),
                Class::Store => emit!(self; mov [memory + word], Rw(ac)),
                Class::Control(Control::Isz) => emit!(self; inc WORD [memory + word]),
                _ => emit!(self; dec WORD [memory + word]),
            }
        } else {
            self.locate(step, fixed);
            match class {
                Class::Load => emit!(self; movzx Rd(ac), WORD [memory + rax * 2]),
                Class::Store => emit!(self; mov [memory + rax * 2], Rw(ac)),
                Class::Control(Control::Isz) => emit!(self; inc WORD [memory + rax * 2]),
                _ => emit!(self; dec WORD [memory + rax * 2]),
            }
        }
    }

    /// Puts the effective address in `eax`, or declines before anything has changed.
    fn locate(&mut self, step: &Step, fixed: Option<Address>) {
        let instruction = step.instruction;
        let writes = !instruction.jumps() && instruction.class() != Class::Load;
        if !writes && !instruction.is_indirect() {
            return self.index(instruction);
        }
        let decline = self.exit(step.begins);
        let auto_index = fixed.and_then(|pointer| Some((pointer, auto_index_step(pointer)?)));
        if let Some(pointer) = fixed {
            emit!(self; movzx eax, WORD [memory + offset(pointer)]; test ax, ax; js =>decline);
        } else {
            self.index(instruction);
            if instruction.is_indirect() {
                self.follow_pointer(decline);
            }
        }
        if let Some((_, by)) = auto_index {
            emit!(self; add eax, by.into(); mov edx, eax; and eax, ADDRESS);
        }
        if writes {
            emit!(self; cmp BYTE [roles + rax], Role::Code as i8; je =>decline);
        }
        if let Some((pointer, _)) = auto_index {
            emit!(self; mov [memory + offset(pointer)], dx);
        }
    }

    fn index(&mut self, instruction: Instruction) {
        let base = accumulator(Mode::of(instruction.0) as usize);
        let displacement = instruction.displacement() as i8;
        emit!(self; lea eax, [BYTE Rq(base) + displacement]; and eax, ADDRESS);
    }

    /// Goes through the word whose address is in `eax`, if it is an ordinary one that ends a chain.
    fn follow_pointer(&mut self, decline: DynamicLabel) {
        emit!(self
            ; lea ecx, [rax - i32::from(AUTO_INDEX_WORDS.start)]
            ; cmp ecx, AUTO_INDEX_WORDS.len() as i32
            ; jb =>decline
            ; movzx eax, WORD [memory + rax * 2]
            ; test ax, ax
            ; js =>decline
        );
    }
}
