//! Turns `table[row + column]`, where only the column changes in a loop, into a pointer to the row.
//!
//! That saves adding the table's address each time round. Value numbering would fold the pointer
//! back in, so this comes after it.

use super::ssa::Ssa;
use crate::ir::{
    Address, Base, BinaryOp, Global, GlobalId, IdVec, Inst, Op, Operand, Reg, Storage,
};
use crate::target::{Description, Target};

/// How a register is used.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Unused,
    IndexOf(GlobalId),
    Other,
}

pub fn run(ssa: &mut Ssa<'_>, target: Description, globals: &IdVec<GlobalId, Global>) {
    let roles = find_roles(ssa);
    let def_blocks = ssa.def_blocks();
    let weights = ssa.loops.weights(ssa.function, &ssa.flow);
    let mut is_pointer = roles.map(|_| false);
    for &id in &ssa.flow.order {
        let Some(found) = ssa.loops.innermost(id) else {
            continue;
        };
        let preheader = ssa.preheader(found);
        let mut pointers = Vec::new();
        for Inst { op, span } in &mut ssa.function.blocks[id].instructions {
            if let Op::Binary {
                op: BinaryOp::Add,
                to,
                left: Operand::Reg(left),
                right: Operand::Reg(right),
            } = op
                && let Role::IndexOf(table) = roles[*to]
                && weights[id] > weights[preheader]
                && needs_addition(target, &globals[table])
                && let Some(row) = [left, right]
                    .into_iter()
                    .find(|reg| !found.contains(def_blocks[**reg]))
            {
                let address = Address {
                    index: Some(*row),
                    ..Address::of(Base::Global(table))
                };
                *row = ssa.function.registers.push(target.index_type());
                pointers.push(Inst {
                    op: Op::AddressOf { to: *row, address },
                    span: *span,
                });
                is_pointer[*to] = true;
            }
        }
        ssa.function.blocks[preheader].instructions.extend(pointers);
    }
    for address in ssa.function.addresses_mut() {
        if address.base != Base::Absolute && address.index.is_some_and(|index| is_pointer[index]) {
            address.base = Base::Absolute;
        }
    }
}

/// Whether indexing a table takes an addition that the load or store cannot do itself.
fn needs_addition(target: Description, table: &Global) -> bool {
    match target.family {
        // A smaller one may be put where a displacement reaches it.
        Target::Nova => table.words > 128,
        // Each CPU's own are relative to a register.
        Target::Cray => table.storage == Storage::Private,
    }
}

fn find_roles(ssa: &Ssa<'_>) -> IdVec<Reg, Role> {
    let mut roles = ssa.function.registers.map(|_| Role::Unused);
    let mut note = |reg: Reg, role| {
        roles[reg] = if roles[reg] == Role::Unused || roles[reg] == role {
            role
        } else {
            Role::Other
        };
    };
    for (id, block) in ssa.function.blocks.iter() {
        for Inst { op, .. } in &block.instructions {
            let mut uses = op.uses();
            if let Some(Address {
                base: Base::Global(table),
                index: Some(index),
                ..
            }) = op.address()
                && let Some(position) = uses.iter().position(|&reg| reg == index)
            {
                note(uses.remove(position), Role::IndexOf(table));
            }
            uses.into_iter().for_each(|reg| note(reg, Role::Other));
        }
        let merged = ssa.phis[id]
            .iter()
            .flat_map(|phi| &phi.inputs)
            .filter_map(|input| input.reg());
        merged
            .chain(block.terminator.uses())
            .for_each(|reg| note(reg, Role::Other));
    }
    roles
}
