//! Copy coalescing: gives the two ends of a copy one register unless they interfere.

use crate::analysis::{ControlFlow, Liveness};
use crate::ir::{BlockId, Function, IdVec, Op, Operand, Reg, Ty, VectorOp};

/// `weights` says how often each block runs, and the commonest copies are coalesced first.
pub fn run(function: &mut Function, weights: &IdVec<BlockId, f64>) {
    let mut copies = Vec::new();
    let mut is_copied = function.registers.map(|_| false);
    for (id, block) in function.blocks.iter() {
        for inst in &block.instructions {
            if let Some((to, from)) = as_copy(&inst.op, &function.registers) {
                copies.push((weights[id], to, from));
                (is_copied[to], is_copied[from]) = (true, true);
            }
        }
    }
    if copies.is_empty() {
        return;
    }
    copies.sort_by(|one, other| other.0.total_cmp(&one.0));

    let mut interference = find_interference(function, &is_copied);
    let mut leaders: IdVec<Reg, Reg> = function.registers.ids().collect();
    for (_, to, from) in copies {
        let (mut few, mut many) = (leader(&leaders, to), leader(&leaders, from));
        if interference[few].len() > interference[many].len() {
            std::mem::swap(&mut few, &mut many);
        }
        if few != many
            && interference[few]
                .iter()
                .all(|&reg| leader(&leaders, reg) != many)
        {
            leaders[few] = many;
            let inherited = std::mem::take(&mut interference[few]);
            interference[many].extend(inherited);
        }
    }

    function.rename_registers(|reg| leader(&leaders, reg));
    for block in function.blocks.values_mut() {
        let types = &function.registers;
        (block.instructions)
            .retain(|inst| as_copy(&inst.op, types).is_none_or(|(to, from)| to != from));
    }
}

fn as_copy(op: &Op, types: &IdVec<Reg, Ty>) -> Option<(Reg, Reg)> {
    match *op {
        Op::Copy {
            to,
            from: Operand::Reg(from),
        }
        | Op::Vector {
            op:
                VectorOp::Fill {
                    to,
                    from: Operand::Reg(from),
                },
            ..
        } if types[to] == types[from] => Some((to, from)),
        _ => None,
    }
}

fn leader(leaders: &IdVec<Reg, Reg>, mut reg: Reg) -> Reg {
    while leaders[reg] != reg {
        reg = leaders[reg];
    }
    reg
}

/// For each register that takes part in a copy, the others that are live where it is written.
fn find_interference(function: &Function, is_copied: &IdVec<Reg, bool>) -> IdVec<Reg, Vec<Reg>> {
    let liveness = Liveness::new(function, &ControlFlow::new(function));
    let mut interference = function.registers.map(|_| Vec::new());
    let mut note_write = |written: Reg, live: &[Reg], source: Option<Reg>| {
        for &other in live
            .iter()
            .filter(|&&reg| reg != written && Some(reg) != source)
        {
            interference[written].push(other);
            interference[other].push(written);
        }
    };
    let note_reads = |live: &mut Vec<Reg>, read: &[Reg]| {
        for &reg in read {
            if is_copied[reg] && !live.contains(&reg) {
                live.push(reg);
            }
        }
    };

    for (id, block) in function.blocks.iter() {
        let mut live = Vec::new();
        note_reads(&mut live, &Vec::from_iter(liveness.live_out(id).iter()));
        note_reads(&mut live, &block.terminator.uses());
        for inst in block.instructions.iter().rev() {
            for written in inst
                .op
                .definitions()
                .into_iter()
                .filter(|&reg| is_copied[reg])
            {
                let source = as_copy(&inst.op, &function.registers).map(|(_, from)| from);
                note_write(written, &live, source);
                live.retain(|&reg| reg != written);
            }
            note_reads(&mut live, &inst.op.uses());
        }
    }
    for &parameter in &function.parameters {
        note_write(parameter, &function.parameters, None);
    }
    interference
}
