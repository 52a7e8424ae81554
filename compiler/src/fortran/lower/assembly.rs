//! Calls between Fortran and CAL.
//!
//! A6 points to a list: the number of arguments, and then the address of each. The first five
//! addresses are also in A1 to A5 on the way into CAL. A result is in S1.

use std::rc::Rc;

use super::call::Actual;
use super::place::Place;
use super::{Lowerer, WORD, ZERO};
use crate::fortran::procedures::Body;
use crate::fortran::tree::ProcedureId;
use crate::ir::{
    Address, External, FunctionId, Inlining, Intrinsic, Op, Operand, Region, Terminator,
};

/// The register of the list, counting from A1.
const LIST_REGISTER: usize = 6;

impl Lowerer<'_, '_> {
    pub(super) fn call_with_list(&mut self, label: &Rc<str>, actuals: &[Actual]) -> Operand {
        let mut addresses = Vec::from_iter(actuals.iter().map(|&actual| self.address_of(actual)));
        if !addresses.is_empty() {
            let list = self.temporary(1 + addresses.len() as u32);
            self.write(
                Place::Memory(list),
                0,
                Operand::Const(addresses.len() as i64),
            );
            for (word, &address) in (1..).zip(&addresses) {
                let address = self.widened(address);
                self.write(Place::Memory(list), word, address);
            }
            addresses.resize(LIST_REGISTER - 1, ZERO);
            addresses.push(self.ir.address_of(self.index_type(), list));
        }
        self.call_assembly(label, addresses)
    }

    pub(super) fn call_assembly(&mut self, label: &Rc<str>, arguments: Vec<Operand>) -> Operand {
        let (span, ty) = (
            self.ir.span,
            if label.ends_with('%') {
                WORD
            } else {
                self.index_type()
            },
        );
        let checked = self.linkage.checked;
        let routines = &mut self.linkage.program.assembly.routines;
        let routine = *self
            .linkage
            .externals
            .entry((Rc::clone(label), arguments.len()))
            .or_insert_with(|| {
                routines.push(External {
                    name: label.to_string(),
                    span,
                    label: label.to_string(),
                    parameters: vec![ty; arguments.len()],
                    result: Some(WORD),
                })
            });
        let called = checked.directory.called_from(label, checked.exports);
        let callbacks = called
            .into_iter()
            .filter_map(|procedure| self.gate(procedure))
            .collect();
        let result = self.ir.define(WORD, |result| Op::CallExternal {
            routine,
            arguments,
            result: Some(result),
            callbacks,
        });
        result.into()
    }

    /// The function through which assembly calls a procedure, if that is Fortran. A dummy that the
    /// procedure never names need not be passed.
    fn gate(&mut self, procedure: ProcedureId) -> Option<FunctionId> {
        let Body::Fortran(id, entry) = self.linkage.body(procedure) else {
            return None;
        };
        if let Some(&gate) = self.linkage.gates.get(&procedure) {
            return Some(gate);
        }
        let (unit, index) = (&self.linkage.checked.units[id], self.index_type());
        let mut gate = Lowerer::new(self.linkage, id, &unit.entries[entry]);
        let registers = [(); LIST_REGISTER].map(|()| gate.ir.parameter(index));
        let list = Address::held_in(registers[LIST_REGISTER - 1]);
        gate.ir.effect(Intrinsic::OrderVectors, None);
        let actuals = Vec::from_iter((1..).zip(&unit.entries[entry].dummies).map(
            |(word, &dummy)| match unit.variables[dummy].is_named {
                true => {
                    Actual::Address(gate.ir.load(index, list.plus(word), Region::Unknown).into())
                }
                false => Actual::Value(ZERO),
            },
        ));
        let room = gate.temporary(2);
        let text = [gate.bytes_at(room), Operand::Const(8)];
        let [result, _] = gate.call_fortran(id, entry, (room, text), &actuals);
        gate.ir.leave(Terminator::Return(vec![result]));

        let mut function = gate.ir.finish();
        let label = function.name.clone();
        function.name += "::from_assembly";
        (function.inlining, function.results) = (Inlining::Never, vec![WORD]);
        let program = &mut self.linkage.program;
        program.assembly.gates.insert(label, function.name.clone());
        Some(
            *self
                .linkage
                .gates
                .entry(procedure)
                .or_insert(program.functions.push(function)),
        )
    }
}
