//! Load forwarding: replaces a load with the value that an earlier load or store is known to have
//! left there.

use super::Context;
use super::ssa::{Phi, Ssa};
use crate::analysis::{Aliases, Place};
use crate::ir::{Address, Base, BlockId, IdVec, Inst, Op, Operand, Reg, Region, Ty, UnaryOp};

/// How many words are tracked. The oldest are dropped first.
const MOST_WORDS: usize = 64;

/// A word of memory, and what it holds.
#[derive(Clone, Copy)]
struct Word {
    address: Address,
    region: Region,
    ty: Ty,
    value: Operand,
}

impl Word {
    fn place(&self) -> Place {
        Place::word(self.address, self.region)
    }
}

struct Forwarder<'a, 'f> {
    ssa: &'a mut Ssa<'f>,
    context: &'a Context<'a>,
    aliases: &'a Aliases<'a>,
    /// What is known at the end of each block that has been visited.
    known_after: IdVec<BlockId, Vec<Word>>,
    /// The register that each replaced load's result is a copy of.
    originals: IdVec<Reg, Option<Reg>>,
    /// The phis at loop headers, whose inputs are found last: the header, and the word.
    carried: Vec<(BlockId, Word)>,
}

pub fn run(ssa: &mut Ssa<'_>, context: &Context<'_>, aliases: &Aliases<'_>) {
    let mut forwarder = Forwarder {
        known_after: ssa.function.blocks.map(|_| Vec::new()),
        originals: ssa.function.registers.map(|_| None),
        carried: Vec::new(),
        ssa,
        context,
        aliases,
    };
    for block in forwarder.ssa.flow.order.clone() {
        let mut known = forwarder.known_before(block);
        let mut instructions =
            std::mem::take(&mut forwarder.ssa.function.blocks[block].instructions);
        instructions.retain_mut(|inst| forwarder.visit(inst, &mut known));
        forwarder.ssa.function.blocks[block].instructions = instructions;
        forwarder.known_after[block] = known;
    }
    for (header, word) in std::mem::take(&mut forwarder.carried) {
        forwarder.add_phi(header, word);
    }
}

impl Forwarder<'_, '_> {
    /// Returns whether the instruction is still needed.
    fn visit(&mut self, inst: &mut Inst, known: &mut Vec<Word>) -> bool {
        if let Some(Address {
            index: Some(index), ..
        }) = inst.op.address_mut()
        {
            *index = self.originals[*index].unwrap_or(*index);
        }
        let types = &self.ssa.function.registers;
        let word = match inst.op {
            Op::Load {
                region: Region::Shared,
                ..
            }
            | Op::Store {
                region: Region::Shared,
                ..
            } => {
                return true;
            }
            Op::Load {
                to,
                address,
                region,
            } => {
                if let Some(word) = find(known, address) {
                    self.originals[to] = word.value.reg().filter(|&reg| types[reg] == types[to]);
                    inst.op = conversion(to, word.value, types);
                    return true;
                }
                Word {
                    address,
                    region,
                    ty: types[to],
                    value: to.into(),
                }
            }
            Op::Store {
                ty,
                from,
                address,
                region,
            } => {
                if find(known, address).is_some_and(|word| (word.ty, word.value) == (ty, from)) {
                    return false;
                }
                known.retain(|word| word.address != address && self.survives(word, &inst.op));
                Word {
                    address,
                    region,
                    ty,
                    value: from,
                }
            }
            ref op => {
                if op.has_effect() {
                    known.retain(|word| self.survives(word, op));
                }
                return true;
            }
        };
        if known.len() == MOST_WORDS {
            known.remove(0);
        }
        known.push(word);
        true
    }

    /// Whether `word` is still worth knowing after `op`. A value that lives across a recursive call
    /// has to go to the stack, which is no better than loading it again.
    fn survives(&self, word: &Word, op: &Op) -> bool {
        let would_be_stacked = self.context.recurses(op)
            && word.value.reg().is_some()
            && !matches!(word.address.base, Base::Slot(_));
        !would_be_stacked && !self.aliases.may_write(op, word.place())
    }

