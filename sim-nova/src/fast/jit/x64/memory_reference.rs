//! Code generation for the memory reference class.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::blocks::{BlockInstruction, Flow};
use super::emitter::{Emitter, accumulator, emit};
use crate::address::{Address, MEMORY_WORDS};
use crate::fast::cache::Role;
use crate::isa::{AUTO_INDEX_WORDS, Class, Control, Instruction, Mode, auto_index_step};

const ADDRESS: i32 = MEMORY_WORDS as i32 - 1;

/// The displacement of a word from the register `memory`.
fn offset(address: Address) -> i32 {
    (address.index() * size_of::<u16>()) as i32
}

impl Emitter {
    /// `ISZ` and `DSZ` leave the host's zero flag set if they skip, and a computed jump leaves its
    /// target in `eax`.
    pub fn memory_reference(&mut self, item: &BlockInstruction) {
        let (instruction, at) = (item.instruction, item.begins.address);
        let (class, ac) = (instruction.class(), accumulator(instruction.ac()));
        let fixed = instruction.fixed_address(at);
        if instruction.jumps() {
            if matches!(item.flow, Flow::Computed) {
                self.locate(item, fixed);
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
            self.locate(item, fixed);
            match class {
                Class::Load => emit!(self; movzx Rd(ac), WORD [memory + rax * 2]),
                Class::Store => emit!(self; mov [memory + rax * 2], Rw(ac)),
                Class::Control(Control::Isz) => emit!(self; inc WORD [memory + rax * 2]),
                _ => emit!(self; dec WORD [memory + rax * 2]),
            }
        }
    }

    /// Puts the effective address in `eax`, or takes a side exit before anything has changed.
    fn locate(&mut self, item: &BlockInstruction, fixed: Option<Address>) {
        let instruction = item.instruction;
        let writes = !instruction.jumps() && instruction.class() != Class::Load;
        if !writes && !instruction.is_indirect() {
            return self.index(instruction);
        }
        let fallback = self.side_exit(item.begins);
        let auto_index = fixed.and_then(|pointer| Some((pointer, auto_index_step(pointer)?)));
        if let Some(pointer) = fixed {
            emit!(self; movzx eax, WORD [memory + offset(pointer)]; test ax, ax; js =>fallback);
        } else {
            self.index(instruction);
            if instruction.is_indirect() {
                self.follow_pointer(fallback);
            }
        }
        if let Some((_, by)) = auto_index {
            emit!(self; add eax, by.into(); mov edx, eax; and eax, ADDRESS);
        }
        if writes {
            emit!(self; cmp BYTE [roles + rax], Role::Code as i8; je =>fallback);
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

    /// Follows the pointer whose address is in `eax`. An auto-index word or a further indirect
    /// level takes the side exit.
    fn follow_pointer(&mut self, fallback: DynamicLabel) {
        emit!(self
            ; lea ecx, [rax - i32::from(AUTO_INDEX_WORDS.start)]
            ; cmp ecx, AUTO_INDEX_WORDS.len() as i32
            ; jb =>fallback
            ; movzx eax, WORD [memory + rax * 2]
            ; test ax, ax
            ; js =>fallback
        );
    }
}
