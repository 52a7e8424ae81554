//! Code layout: the blocks in address order, linked by direct jumps.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::Code;
use super::arithmetic::SkipsOn;
use super::blocks::{BasicBlock, BlockInstruction, Blocks, Flow};
use super::emitter::{Emitter, emit};
use crate::address::{Address, MEMORY_WORDS};
use crate::fast::decode::PathPoint;
use crate::fast::jit::AddressSet;
use crate::isa::{self, Class};

/// The label of the block at each address that has one.
struct Labels {
    labels: Vec<DynamicLabel>,
    indices: Vec<u16>,
}

impl Labels {
    fn new(blocks: &Blocks, emitter: &mut Emitter) -> Self {
        let (mut labels, mut indices) = (Vec::new(), vec![u16::MAX; MEMORY_WORDS]);
        for block in blocks.iter() {
            indices[block.start.index()] = labels.len() as u16;
            labels.push(emitter.code.new_dynamic_label());
        }
        Self { labels, indices }
    }

    fn at(&self, address: Address) -> DynamicLabel {
        self.labels[usize::from(self.indices[address.index()])]
    }
}

pub(super) fn compile(blocks: &Blocks) -> Option<Code> {
    let mut emitter = Emitter::new()?;
    let trampoline = emitter.trampoline();
    let labels = Labels::new(blocks, &mut emitter);
    let (mut entries, mut covered) = (Box::new([0; _]), AddressSet::ZERO);
    let mut starts = blocks.iter().skip(1).map(|block| block.start);
    for block in blocks.iter() {
        let is_followed = starts.next() == Some(block.end.address);
        emitter.begin_block(labels.at(block.start));
        let Some(first) = block.instructions.first() else {
            emitter.stop(block.end);
            continue;
        };
        entries[block.start.index()] = u32::try_from(emitter.code.offset().0).ok()?;
        emitter.check_time(first.begins, block);
        for item in block.instructions {
            covered.set(item.begins.address.index(), true);
            emitter.instruction(item, &labels);
        }
        emitter.charge(block.end.cost);
        if (block.instructions.last()).is_some_and(|last| matches!(last.flow, Flow::Computed)) {
            emitter.dispatch();
        } else if !is_followed {
            emit!(emitter; jmp =>labels.at(block.end.address));
        }
    }
    Some(Code {
        buffer: emitter.finish()?,
        trampoline,
        entries,
        covered,
    })
}

impl Emitter {
    /// Emits the check that enough time is left for the block's longest path.
    fn check_time(&mut self, start: PathPoint, block: BasicBlock<'_>) {
        let times = block.exits().map(|exit| exit.cost.time);
        let longest = times.max().unwrap_or_default().as_nanos() as i32;
        let too_late = self.side_exit(start);
        emit!(self; cmp nanos_left, longest; jl =>too_late);
    }

    fn instruction(&mut self, item: &BlockInstruction, labels: &Labels) {
        let instruction = item.instruction;
        let skips_on = match instruction.class() {
            Class::Alc(function) => self.arithmetic(function, instruction),
            Class::Io if instruction.0 == isa::MUL => return self.multiply(),
            Class::Io => return self.divide(item.begins),
            Class::Load | Class::Store | Class::Control(_) => {
                self.memory_reference(item);
                SkipsOn::Zero
            }
        };
        if let Flow::Branch { to, if_skips } = item.flow {
            self.charge(to.cost);
            if if_skips == (skips_on == SkipsOn::Zero) {
                emit!(self; jz =>labels.at(to.address));
            } else {
                emit!(self; jnz =>labels.at(to.address));
            }
        }
    }
}
