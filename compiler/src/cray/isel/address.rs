//! Addresses, and scalar loads and stores.

use super::Selector;
use crate::cray::mir::{Access, Anchor, Expression, File, Opcode, Reg, Remat};
use crate::ir::{self, Address, Base, Operand, Region, Ty};

/// An address in the machine's own form: a displacement, and perhaps a register to add to it.
#[derive(Clone, Copy)]
pub struct Place {
    pub displacement: Expression,
    pub index: Option<Reg>,
}

impl Place {
    pub fn private(displacement: Expression) -> Self {
        Self {
            displacement,
            index: Some(Reg::PRIVATE),
        }
    }
}

pub fn access(address: Address, region: Region) -> Access {
    let within = match address.base {
        Base::Global(global) => Some(Anchor::Global(global)),
        Base::Absolute | Base::Slot(_) => None,
    };
    Access {
        within,
        region,
        is_in_bounds: false,
    }
}

impl Selector<'_, '_> {
    pub(super) fn load(&mut self, to: ir::Reg, address: Address, region: Region) {
        let value = match self.linkage.pinned.variable(address) {
            Some(pinned) => self.compute(pinned.file().served(), Opcode::Copy, &[pinned]),
            None => {
                let place = self.place(address);
                let access = Access {
                    is_in_bounds: address.is_within_global(&self.linkage.program.globals),
                    ..access(address, region)
                };
                self.load_from(self.registers[to].file(), place, access)
            }
        };
        self.assign(to, value);
    }

    pub(super) fn store(&mut self, ty: Ty, from: Operand, address: Address, region: Region) {
        if let Some(pinned) = self.linkage.pinned.variable(address) {
            let file = pinned.file().served();
            let mut value = self.operand(from, file);
            if value.file() != file {
                value = self.compute(file, Opcode::Copy, &[value]);
            }
            return self.emit(Opcode::Keep, &[pinned], &[value]);
        }
        // The top of an `i32`'s word means nothing, and S registers are the less sought after.
        let value = match (from, self.wide_form(from)) {
            (_, Some(form)) => form.reg,
            (Operand::Const(-1..=1), _) => self.operand(from, File::S),
            _ => self.operand(from, File::holding(ty)),
        };
        let place = self.place(address);
        self.store_to(value, place, access(address, region));
    }

    pub(super) fn load_from(&mut self, file: File, place: Place, access: Access) -> Reg {
        self.compute(
            file,
            Opcode::Load(place.displacement, access),
            place.index.as_slice(),
        )
    }

    pub(super) fn store_to(&mut self, value: Reg, place: Place, access: Access) {
        let operands: Vec<_> = [value].into_iter().chain(place.index).collect();
        self.emit(Opcode::Store(place.displacement, access), &[], &operands);
    }

    pub(super) fn address_value(&mut self, address: Address) -> Reg {
        let place = self.place(address);
        self.place_value(place)
    }

    pub(super) fn place_value(&mut self, place: Place) -> Reg {
        match (place.index, place.displacement.anchor) {
            (Some(index), None) => self.add_constant(index, place.displacement.offset),
            (index, _) => {
                let displacement = self.remat(File::A, Remat::Immediate(place.displacement));
                self.sum(index, displacement)
            }
        }
    }

    pub(super) fn on_stack(&mut self, offset: i64) -> Place {
        let stack = self.a(Opcode::Copy, &[Reg::STACK]);
        self.within_reach(Place {
            displacement: Expression::number(offset),
            index: Some(stack),
        })
    }

    fn place(&mut self, address: Address) -> Place {
        let offset = self.index_type().wrap(address.offset.into());
        let base = match address.base {
            Base::Absolute => Place {
                displacement: Expression::number(offset),
                index: None,
            },
            Base::Global(global) => {
                let is_private = self.linkage.program.is_per_cpu(global);
                Place {
                    displacement: Expression::at(Anchor::Global(global), offset),
                    index: is_private.then_some(Reg::PRIVATE),
                }
            }
            Base::Slot(slot) => self.on_stack(offset + i64::from(self.slots[slot])),
        };
        let index = match address.index {
            Some(index) => Some(self.sum(base.index, self.registers[index])),
            None => base.index,
        };
        self.within_reach(Place { index, ..base })
    }

    /// Moves into the index whatever a displacement could not hold.
    fn within_reach(
        &mut self,
        Place {
            displacement,
            index,
        }: Place,
    ) -> Place {
        if self.linkage.memory.is_near(displacement) {
            return Place {
                displacement,
                index,
            };
        }
        let mut sum = self.a_constant(displacement.offset);
        if let Some(anchor) = displacement.anchor {
            let start = self.remat(File::A, Remat::Immediate(Expression::at(anchor, 0)));
            sum = self.add_constant(start, displacement.offset);
        }
        Place {
            displacement: Expression::number(0),
            index: Some(self.sum(index, sum)),
        }
    }

    fn sum(&mut self, first: Option<Reg>, second: Reg) -> Reg {
        first.map_or(second, |first| self.a(Opcode::Add, &[first, second]))
    }
}
