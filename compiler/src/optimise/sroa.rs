//! Scalar replacement of aggregates: makes a global of each field of a struct that has a fixed
//! address.
//!
//! The fields can then be placed apart (on the Nova's page zero, or in the Cray's B and T
//! registers), and a pointer to one says nothing about the others. Fields stay together only if one
//! pointer reaches several of them.

use std::collections::BTreeSet;

use crate::ir::{
    Address, Base, BinaryOp, Field, Function, FunctionId, Global, GlobalId, IdVec, Op, Operand,
    Program, Reg, Storage, Terminator,
};

/// What may become of a pointer in a register.
#[derive(Clone, Copy)]
enum Use {
    /// The field this many words on is accessed.
    Reaches(i64),
    /// The pointer goes to another register, this many words on.
    Moves(FunctionId, Reg, i64),
    /// The pointer escapes to memory or to assembly, so anything after it may be accessed.
    Escapes,
}

type Uses = IdVec<FunctionId, IdVec<Reg, Vec<Use>>>;

/// Splits the globals. No index may have been folded into an offset yet.
pub fn run(program: &mut Program) {
    let uses = find_uses(program);
    // For each field, whether it must directly follow the one before.
    let mut is_tied = program
        .globals
        .map(|global| vec![false; global.fields.len()]);
    for (id, function) in program.functions.iter() {
        for inst in function.instructions() {
            if let Op::AddressOf { to, address } = inst.op
                && let Address {
                    base: Base::Global(global),
                    index: None,
                    offset,
                } = address
                && let Global { fields, words, .. } = &program.globals[global]
                && !fields.is_empty()
            {
                let furthest = reach(&uses, (id, to, offset.into()), (*words).into());
                let (first, last) = (field_at(fields, offset.into()), field_at(fields, furthest));
                is_tied[global][first + 1..=last.max(first)].fill(true);
            }
        }
    }

    let parts = is_tied
        .iter()
        .map(|(id, is_tied)| divide(program, id, is_tied));
    let parts: IdVec<GlobalId, Vec<(GlobalId, u32)>> = parts.collect();
    for address in program
        .functions
        .values_mut()
        .flat_map(Function::addresses_mut)
    {
        if let Base::Global(whole) = address.base
            && let Some(&(part, start)) = parts[whole].get(field_at(
                &program.globals[whole].fields,
                address.offset.into(),
            ))
        {
            address.base = Base::Global(part);
            address.offset -= start as i32;
        }
    }
}

fn field_at(fields: &[Field], offset: i64) -> usize {
    fields
        .partition_point(|field| i64::from(field.offset) <= offset)
        .saturating_sub(1)
}

/// Adds the parts of a global, and returns the part that holds each field and where that began.
fn divide(program: &mut Program, id: GlobalId, is_tied: &[bool]) -> Vec<(GlobalId, u32)> {
    let mut parts = Vec::new();
    if program.globals[id].storage != Storage::Private {
        return parts;
    }
    let whole = program.globals[id].clone();
    while let Some(first) = whole.fields.get(parts.len()) {
        let count = 1 + is_tied[parts.len() + 1..]
            .iter()
            .take_while(|&&tied| tied)
            .count();
        let fields = &whole.fields[parts.len()..][..count];
        let last = &fields[count - 1];
        let moved = |field: &Field| Field {
            offset: field.offset - first.offset,
            ..field.clone()
        };
        let part = program.globals.push(Global {
            name: name_of_part(&whole.name, &first.name, &last.name),
            span: whole.span,
            words: last.offset + last.words - first.offset,
            storage: Storage::Private,
            fields: if count > 1 {
                fields.iter().map(moved).collect()
            } else {
                Vec::new()
            },
        });
        parts.extend(std::iter::repeat_n((part, first.offset), count));
    }
    parts
}

/// The path of the smallest thing that holds the fields from `first` to `last`.
fn name_of_part(whole: &str, first: &str, last: &str) -> String {
    let shared = first
        .split('.')
        .zip(last.split('.'))
        .take_while(|(one, other)| one == other);
    let path: Vec<_> = std::iter::once(whole)
        .chain(shared.map(|(step, _)| step))
        .collect();
    path.join(".")
}

/// The furthest offset, up to `words`, at which a pointer is ever used.
fn reach(uses: &Uses, pointer: (FunctionId, Reg, i64), words: i64) -> i64 {
    let mut furthest = pointer.2;
    let mut seen = BTreeSet::new();
    let mut pending = vec![pointer];
    while let Some(pointer @ (function, reg, offset)) = pending.pop() {
        if !(0..=words).contains(&offset) || !seen.insert(pointer) {
            continue;
        }
        for &step in &uses[function][reg] {
            match step {
                Use::Reaches(further) => furthest = furthest.max(offset + further),
                Use::Moves(function, to, further) => pending.push((function, to, offset + further)),
                Use::Escapes => return words,
            }
        }
    }
    furthest
}

/// The uses of each register as a pointer. Adding an index counts as no offset, since it stays
/// within one table.
fn find_uses(program: &Program) -> Uses {
    let mut uses: Uses = program
        .functions
        .map(|function| function.registers.map(|_| Vec::new()));
    let returned = program.functions.map(|function| {
        let returns = function
            .blocks
            .values()
            .filter(|block| matches!(block.terminator, Terminator::Return(_)));
        Vec::from_iter(returns.flat_map(|block| block.terminator.uses()))
    });
    for (id, function) in program.functions.iter() {
        let mut note = |function: FunctionId, operand: Operand, step| {
            if let Operand::Reg(reg) = operand {
                uses[function][reg].push(step);
            }
        };
        for op in function.instructions().map(|inst| &inst.op) {
            if let Some(Address {
                base: Base::Absolute,
                index: Some(pointer),
                offset,
            }) = op.address()
            {
                let step = match *op {
                    Op::AddressOf { to, .. } => Use::Moves(id, to, offset.into()),
                    _ => Use::Reaches(offset.into()),
                };
                note(id, pointer.into(), step);
            }
            match *op {
                Op::Copy { to, from } => note(id, from, Use::Moves(id, to, 0)),
                Op::Binary {
                    op: BinaryOp::Add,
                    to,
                    left,
                    right: Operand::Const(words),
                } => {
                    note(id, left, Use::Moves(id, to, words));
                }
                Op::Binary {
                    to, left, right, ..
                } => {
                    note(id, left, Use::Moves(id, to, 0));
                    note(id, right, Use::Moves(id, to, 0));
                }
                Op::Unary { from, .. } => note(id, from.into(), Use::Reaches(0)),
                Op::Store { from, .. } => note(id, from, Use::Escapes),
                Op::CallExternal { ref arguments, .. } => {
                    for &argument in arguments {
                        note(id, argument, Use::Escapes);
                    }
                }
                Op::Call {
                    callee,
                    ref arguments,
                    ref results,
                } => {
                    for (&argument, &to) in
                        arguments.iter().zip(&program.functions[callee].parameters)
                    {
                        note(id, argument, Use::Moves(callee, to, 0));
                    }
                    for &to in results {
                        for &result in &returned[callee] {
                            note(callee, result.into(), Use::Moves(id, to, 0));
                        }
                    }
                }
                _ => {}
            }
        }
    }
    uses
}
