//! The way into a procedure and out again, and what its variables keep in between calls.
//!
//! Each entry of a unit is a function with its own copy of the body. Its parameters are the place for
//! a result that is not one word, and then an address for each dummy, with a length if it is text.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::linkage::Linkage;
use super::place::Place;
use super::{Lowerer, Part, WORD, ZERO};
use crate::analysis::{ControlFlow, Liveness};
use crate::fortran::tree::{Entry, Role, Type, Unit, UnitId, UnitKind, VariableId};
use crate::ir::{
    Address, BlockId, Builder, Function, Inlining, Inst, Op, Reg, Region, Storage, Terminator, Ty,
};

/// The results of an entry's function. A subroutine gives the number of its alternate return.
pub fn results(unit: &Unit, entry: &Entry) -> &'static [Ty] {
    match (unit.kind, entry.result.map(|it| unit.variables[it].ty)) {
        (UnitKind::Program, _) => &[],
        (_, Some(ty)) if !ty.is_one_word() => &[],
        _ => &[WORD],
    }
}

struct Lowered {
    function: Function,
    registers: BTreeMap<(VariableId, Part), Reg>,
    exit: BlockId,
    /// The registers that may be read before they are written.
    unset: BTreeSet<Reg>,
}

pub fn lower_unit(linkage: &mut Linkage, id: UnitId) -> Vec<Function> {
    let unit = &linkage.checked.units[id];
    let mut all = Vec::from_iter(
        unit.entries
            .iter()
            .map(|entry| Lowerer::new(linkage, id, entry).entry(entry)),
    );
    let is_kept = |&(&(variable, _), reg): &(&(VariableId, Part), &Reg), lowered: &Lowered| {
        unit.kind != UnitKind::Program
            && unit.variables[variable].role != Role::Result
            && lowered.unset.contains(reg)
    };
    let kept = all.iter().flat_map(|it| {
        it.registers
            .iter()
            .filter(|pair| is_kept(pair, it))
            .map(|(&key, _)| key)
    });
    let homes = BTreeMap::from_iter(BTreeSet::from_iter(kept).into_iter().map(|key| {
        let name = &unit.variables[key.0].name;
        let storage = if linkage.checked.has_tasks {
            Storage::Private
        } else {
            Storage::Common
        };
        (
            key,
            linkage.add_global(
                format!("{}::{}", unit.entries[0].name.text, name.text),
                name.span,
                1,
                storage,
            ),
        )
    }));
    all.iter_mut().for_each(|lowered| lowered.keep(&homes));
    all.into_iter().map(|lowered| lowered.function).collect()
}

impl Lowered {
    /// Has some registers kept at these addresses between calls, and the rest that need it begin as 0.
    fn keep(&mut self, homes: &BTreeMap<(VariableId, Part), Address>) {
        let (mut first, mut last, region) = (Vec::new(), Vec::new(), Region::Unknown);
        for (key, &address) in homes {
            if let Some(&to) = self.registers.get(key) {
                let (ty, from) = (self.function.registers[to], to.into());
                first.push(Op::Load {
                    to,
                    address,
                    region,
                });
                last.push(Op::Store {
                    ty,
                    from,
                    address,
                    region,
                });
                self.unset.remove(&to);
            }
        }
        first.extend(self.unset.iter().map(|&to| Op::Copy { to, from: ZERO }));
        let span = self.function.span;
        for (block, code) in [(Function::ENTRY, first), (self.exit, last)] {
            self.function.blocks[block]
                .instructions
                .splice(0..0, code.into_iter().map(|op| Inst { op, span }));
        }
    }
}

impl<'l, 'p> Lowerer<'l, 'p> {
    pub(super) fn new(linkage: &'l mut Linkage<'p>, id: UnitId, entry: &Entry) -> Self {
        let name = &entry.name;
        let mut ir = Builder::new(Function::new(
            name.text.to_string(),
            name.span,
            Inlining::IfWorthwhile,
        ));
        Self {
            unit: &linkage.checked.units[id],
            linkage,
            id,
            exit: ir.block(),
            outcome: ir.copy(WORD, ZERO),
            ir,
            registers: BTreeMap::new(),
            copied: BTreeSet::new(),
            changed: BTreeSet::new(),
            homes: BTreeMap::new(),
            temporaries: Vec::new(),
            temporaries_taken: 0,
            labels: HashMap::new(),
            places: HashMap::new(),
            echoes: HashMap::new(),
            strip: None,
            length: ZERO,
            mask: None,
            frame: None,
        }
    }

    fn entry(mut self, entry: &'p Entry) -> Lowered {
        let result = entry.result.map(|it| (it, self.unit.variables[it].ty));
        let destination = match result {
            Some((_, Type::Double | Type::Complex)) => {
                Some(Address::held_in(self.ir.parameter(self.index_type())))
            }
            Some((variable, Type::Character)) => {
                self.receive(variable);
                None
            }
            _ => None,
        };
        entry.dummies.iter().for_each(|&dummy| self.receive(dummy));
        self.statements(&entry.prologue);
        self.begin_frame(entry);
        let start = self.label(entry.start);
        self.ir.jump(start);
        self.statements(&self.unit.body);

        self.ir.enter(self.exit);
        self.ir.span = entry.name.span;
        self.end_frame();
        for dummy in &self.copied & &self.changed {
            let pointer = Address::held_in(self.register(dummy, Part::Pointer));
            self.transfer(dummy, Place::Memory(pointer), false);
        }
        let value = match (result, destination) {
            (Some((variable, _)), Some(destination)) => {
                self.transfer(variable, Place::Memory(destination), false);
                None
            }
            (Some((_, Type::Character)), _) => None,
            (Some((variable, _)), None) => {
                let place = self.whole(variable);
                Some(self.read(place, 0))
            }
            (None, _) => Some(self.outcome.into()),
        };
        self.ir.function.results = results(self.unit, entry).to_vec();
        self.ir.leave(Terminator::Return(
            value
                .into_iter()
                .take(self.ir.function.results.len())
                .collect(),
        ));

        let function = self.ir.finish();
        let liveness = Liveness::new(&function, &ControlFlow::new(&function));
        let unset = liveness
            .live_in(Function::ENTRY)
            .iter()
            .filter(|it| !function.parameters.contains(it));
        Lowered {
            unset: unset.collect(),
            function,
            registers: self.registers,
            exit: self.exit,
        }
    }

    /// Takes in the parameters of a dummy. A scalar that has no other name is copied into registers.
    fn receive(&mut self, dummy: VariableId) {
        let variable = &self.unit.variables[dummy];
        let parts: &[Part] = match (variable.role, variable.ty) {
            (Role::Procedure, _) => &[Part::Value],
            (_, Type::Character) => &[Part::Text, Part::Length],
            _ => &[Part::Pointer],
        };
        for &part in parts {
            let register = self.register(dummy, part);
            let parameter = self.ir.parameter(self.ir.function.registers[register]);
            self.ir.assign(register, parameter.into());
        }
        if parts == [Part::Pointer]
            && variable.bounds.is_empty()
            && !variable.is_located
            && self.linkage.checked.aliasing.is_sole_name(self.id, dummy)
        {
            let memory = self.whole(dummy);
            self.copied.insert(dummy);
            self.transfer(dummy, memory, true);
        }
    }
}
