//! Putting the blocks one after another, in the order of their addresses, and joining them.

use std::collections::BTreeMap;

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::Translation;
use super::arithmetic::SkipsOn;
use super::blocks::{Block, Flow, Step};
use super::emitter::{Emitter, emit};
use crate::address::Address;
use crate::fast::path::Point;
use crate::fast::translate::AddressSet;
use crate::isa::{self, Class};

type Labels = BTreeMap<Address, DynamicLabel>;

pub(super) fn translate(blocks: &BTreeMap<Address, Block>) -> Option<Translation> {
    let mut emitter = Emitter::new()?;
    let gate = emitter.gate();
    let labels: Labels = (blocks.keys())
        .map(|&start| (start, emitter.code.new_dynamic_label()))
        .collect();
    let (mut entries, mut covered) = (Box::new([0; _]), AddressSet::ZERO);
    let mut starts = blocks.keys().skip(1);
    for (start, block) in blocks {
        let is_followed = starts.next() == Some(&block.end.address);
        emitter.begin_block(labels[start]);
        let Some(first) = block.steps.first() else {
            emitter.stop(block.end);
            continue;
        };
        entries[start.index()] = u32::try_from(emitter.code.offset().0).ok()?;
        emitter.check_time(first.begins, block);
        for step in &block.steps {
            covered.set(step.begins.address.index(), true);
            emitter.step(step, &labels);
        }
        emitter.pay(block.end.spent);
        if (block.steps.last()).is_some_and(|last| matches!(last.flow, Flow::Computed)) {
            emitter.dispatch();
        } else if !is_followed {
            emit!(emitter; jmp =>labels[&block.end.address]);
        }
    }
    Some(Translation {
        code: emitter.finish()?,
        gate,
        entries,
        covered,
    })
}

impl Emitter {
    /// A block is begun only if there is time for its longest path.
    fn check_time(&mut self, start: Point, block: &Block) {
        let times = block.exits().map(|exit| exit.spent.time);
        let longest = times.max().unwrap_or_default().as_nanos() as i32;
        let too_late = self.exit(start);
        emit!(self; cmp nanos_left, longest; jl =>too_late);
    }

    fn step(&mut self, step: &Step, labels: &Labels) {
        let instruction = step.instruction;
        let skips_on = match instruction.class() {
            Class::Alc(function) => self.arithmetic(function, instruction),
            Class::Io if instruction.0 == isa::MUL => return self.multiply(),
            Class::Io => return self.divide(step.begins),
            Class::Load | Class::Store | Class::Control(_) => {
                self.reference(step);
                SkipsOn::Zero
            }
        };
        if let Flow::Branch { to, if_skips } = step.flow {
            self.pay(to.spent);
            if if_skips == (skips_on == SkipsOn::Zero) {
                emit!(self; jz =>labels[&to.address]);
            } else {
                emit!(self; jnz =>labels[&to.address]);
            }
        }
    }
}
