//! Every possible first parcel, decoded once for each instruction set.
//!
//! The table is indexed by an instruction's bits and not by its address, so no store can make it
//! stale. The registers that an instruction waits for are read off its CAL form.

use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::scoreboard::Slot;
use crate::isa::{Class, Definition, Field, File, Op, Token};
use crate::{Instruction, InstructionSet};

#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
pub(crate) struct Decoded {
    pub op: Op,
    pub class: Class,
    pub parcels: u8,
    /// The slot that a scalar instruction reserves until its result is ready.
    pub(super) result: Slot,
    /// The slots that must be free for the instruction to issue: operands and destination alike.
    pub(super) needs: [Slot; 4],
}

pub(crate) type DecodedTable = [Decoded; 1 << 16];

/// An instruction that `set` lacks decodes as undefined. Tables are kept for good, since a process
/// meets few sets.
pub(crate) fn decoded_table(set: InstructionSet) -> &'static DecodedTable {
    static TABLES: LazyLock<Mutex<FxHashMap<u32, &DecodedTable>>> = LazyLock::new(Mutex::default);
    let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
    tables.entry(set.bits()).or_insert_with(|| {
        let entries: Box<[Decoded]> = (0..=u16::MAX).map(|first| decode(first, set)).collect();
        Box::leak(entries.try_into().expect("there is one entry for each u16"))
    })
}

fn decode(first: u16, set: InstructionSet) -> Decoded {
    let x = Instruction::decode(set.mode(), &[first]);
    let mut decoded = Decoded {
        op: Op::Undefined,
        class: Class::Exit,
        parcels: x.parcels().len() as u8,
        result: Slot::DISCARD,
        needs: [Slot::ALWAYS_FREE; 4],
    };
    let is_present = |it: &&Definition| it.feature.is_none_or(|feature| set.has(feature));
    if let Some(definition) = x.definition().filter(is_present) {
        decoded.op = definition.op;
        decoded.class = definition.class;
        decoded.result = result(definition, x);
        let named = definition
            .form
            .tokens()
            .filter_map(|token| named_need(definition, token, x));
        let needs = named.chain(implied_needs(definition).iter().copied());
        for need in needs {
            let place = (decoded.needs.iter_mut()).find(|s| [need, Slot::ALWAYS_FREE].contains(s));
            *place.expect("no instruction needs more than four things") = need;
        }
    }
    decoded
}

fn result(definition: &Definition, x: Instruction) -> Slot {
    match (definition.op, &definition.form.result[..]) {
        (Op::ShiftLeftToS0 | Op::ShiftRightToS0, _) => Slot::s(0),
        (Op::SetVl, _) => Slot::VL,
        (Op::SetVm, _) => Slot::VM_SET,
        (Op::BFromA, _) => Slot::B_READ,
        (Op::TFromS, _) => Slot::T_READ,
        (_, &[Token::Register(File::A, field)]) => Slot::a(x.field(field)),
        (_, &[Token::Register(File::S, field)]) => Slot::s(x.field(field)),
        _ => Slot::DISCARD,
    }
}

fn named_need(definition: &Definition, token: Token, x: Instruction) -> Option<Slot> {
    let Token::Register(file, field) = token else {
        return None;
    };
    let number = x.field(field);
    match file {
        _ if x.is_constant(definition, file, field) => None,
        File::A => Some(Slot::a(number)),
        File::S => Some(Slot::s(number)),
        File::V if field != Field::I && definition.class.is_vector() => {
            Some(Slot::v_operand(number))
        }
        File::V => Some(Slot::v(number)),
        _ => None,
    }
}

fn implied_needs(definition: &Definition) -> &'static [Slot] {
    const A0: Slot = Slot::a(0);
    const S0: Slot = Slot::s(0);
    match (definition.op, definition.class) {
        (Op::ShiftLeftToS0 | Op::ShiftRightToS0, _) => &[S0],
        (Op::AFromB | Op::JumpToB, _) => &[Slot::B_READ],
        (Op::BFromA | Op::ReturnJump, _) => &[Slot::B_WRITE],
        (Op::SFromT, _) => &[Slot::T_READ],
        (Op::TFromS, _) => &[Slot::T_WRITE],
        (Op::LoadB | Op::StoreB, _) => &[A0, Slot::B_WRITE],
        (Op::LoadT | Op::StoreT, _) => &[A0, Slot::T_WRITE],
        (Op::AFromVl, _) => &[Slot::VL],
        (Op::SetVm, _) => &[Slot::VM_IN_USE],
        (Op::ReadVm, _) => &[Slot::VM_SET, Slot::VM_TESTED],
        (_, Class::VectorMerge) => &[Slot::VM_SET],
        (_, Class::VectorLoad | Class::VectorStore) => &[A0],
        (_, Class::Gather | Class::Scatter) => &[A0, Slot::INDEXING],
        (_, Class::FloatAdd) => &[Slot::FLOAT_ADD],
        (_, Class::FloatMultiply) => &[Slot::FLOAT_MULTIPLY],
        (_, Class::Reciprocal) => &[Slot::RECIPROCAL],
        _ => &[],
    }
}
