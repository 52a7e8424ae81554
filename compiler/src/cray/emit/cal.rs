//! Instructions as CAL.

use std::borrow::Cow;

use crate::cray::mir::{Anchor, Callee, Expression, File, Inst, Opcode, Reg, Target};
use crate::ir::{FloatOp, LaneTest};

/// Supplies the labels that instructions mention.
pub trait Names {
    fn anchor(&self, anchor: Anchor) -> Cow<'_, str>;
    fn target(&self, target: Target) -> Cow<'_, str>;
    fn callee(&self, callee: Callee) -> Cow<'_, str>;
}

/// The result field and the operand field.
pub fn fields(inst: &Inst, names: &impl Names) -> (String, String) {
    let operands = &inst.operands[..inst.operands.len() - usize::from(inst.is_vector())];
    let scalar_address = |displacement| match inst.index() {
        Some(index) if displacement == Expression::number(0) => format!(",{index}"),
        Some(index) => format!("{},{index}", expression(displacement, names)),
        None => format!("{},0", expression(displacement, names)),
    };
    let vector_address =
        |stride: Option<&Reg>| stride.map_or(",A0,1".to_owned(), |stride| format!(",A0,{stride}"));
    let bare = |mnemonic: &str| (mnemonic.to_owned(), String::new());
    match inst.opcode {
        Opcode::Constant(value) => (
            inst.results[0].to_string(),
            constant(value, inst.results[0].file(), names),
        ),
        Opcode::Load(displacement, _) => {
            (inst.results[0].to_string(), scalar_address(displacement))
        }
        Opcode::Store(displacement, _) => (scalar_address(displacement), operands[0].to_string()),
        Opcode::VectorLoad(_) => (inst.results[0].to_string(), vector_address(operands.get(1))),
        Opcode::VectorStore(_) => (vector_address(operands.get(2)), operands[0].to_string()),
        Opcode::VectorTest(test) => {
            let result = inst
                .results
                .get(1)
                .map_or("VM".to_owned(), |indices| format!("{indices},VM"));
            (result, format!("{},{}", operands[0], letter(test)))
        }
        Opcode::BlockLoad(first) => (format!("{first},{}", operands[1]), ",A0".to_owned()),
        Opcode::BlockStore(first) => (",A0".to_owned(), format!("{first},{}", operands[1])),
        Opcode::CompleteReferences => bare("CMR"),
        Opcode::Probe(_) => bare("PASS"),
        Opcode::Pass => bare("PASS"),
        Opcode::Acquire(semaphore) => (format!("SM{semaphore:02o}"), "1,TS".to_owned()),
        Opcode::Release(semaphore) => (format!("SM{semaphore:02o}"), "0".to_owned()),
        Opcode::Branch { test, target, .. } => (
            format!("J{:?}{}", operands[0].file(), letter(test)),
            names.target(target).into(),
        ),
        Opcode::Jump(target) => ("J".to_owned(), names.target(target).into()),
        Opcode::Call(callee) => ("R".to_owned(), names.callee(callee).into()),
        Opcode::Return => ("J".to_owned(), operands[0].to_string()),
        Opcode::Exit => bare("EX"),
        opcode => (inst.results[0].to_string(), formula(opcode, operands)),
    }
}

/// The operand field of an instruction that only computes.
fn formula(opcode: Opcode, operands: &[Reg]) -> String {
    match (opcode, operands) {
        (Opcode::Copy | Opcode::Keep, [x]) => format!("{x}"),
        (Opcode::SignExtend, [x]) => format!("+{x}"),
        (Opcode::Add, [x, y]) => format!("{x}+{y}"),
        (Opcode::Subtract, [x, y]) => format!("{x}-{y}"),
        (Opcode::Increment, [x]) => format!("{x}+1"),
        (Opcode::Decrement, [x]) => format!("{x}-1"),
        (Opcode::Negate, [x]) => format!("-{x}"),
        (Opcode::Multiply, [x, y]) => format!("{x}*{y}"),
        (Opcode::And, [x, y]) => format!("{x}&{y}"),
        (Opcode::AndNot, [x, y]) => format!("#{y}&{x}"),
        (Opcode::Or, [x, y]) => format!("{x}!{y}"),
        (Opcode::Xor, [x, y]) => format!("{x}\\{y}"),
        (Opcode::Not, [x]) => format!("#{x}"),
        (Opcode::Merge, [x, y, mask]) => format!("{y}!{x}&{mask}"),
        (Opcode::ShiftLeft(count), [x]) => format!("{x}<{count}"),
        (Opcode::ShiftRight(count), [x]) => format!("{x}>{count}"),
        (Opcode::ShiftLeftBy, [x, count]) => format!("{x}<{count}"),
        (Opcode::ShiftRightBy, [x, count]) => format!("{x}>{count}"),
        (Opcode::Population, [x]) => format!("P{x}"),
        (Opcode::LeadingZeros, [x]) => format!("Z{x}"),
        (Opcode::Float, [x]) => format!("+F{x}"),
        (Opcode::Normalise, [x]) => format!("+F{x}"),
        (Opcode::Floating(op @ FloatOp::Reciprocal), [x]) => format!("{op}{x}"),
        (Opcode::Floating(op), [x, y]) => format!("{x}{op}{y}"),
        (Opcode::FixingBias, []) => "0.6".to_owned(),
        (Opcode::VectorClear, []) => "0".to_owned(),
        (Opcode::VectorMerge, [x, y, _]) => format!("{x}!{y}&VM"),
        (Opcode::VectorMerge, [y, _]) => format!("#VM&{y}"),
        (Opcode::Element, [x, lane]) => format!("{x},{lane}"),
        (Opcode::ReadClock, []) => "RT".to_owned(),
        _ => unreachable!("{opcode:?} does not take {operands:?}"),
    }
}

fn letter(test: LaneTest) -> char {
    match test {
        LaneTest::Zero => 'Z',
        LaneTest::NonZero => 'N',
        LaneTest::NonNegative => 'P',
        LaneTest::Negative => 'M',
    }
}

/// Masks are written as masks, since those take one parcel.
fn constant(value: Expression, file: File, names: &impl Names) -> String {
    let bits = value.offset as u64;
    match file {
        File::S if (-1..=1).contains(&value.offset) => value.offset.to_string(),
        File::S if bits.trailing_ones() == bits.count_ones() => format!("<{}", bits.count_ones()),
        File::S if bits.leading_ones() == bits.count_ones() => format!(">{}", bits.count_ones()),
        _ => expression(value, names),
    }
}

fn expression(Expression { anchor, offset }: Expression, names: &impl Names) -> String {
    match anchor.map(|anchor| names.anchor(anchor)) {
        None => offset.to_string(),
        Some(label) if offset == 0 => label.into(),
        Some(label) => format!("{label}{offset:+}"),
    }
}
