//! Rematerialisation: finds the registers that equal a constant, or a word at a fixed address.
//!
//! Such a register needs no spill slot: whenever no accumulator has it, it can be loaded from its
//! source. This also undoes the harm that the optimiser does by keeping loads in registers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::code::{Label, Word};
use crate::analysis::{Aliases, ControlFlow, Liveness, Place};
use crate::ir::{Address, Base, BlockId, Function, GlobalId, IdVec, Op, Operand, Reg, Region};

/// `base + offset` of an address, which has no slot in it by now.
pub fn fixed_part(address: Address) -> Word {
    let label = match address.base {
        Base::Global(global) => Some(Label::Global(global)),
        Base::Absolute | Base::Slot(_) => None,
    };
    Word {
        label,
        offset: address.offset as i16,
    }
}

/// A word of a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixedWord {
    global: GlobalId,
    offset: i32,
    region: Region,
}

impl FixedWord {
    /// What a load or a store touches, if that is always the same word.
    pub fn touched_by(op: &Op) -> Option<Self> {
        match op.address()? {
            Address {
                base: Base::Global(global),
                index: None,
                offset,
            } => Some(Self {
                global,
                offset,
                region: op.region()?,
            }),
            _ => None,
        }
    }

    pub fn address(self) -> Word {
        Word::from(Label::Global(self.global)).plus(self.offset as i16)
    }

    pub fn may_be_changed_by(self, op: &Op, aliases: &Aliases<'_>) -> bool {
        let address = Address::of(Base::Global(self.global)).plus(self.offset);
        aliases.may_write(op, Place::word(address, self.region))
    }
}

pub fn may_write_memory(op: &Op) -> bool {
    matches!(
        op,
        Op::Store { .. } | Op::Call { .. } | Op::CallExternal { .. } | Op::Intrinsic { .. }
    )
}

/// What a register is known to equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Constant(Word),
    Memory(FixedWord),
}

/// The source of each live register that has one.
type Sources = BTreeMap<Reg, Source>;

pub struct Rematerialisation {
    /// The source at each use: by block, position in the block, and register.
    at_uses: HashMap<(BlockId, usize, Reg), Source>,
    /// Registers that somewhere outlive their source, and so need their own word after all.
    outliving: BTreeSet<Reg>,
}

impl Rematerialisation {
    pub fn new(
        function: &Function,
        flow: &ControlFlow,
        kills: &Kills,
        aliases: &Aliases<'_>,
    ) -> Self {
        let mut on_entry: IdVec<BlockId, Option<Sources>> = function.blocks.map(|_| None);
        on_entry[Function::ENTRY] = Some(Sources::new());
        loop {
            let mut remat = Self {
                at_uses: HashMap::new(),
                outliving: BTreeSet::new(),
            };
            let mut changed = false;
            let mut on_exit = function.blocks.map(|_| Sources::new());
            for &block in &flow.order {
                let mut sources = on_entry[block].clone().unwrap_or_default();
                remat.follow(function, block, &mut sources, kills, aliases);
                for &next in &flow.successors[block] {
                    let known = on_entry[next].get_or_insert_with(|| sources.clone());
                    known.retain(|&reg, _| kills.liveness.is_live_in(next, reg));
                    let before = known.len();
                    known.retain(|reg, source| sources.get(reg) == Some(source));
                    changed |= known.len() < before && flow.position(next) <= flow.position(block);
                }
                on_exit[block] = sources;
            }
            if !changed {
                for &block in &flow.order {
                    for &next in &flow.successors[block] {
                        let is_kept = |reg| {
                            on_entry[next]
                                .as_ref()
                                .is_some_and(|known| known.contains_key(&reg))
                        };
                        let is_lost =
                            |&reg: &Reg| kills.liveness.is_live_in(next, reg) && !is_kept(reg);
                        remat
                            .outliving
                            .extend(on_exit[block].keys().copied().filter(is_lost));
                    }
                }
                return remat;
            }
        }
    }

    fn follow(
        &mut self,
        function: &Function,
        id: BlockId,
        sources: &mut Sources,
        kills: &Kills,
        aliases: &Aliases<'_>,
    ) {
        let block = &function.blocks[id];
        for (position, inst) in block.instructions.iter().enumerate() {
            let op = &inst.op;
            self.note_uses(id, position, op.uses(), sources);
            let made = match *op {
                Op::Copy {
                    to,
                    from: Operand::Const(number),
                } => Some((to, Source::Constant(Word::number(number as i16)))),
                Op::Copy {
                    to,
                    from: Operand::Reg(from),
                } => sources.get(&from).map(|&source| (to, source)),
                Op::AddressOf { to, address } if address.index.is_none() => {
                    Some((to, Source::Constant(fixed_part(address))))
                }
                Op::Load { to: reg, .. }
                | Op::Store {
                    from: Operand::Reg(reg),
                    ..
                } => FixedWord::touched_by(op).map(|word| (reg, Source::Memory(word))),
                _ => None,
            };
            let dying = kills.at(id, position);
            for reg in op.definitions().iter().chain(dying) {
                sources.remove(reg);
            }
            if may_write_memory(op) {
                let stale = sources.extract_if(.., |_, source| matches!(*source, Source::Memory(word) if word.may_be_changed_by(op, aliases)));
                self.outliving.extend(stale.map(|(reg, _)| reg));
            }
            if let Some((reg, source)) = made.filter(|(reg, _)| !dying.contains(reg)) {
                sources.entry(reg).or_insert(source);
            }
        }
        self.note_uses(
            id,
            block.instructions.len(),
            block.terminator.uses(),
            sources,
        );
    }

    fn note_uses(&mut self, block: BlockId, position: usize, uses: Vec<Reg>, sources: &Sources) {
        let known = uses
            .into_iter()
            .filter_map(|reg| Some(((block, position, reg), *sources.get(&reg)?)));
        self.at_uses.extend(known);
    }

    /// What `reg` equals where it is read.
    pub fn source(&self, block: BlockId, position: usize, reg: Reg) -> Option<Source> {
        self.at_uses.get(&(block, position, reg)).copied()
    }

    /// Whether it is best to read the register's source instead, wherever it has one.
    pub fn replaces(&self, reg: Reg) -> bool {
        !self.outliving.contains(&reg)
    }
}

/// The registers that each instruction reads or writes, and that are dead after it.
pub struct Kills {
    pub liveness: Liveness,
    after: IdVec<BlockId, Vec<Vec<Reg>>>,
}

impl Kills {
    pub fn new(function: &Function, flow: &ControlFlow) -> Self {
        let liveness = Liveness::new(function, flow);
        let mut after = function
            .blocks
            .map(|block| vec![Vec::new(); block.instructions.len()]);
        for &block in &flow.order {
            liveness.walk_backwards(function, block, |position, inst, live| {
                let named = inst.op.uses().into_iter().chain(inst.op.definitions());
                after[block][position] = named.filter(|&reg| !live.contains(reg)).collect();
            });
        }
        Self { liveness, after }
    }

    pub fn at(&self, block: BlockId, position: usize) -> &[Reg] {
        &self.after[block][position]
    }
}
