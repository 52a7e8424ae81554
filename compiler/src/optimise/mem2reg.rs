//! Takes passing values out of memory: each word of such a slot becomes a register.
//!
//! The front end builds tuples, enums, iterators and closures in slots, and passes their addresses
//! about. Once the calls are inlined those addresses are constants, and the words need no memory.
//! An address that is kept in another such slot is known in its turn, so the pass repeats.

use std::collections::BTreeMap;

use super::prune;
use crate::analysis::{ControlFlow, Liveness};
use crate::ir::{Address, Base, Function, IdVec, Inst, Op, Operand, Reg, SlotId, Ty, UnaryOp};

/// The words of a slot from this one on stay in memory.
const MOST_WORDS: i32 = 32;

/// What all the definitions of a register agree on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Undefined,
    /// The address of this word of a slot.
    Address(SlotId, i32),
    Anything,
}

type Contents = IdVec<Reg, Content>;

pub fn applies(function: &Function) -> bool {
    function.slots.values().any(|slot| slot.is_value)
}

pub fn run(function: &mut Function) {
    let mut words = BTreeMap::new();
    loop {
        let contents = find_addresses(function);
        let limits = resolve_addresses(function, &contents);
        if !promote(function, &limits, &mut words) {
            break;
        }
    }
    // The unused cells of an enum are copied without ever being written.
    let liveness = Liveness::new(function, &ControlFlow::new(function));
    let unwritten = Vec::from_iter(
        liveness
            .live_in(Function::ENTRY)
            .iter()
            .filter(|it| !function.parameters.contains(it)),
    );
    if !unwritten.is_empty() {
        function.separate_entry();
        let (from, span) = (Operand::Const(0), function.span);
        let zeros = unwritten.into_iter().map(|to| Inst {
            op: Op::Copy { to, from },
            span,
        });
        function.blocks[Function::ENTRY]
            .instructions
            .splice(0..0, zeros);
    }
    prune::slots(function);
    prune::registers(function);
}

fn find_addresses(function: &Function) -> Contents {
    let mut contents = function.registers.map(|_| Content::Undefined);
    for &parameter in &function.parameters {
        contents[parameter] = Content::Anything;
    }
    let mut followed = Vec::new();
    for Inst { op, .. } in function.instructions() {
        match *op {
            Op::Copy { to, .. } | Op::AddressOf { to, .. } => followed.push((to, op)),
            _ => op
                .definitions()
                .into_iter()
                .for_each(|to| contents[to] = Content::Anything),
        }
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(to, op) in &followed {
            let found = match *op {
                Op::Copy {
                    from: Operand::Reg(from),
                    ..
                } => contents[from],
                Op::AddressOf { address, .. } => locate(function, &contents, address),
                _ => Content::Anything,
            };
            let joined = match (contents[to], found) {
                (known, Content::Undefined) | (Content::Undefined, known) => known,
                (known, found) if known == found => known,
                _ => Content::Anything,
            };
            has_changed |= std::mem::replace(&mut contents[to], joined) != joined;
        }
    }
    contents
}

fn locate(function: &Function, contents: &Contents, address: Address) -> Content {
    match (address.base, address.index) {
        (Base::Slot(slot), None) if function.slots[slot].is_value => {
            Content::Address(slot, address.offset)
        }
        (Base::Absolute, Some(pointer)) => match contents[pointer] {
            Content::Address(slot, offset) => Content::Address(slot, offset + address.offset),
            other => other,
        },
        _ => Content::Anything,
    }
}

/// Names the slot in each access whose address is known, and drops the pointers that this leaves
/// unused. Returns, for each slot, the first word that may be reached in some other way.
fn resolve_addresses(function: &mut Function, contents: &Contents) -> IdVec<SlotId, i32> {
    let word = |slot, offset| Address::of(Base::Slot(slot)).plus(offset);
    for op in function.operations_mut() {
        if let Op::Copy { to, .. } = *op
            && let Content::Address(slot, offset) = contents[to]
        {
            let address = word(slot, offset);
            *op = Op::AddressOf { to, address };
        } else if let Some(address) = op.address_mut()
            && let (Base::Absolute, Some(pointer)) = (address.base, address.index)
            && let Content::Address(slot, offset) = contents[pointer]
        {
            *address = word(slot, offset + address.offset);
        }
    }
    let mut is_used = function.registers.map(|_| false);
    for block in function.blocks.values() {
        let uses = block.instructions.iter().flat_map(|inst| inst.op.uses());
        uses.chain(block.terminator.uses())
            .for_each(|reg| is_used[reg] = true);
    }
    for block in function.blocks.values_mut() {
        (block.instructions)
            .retain(|inst| !matches!(inst.op, Op::AddressOf { to, .. } if !is_used[to]));
    }
    let mut limits = function
        .slots
        .map(|slot| if slot.is_value { MOST_WORDS } else { i32::MIN });
    for Inst { op, .. } in function.instructions() {
        if let Some(Address {
            base: Base::Slot(slot),
            index,
            offset,
        }) = op.address()
            && (index.is_some() || !matches!(op, Op::Load { .. } | Op::Store { .. }))
        {
            limits[slot] = limits[slot].min(offset);
        }
    }
    limits
}

/// Turns the loads and stores below each slot's limit into copies. Returns whether there were any.
fn promote(
    function: &mut Function,
    limits: &IdVec<SlotId, i32>,
    words: &mut BTreeMap<(SlotId, i32), Reg>,
) -> bool {
    let mut has_changed = false;
    let Function {
        blocks, registers, ..
    } = function;
    for Inst { op, .. } in blocks
        .values_mut()
        .flat_map(|block| &mut block.instructions)
    {
        let (ty, address) = match *op {
            Op::Load { to, address, .. } => (registers[to], address),
            Op::Store { ty, address, .. } => (ty, address),
            _ => continue,
        };
        let Base::Slot(slot) = address.base else {
            continue;
        };
        if address.offset >= limits[slot] {
            continue;
        }
        let word = *words
            .entry((slot, address.offset))
            .or_insert_with(|| registers.push(ty));
        *op = match *op {
            Op::Load { to, .. } => transfer(to, word.into(), registers),
            Op::Store { from, .. } => transfer(word, from, registers),
            _ => unreachable!("it is a load or a store"),
        };
        has_changed = true;
    }
    has_changed
}

fn transfer(to: Reg, from: Operand, types: &IdVec<Reg, Ty>) -> Op {
    match from {
        Operand::Const(value) => Op::Copy {
            to,
            from: Operand::Const(types[to].wrap(value)),
        },
        Operand::Reg(from) if types[from] != types[to] => Op::Unary {
            op: UnaryOp::Convert,
            to,
            from,
        },
        Operand::Reg(_) => Op::Copy { to, from },
    }
}
