//! A scalar loop by its [plan](crate::fortran::loops::unroll). The trips that are left over run as written.

use std::collections::BTreeMap;

use super::control::Count;
use super::fast::Entered;
use super::place::Place;
use super::{Lowerer, WORD, ZERO};
use crate::fortran::loops::unroll::{Plan, Treatment};
use crate::ir::{BinaryOp, BlockId, Condition, Operand, Reg};

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn unrolled_loop(
        &mut self,
        entered: &Entered<'p>,
        plan: &Plan,
        count: Count,
        slow: BlockId,
    ) {
        let (body, span, index) = (&entered.body, self.ir.span, self.index_type());
        let copies = Operand::Const(plan.copies as i64);
        let spare = self.scalar(
            BinaryOp::Add,
            index,
            entered.last,
            Operand::Const(1 - plan.copies as i64),
        );
        let spare = self.ir.copy(index, spare);
        self.ir
            .unless((Condition::GreaterOrEqual, index, spare.into(), ZERO), slow);
        let registers = self.preload(entered, plan);
        let (next, top) = (self.ir.copy(WORD, count.next.into()), self.ir.block());
        self.ir.enter(top);

        let trips = Vec::from_iter(
            (0..plan.copies as i64).map(|trip| self.places_in(entered, plan, &registers, trip)),
        );
        let outer = std::mem::take(&mut self.labels);
        for places in trips {
            let references = body
                .accesses
                .iter()
                .map(|it| std::ptr::from_ref(it.reference));
            self.places = references
                .zip(places)
                .filter_map(|(reference, place)| Some((reference, place?)))
                .collect();
            self.ir.span = span;
            let variable = self.place(&body.head.variable);
            self.write(variable, 0, next.into());
            self.ir.update(BinaryOp::Add, next, count.step);
            self.statements(&body.head.body);
            self.labels.clear();
        }
        (self.labels, self.ir.span) = (outer, span);
        self.places.clear();
        self.echoes.clear();
        self.advance(entered, copies);
        self.ir.update(BinaryOp::Subtract, spare, copies);
        self.ir
            .unless((Condition::Less, index, spare.into(), ZERO), top);

        for (&access, &(register, place)) in &registers {
            let is_changed = |(it, treatment): (usize, &Treatment)| {
                *treatment == Treatment::Held(access) && body.accesses[it].is_store
            };
            if plan.treatments.iter().enumerate().any(is_changed) {
                self.write(place, 0, register.into());
            }
        }
        let trips = self.scalar(BinaryOp::Subtract, index, entered.last, spare.into());
        let trips = self.scalar(
            BinaryOp::Add,
            index,
            trips,
            Operand::Const(1 - plan.copies as i64),
        );
        self.count_off(count, trips);
    }

    /// Loads the registers that hold a word or carry one, each by the access that names it.
    fn preload(&mut self, entered: &Entered<'p>, plan: &Plan) -> BTreeMap<usize, (Reg, Place)> {
        let mut registers = BTreeMap::new();
        for (access, &treatment) in plan.treatments.iter().enumerate() {
            if let Treatment::Held(key) | Treatment::Carried(key) = treatment
                && !registers.contains_key(&key)
                && let place @ Place::Memory(_) = self.place_in(entered, access, &0.into())
            {
                let value = self.read(place, 0);
                let register = self.ir.copy(WORD, value);
                registers.insert(key, (register, place));
                if treatment == Treatment::Carried(key) {
                    self.echoes
                        .insert(entered.body.accesses[key].reference, register);
                }
            }
        }
        registers
    }

    /// The place of each access in one of the unrolled trips, whose loads ahead are made here.
    fn places_in(
        &mut self,
        entered: &Entered<'p>,
        plan: &Plan,
        registers: &BTreeMap<usize, (Reg, Place)>,
        trip: i64,
    ) -> Vec<Option<Place>> {
        let places =
            plan.treatments
                .iter()
                .enumerate()
                .map(|(access, treatment)| match treatment {
                    Treatment::Plain => None,
                    Treatment::Held(key) | Treatment::Carried(key) => {
                        registers.get(key).map(|it| Place::Register(it.0))
                    }
                    Treatment::Stepped => {
                        Some(Place::Memory(self.stream_address(entered, access, trip).0))
                    }
                    Treatment::Ahead => {
                        self.ir.span = entered.body.accesses[access].reference.span;
                        let address = self.stream_address(entered, access, trip).0;
                        self.read(Place::Memory(address), 0)
                            .reg()
                            .map(Place::Register)
                    }
                });
        places.collect()
    }
}