    fn known_before(&mut self, block: BlockId) -> Vec<Word> {
        let predecessors = self.ssa.flow.predecessors[block].clone();
        let Some((&first, others)) = predecessors.split_first() else {
            return Vec::new();
        };
        let mut known = self.known_after[first].clone();
        if self.ssa.flow.is_loop_header(block) {
            return self.known_round_loop(block, known);
        }
        known.retain_mut(|word| {
            let versions = others
                .iter()
                .map(|&from| find(&self.known_after[from], word.address));
            let Some(versions) = versions.collect::<Option<Vec<_>>>() else {
                return false;
            };
            if versions.iter().all(|version| version.value == word.value) {
                return true;
            }
            if !self.context.has_spare_registers() {
                return false;
            }
            *word = self.merged(*word, versions.iter().map(|other| (other.ty, other.value)));
            self.add_phi(block, *word);
            true
        });
        known
    }

    fn known_round_loop(&mut self, header: BlockId, on_entry: Vec<Word>) -> Vec<Word> {
        let Some(found) = self
            .ssa
            .loops
            .innermost(header)
            .filter(|l| l.header == header)
        else {
            return Vec::new();
        };
        let instructions = found
            .blocks
            .iter()
            .flat_map(|&id| &self.ssa.function.blocks[id].instructions);
        let effects: Vec<Op> = instructions
            .map(|inst| &inst.op)
            .filter(|op| op.has_effect())
            .cloned()
            .collect();

        let mut known = Vec::new();
        for word in on_entry {
            let threats = effects.iter().filter(|op| !self.survives(&word, op));
            let stores = threats.map(|op| match *op {
                Op::Store {
                    ty, from, address, ..
                } if address == word.address => Some((ty, from)),
                _ => None,
            });
            match stores.collect::<Option<Vec<_>>>() {
                Some(stores) if stores.is_empty() => known.push(word),
                Some(stores) if self.context.has_spare_registers() => {
                    let word = self.merged(word, stores.into_iter());
                    self.carried.push((header, word));
                    known.push(word);
                }
                _ => {}
            }
        }
        known
    }

    /// `word` with a new register that can hold any of its versions.
    ///
    /// Zeroing and copying use types of their own, so the narrowest other type is the true one.
    fn merged(&mut self, word: Word, others: impl Iterator<Item = (Ty, Operand)>) -> Word {
        let versions = others.chain([(word.ty, word.value)]);
        let telling = versions.filter(|version| version.1 != Operand::Const(0));
        let ty = telling
            .map(|(ty, _)| ty)
            .min_by_key(|ty| ty.bits())
            .unwrap_or(word.ty);
        Word {
            ty,
            value: self.new_register(ty).into(),
            ..word
        }
    }

    fn new_register(&mut self, ty: Ty) -> Reg {
        self.originals.push(None);
        self.ssa.function.registers.push(ty)
    }

    /// Defines the register of a merged word.
    fn add_phi(&mut self, join: BlockId, word: Word) {
        let Word {
            address,
            region,
            ty,
            value,
        } = word;
        let mut inputs = Vec::new();
        for from in self.ssa.flow.predecessors[join].clone() {
            let version = find(&self.known_after[from], address);
            if let Some(version) = version.filter(|version| version.ty == ty) {
                inputs.push(version.value);
                continue;
            }
            let to = self.new_register(ty);
            let op = match version {
                Some(version) => conversion(to, version.value, &self.ssa.function.registers),
                None => Op::Load {
                    to,
                    address,
                    region,
                },
            };
            self.ssa.append(from, op);
            inputs.push(to.into());
        }
        self.ssa.phis[join].extend(value.reg().map(|to| Phi { to, inputs }));
    }
}

fn find(known: &[Word], address: Address) -> Option<Word> {
    known.iter().find(|word| word.address == address).copied()
}

fn conversion(to: Reg, value: Operand, types: &IdVec<Reg, Ty>) -> Op {
    match value {
        Operand::Const(value) => Op::Copy {
            to,
            from: Operand::Const(types[to].wrap(value)),
        },
        Operand::Reg(from) if types[from] == types[to] => Op::Copy { to, from: value },
        Operand::Reg(from) => Op::Unary {
            op: UnaryOp::Convert,
            to,
            from,
        },
    }
}
