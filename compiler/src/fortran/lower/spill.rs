//! Fits the vectors of a strip into the V registers, which the back end never spills.
//!
//! When there are too many, the one whose next use is furthest off makes way.

use std::collections::{BTreeMap, VecDeque};

use crate::ir::{
    Address, Base, BlockId, Function, Id, Input, Inst, Op, Operand, Reg, Region, Slot, Stride, Ty,
    VectorOp,
};

/// One of the eight is left for the back end, which needs it on some models.
const REGISTERS: usize = 7;

#[derive(Clone, Copy)]
pub struct Registers<'a> {
    /// The vectors that live from strip to strip.
    pub kept: &'a [Reg],
    /// Those whose load may be repeated.
    pub reloadable: &'a [Reg],
    /// The most lanes in any of them.
    pub length: u32,
}

/// The strip is in the blocks from `first` on, whose vector operations run in that order, each once.
pub fn fit(
    function: &mut Function,
    first: usize,
    registers: Registers,
    mut new_region: impl FnMut() -> Region,
) {
    let blocks = Vec::from_iter((first..function.blocks.len()).map(BlockId::from_index));
    let types = function.registers.clone();
    let vectors = |mut regs: Vec<Reg>| {
        regs.retain(|reg| types[*reg] == Ty::Vector && !registers.kept.contains(reg));
        regs
    };
    let mut uses: BTreeMap<Reg, VecDeque<usize>> = BTreeMap::new();
    for (time, inst) in blocks
        .iter()
        .flat_map(|&id| &function.blocks[id].instructions)
        .enumerate()
    {
        vectors(inst.op.uses())
            .into_iter()
            .for_each(|reg| uses.entry(reg).or_default().push_back(time));
    }
    // Each vector that is in a register, with its present name, and the load that brings each other back.
    let (mut resident, mut loads) = (BTreeMap::<Reg, Reg>::new(), BTreeMap::<Reg, Op>::new());
    for id in blocks {
        for mut inst in std::mem::take(&mut function.blocks[id].instructions) {
            let (operands, results) = (vectors(inst.op.uses()), vectors(inst.op.definitions()));
            let mut code = Vec::new();
            for &wanted in operands.iter().chain(&results) {
                if resident.contains_key(&wanted) {
                    continue;
                }
                if resident.len() + registers.kept.len() == REGISTERS {
                    let others = resident.keys().filter(|reg| !operands.contains(reg));
                    let evicted = *others
                        .max_by_key(|reg| uses[reg].front())
                        .expect("an operation has few operands");
                    let from = resident.remove(&evicted).unwrap_or(evicted);
                    loads.entry(evicted).or_insert_with(|| {
                        let (store, load) = save(function, from, registers.length, new_region());
                        code.push(store);
                        load
                    });
                }
                let mut name = wanted;
                if let Some(mut load) = loads.get(&wanted).cloned() {
                    name = function.registers.push(Ty::Vector);
                    *load.definitions_mut()[0] = name;
                    code.push(load);
                }
                resident.insert(wanted, name);
            }
            loads.extend(
                results
                    .iter()
                    .filter(|reg| registers.reloadable.contains(reg))
                    .map(|&reg| (reg, inst.op.clone())),
            );
            for reg in inst.op.inputs_mut().into_iter().filter_map(Input::reg) {
                *reg = resident.get(reg).copied().unwrap_or(*reg);
            }
            operands
                .iter()
                .for_each(|reg| _ = uses.get_mut(reg).and_then(VecDeque::pop_front));
            resident.retain(|reg, _| uses.get(reg).is_some_and(|ahead| !ahead.is_empty()));
            let span = inst.span;
            let code = code.into_iter().map(|op| Inst { op, span }).chain([inst]);
            function.blocks[id].instructions.extend(code);
        }
    }
}

/// The store that saves a vector in a slot of its own, and the load that brings it back.
fn save(function: &mut Function, vector: Reg, words: u32, region: Region) -> (Op, Op) {
    let address = Address::of(Base::Slot(function.slots.push(Slot {
        name: "vector".to_owned(),
        words,
        fields: Vec::new(),
        is_value: false,
    })));
    let (stride, length) = (
        Stride::Linear(Operand::Const(1)),
        Operand::Const(words.into()),
    );
    let store = VectorOp::Store {
        from: vector,
        address,
        stride,
        region,
    };
    let load = VectorOp::Load {
        to: vector,
        address,
        stride,
        region,
    };
    [store, load].map(|op| Op::Vector { op, length }).into()
}
