//! Keeps a V register from being both operand and result, on a model where the instruction would
//! then read its own results.

use super::link::Linkage;
use super::mir::{Access, File, Inst, Opcode, Reg, Routine};
use super::vector_regalloc::REGISTERS;

/// The place among the results of a vector that is also an operand.
fn recurring(inst: &Inst) -> Option<usize> {
    let recurs = |reg: &Reg| reg.file() == File::V && inst.operands.contains(reg);
    let place = inst.results.iter().position(recurs);
    place.filter(|_| inst.as_move().is_none())
}

/// The instruction with its result in `spare`, and the copy that puts the result in its place.
fn by_way_of(mut inst: Inst, place: usize, spare: Reg) -> [Inst; 2] {
    let result = std::mem::replace(&mut inst.results[place], spare);
    let copy = beside(&inst, Opcode::Copy, &[result], &[spare]);
    [inst, copy]
}

/// A vector instruction of the same length as `inst`.
fn beside(inst: &Inst, opcode: Opcode, results: &[Reg], operands: &[Reg]) -> Inst {
    let operands = [operands, &[Reg::VL]].concat();
    Inst {
        lanes: inst.lanes,
        ..Inst::new(opcode, results, &operands, inst.span)
    }
}

/// Before allocation: sends each such result through a new virtual register.
pub fn separate_results(routine: &mut Routine) {
    for trace in routine.traces.ids() {
        for inst in std::mem::take(&mut routine.traces[trace].code) {
            let code = match recurring(&inst) {
                Some(place) => by_way_of(inst, place, routine.new_register(File::V)).into(),
                None => vec![inst],
            };
            routine.traces[trace].code.extend(code);
        }
    }
}

/// After an allocation that had no register to spare: borrows one for each such result, and keeps
/// the lanes that it loses in scratch words meanwhile.
pub fn borrow_registers(routine: &mut Routine, linkage: &mut Linkage) {
    let area = linkage.new_scratch(linkage.program.target.vector_length());
    for trace in routine.traces.ids() {
        for inst in std::mem::take(&mut routine.traces[trace].code) {
            let Some(place) = recurring(&inst) else {
                routine.traces[trace].code.push(inst);
                continue;
            };
            let spare = (0..REGISTERS)
                .map(|number| Reg::new(File::V, number))
                .find(|&spare| inst.registers().all(|reg| reg != spare))
                .expect("an instruction names at most three vectors");
            let [offset, address] = [File::A; 2].map(|file| routine.new_register(file));
            let save = [
                Inst::new(Opcode::Constant(area), &[offset], &[], inst.span),
                Inst::new(Opcode::Add, &[address], &[Reg::PRIVATE, offset], inst.span),
                beside(
                    &inst,
                    Opcode::VectorStore(Access::SCRATCH),
                    &[],
                    &[spare, address],
                ),
            ];
            let restore = beside(
                &inst,
                Opcode::VectorLoad(Access::SCRATCH),
                &[spare],
                &[address],
            );
            let code = save.into_iter().chain(by_way_of(inst, place, spare));
            routine.traces[trace].code.extend(code.chain([restore]));
        }
    }
}
