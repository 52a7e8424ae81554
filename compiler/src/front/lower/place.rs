//! Variables and other places, and reading and writing them.

use super::Lowerer;
use super::value::{Value, VectorValue};
use crate::diagnostic::{Diagnostic, Result};
use crate::front::constant;
use crate::front::tree::{ExprId, Kind, LocalId};
use crate::front::type_syntax::check_storable;
use crate::front::types::{Integer, Shape, Struct, Type};
use crate::ir::{Address, Base, BinaryOp, Field, GlobalId, Op, Operand, Reg, Region, Slot, Ty};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// No place: for `()`, and for a result that is unused.
    Nowhere,
    /// An immutable value.
    Value(Value),
    Register(Reg),
    Vector {
        register: Reg,
        length: Reg,
    },
    Memory(Memory),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Memory {
    pub address: Address,
    pub region: Region,
}

impl Memory {
    pub fn behind(pointer: Reg) -> Self {
        Self {
            address: Address::held_in(pointer),
            region: Region::Unknown,
        }
    }

    pub fn constant(global: GlobalId) -> Self {
        Self {
            address: Address::of(Base::Global(global)),
            region: Region::Constant,
        }
    }

    pub fn plus(self, words: i32) -> Self {
        Self {
            address: self.address.plus(words),
            ..self
        }
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn place(&mut self, id: ExprId) -> Result<Place> {
        let expr = self.expr(id);
        self.at(id, |this| {
            Ok(match &expr.kind {
                _ if let Some(&constant) = this.promoted.get(&id) => Place::Memory(constant),
                Kind::Local(local) => *this.variables.get(local).ok_or(Diagnostic::CONSEQUENCE)?,
                Kind::Field(owner, position) => match &this.expr(*owner).ty {
                    ty @ Type::Struct(layout) if ty.shape() == Shape::Aggregate => {
                        let whole = this.memory(*owner)?;
                        Place::Memory(this.field(whole, layout, *position))
                    }
                    _ => this.place(*owner)?,
                },
                Kind::Index(table, index) => {
                    let (whole, index) = (this.memory(*table)?, this.scalar(*index)?);
                    this.check_index(*table, index);
                    Place::Memory(this.element(whole, index, expr.ty.words()))
                }
                Kind::Deref(reference) => Place::Memory(this.referent(*reference)?),
                _ if expr.ty.shape() != Shape::Aggregate => Place::Value(this.value(id)?),
                Kind::Constant(item, constant) => {
                    if !this.linkage.constants.contains_key(item) {
                        let declared = this.declarations.item(*item);
                        let (name, span) = (declared.path, declared.span);
                        let global =
                            this.linkage
                                .add_constant(name, span, &expr.ty, &constant.words)?;
                        this.linkage.constants.insert(*item, global);
                    }
                    Place::Memory(Memory::constant(this.linkage.constants[item]))
                }
                _ => Place::Memory(this.fresh_copy(id)?),
            })
        })
    }

    /// Where an expression is in memory. A value that is not there is put there.
    pub(super) fn memory(&mut self, id: ExprId) -> Result<Memory> {
        let place = self.place(id)?;
        if let Place::Memory(memory) = place {
            return Ok(memory);
        }
        let ty = &self.expr(id).ty;
        let (value, memory) = (self.read(place, ty)?, self.slot("temporary", ty)?);
        self.write(Place::Memory(memory), ty, value)?;
        Ok(memory)
    }

    /// Constant promotion. Rust lets a `&` to a constant expression outlive its function, so where
    /// one could, the value is kept with the program's constants.
    pub(super) fn promote(&mut self, borrowed: ExprId) -> Result<()> {
        let expr = self.expr(borrowed);
        match expr.kind {
            Kind::Field(whole, _) | Kind::Index(whole, _) => return self.promote(whole),
            Kind::Deref(inner) if let Kind::Borrow(place) = self.expr(inner).kind => {
                return self.promote(place);
            }
            Kind::Constant(..) if expr.ty.shape() == Shape::Aggregate => return Ok(()),
            _ => {}
        }
        if self.body.can_give_references()
            && let Ok(words) = constant::evaluate(self.body, borrowed)
        {
            let name = format!("{}::literal", self.ir.function.name);
            let global = self
                .linkage
                .add_constant(name, expr.span, &expr.ty, &words)?;
            self.promoted.insert(borrowed, Memory::constant(global));
        }
        Ok(())
    }

    pub(super) fn referent(&mut self, reference: ExprId) -> Result<Memory> {
        if let Kind::Borrow(place) = self.expr(reference).kind {
            return self.memory(place);
        }
        let pointer = self.scalar(reference)?;
        Ok(Memory::behind(
            self.ir.in_register(self.index_type(), pointer),
        ))
    }

    pub(super) fn field(&mut self, whole: Memory, layout: &Struct, position: usize) -> Memory {
        let region = match whole.region {
            Region::Constant => Region::Constant,
            _ => self.linkage.field_region(layout.nominal.item, position),
        };
        Memory {
            region,
            ..whole.plus(layout.fields[position].offset as i32)
        }
    }

    pub(super) fn element(&mut self, table: Memory, index: Operand, element_words: u32) -> Memory {
        let ty = self.index_type();
        let mut offset = match index {
            Operand::Const(index) => {
                return table.plus(ty.wrap(index * i64::from(element_words)) as i32);
            }
            _ if element_words == 1 => index,
            _ => self.ir.binary(
                BinaryOp::Multiply,
                ty,
                index,
                Operand::Const(element_words.into()),
            ),
        };
        if let Some(outer) = table.address.index {
            offset = self.ir.binary(BinaryOp::Add, ty, outer.into(), offset);
        }
        Memory {
            address: Address {
                index: offset.reg(),
                ..table.address
            },
            ..table
        }
    }

    pub(super) fn read(&mut self, place: Place, ty: &Type) -> Result<Value> {
        let ty = ty.register(self.target, self.ir.span)?;
        Ok(match place {
            Place::Nowhere => Value::Nothing,
            Place::Value(value) => value,
            // The copy keeps the value if the variable changes before it is used.
            Place::Register(variable) => Value::Scalar(self.ir.copy(ty, variable.into()).into()),
            Place::Vector { register, length } => Value::Vector(VectorValue {
                register,
                length: length.into(),
            }),
            Place::Memory(Memory { address, region }) => Value::Scalar(
                self.ir
                    .define(ty, |to| Op::Load {
                        to,
                        address,
                        region,
                    })
                    .into(),
            ),
        })
    }

    pub(super) fn write(&mut self, place: Place, ty: &Type, value: Value) -> Result<()> {
        match (place, value) {
            (Place::Register(to), Value::Scalar(from)) => self.ir.assign(to, from),
            (Place::Memory(Memory { address, region }), Value::Scalar(from)) => {
                let ty = ty.register(self.target, self.ir.span)?;
                self.ir.emit(Op::Store {
                    ty,
                    from,
                    address,
                    region,
                });
            }
            (Place::Vector { register, length }, Value::Vector(from)) => {
                self.move_vector(register, from);
                self.ir.assign(length, from.length);
            }
            // There is no value, because it is `()` or because control never gets here.
            _ => {}
        }
        Ok(())
    }

    /// Somewhere to put a value that several branches compute, or that changes.
    pub(super) fn temporary(&mut self, ty: &Type) -> Result<Place> {
        Ok(match ty.shape() {
            Shape::Nothing => Place::Nowhere,
            Shape::Scalar => {
                Place::Register(self.ir.register(ty.register(self.target, self.ir.span)?))
            }
            Shape::Vector => Place::Vector {
                register: self.ir.register(Ty::Vector),
                length: self.ir.register(self.index_type()),
            },
            Shape::Aggregate => Place::Memory(self.slot("temporary", ty)?),
        })
    }

    pub(super) fn slot(&mut self, name: &str, ty: &Type) -> Result<Memory> {
        self.declarations.check_size(ty, self.ir.span)?;
        if let Type::Table(element, _) = ty {
            check_storable(element, self.ir.span)?;
        }
        let mut fields = Vec::new();
        if let Type::Struct(layout) = ty {
            flatten(layout, "", 0, &mut fields);
        }
        let slot = Slot {
            name: name.to_owned(),
            words: ty.words().max(1),
            fields,
        };
        let address = Address::of(Base::Slot(self.ir.function.slots.push(slot)));
        Ok(Memory {
            address,
            region: self.linkage.new_region(),
        })
    }

    pub(super) fn declare(&mut self, local: LocalId, initial: Option<ExprId>) -> Result<()> {
        let variable = &self.body.locals[local];
        variable.ty.register(self.target, variable.span)?;
        match (initial, variable.ty.shape()) {
            (Some(initial), Shape::Aggregate) => {
                let home = self.home(local)?;
                self.evaluate_into(initial, home)
            }
            (Some(initial), _) => {
                let value = self.value(initial)?;
                self.bind(local, value)
            }
            // rustc proves that it is assigned before it is read, but our later stages cannot.
            (None, Shape::Scalar) => self.bind(local, Value::Scalar(Operand::Const(0))),
            (None, Shape::Vector) => Err(Diagnostic::new(
                variable.span,
                "a vector needs a first value",
            )),
            (None, _) => self.home(local).map(drop),
        }
    }

    /// Gives a variable that is not a struct or table its first value.
    pub(super) fn bind(&mut self, local: LocalId, value: Value) -> Result<()> {
        let variable = &self.body.locals[local];
        if variable.is_mutable && variable.ty == Type::Integer(Integer::U32) {
            Integer::U32.on(self.target, variable.span)?;
        }
        if variable.is_mutable || variable.is_borrowed || self.is_variable_vector(value) {
            let home = self.home(local)?;
            return self.write(home, &variable.ty, value);
        }
        self.variables.insert(local, Place::Value(value));
        Ok(())
    }

    /// Whether a value is a vector variable's own register, which may yet change.
    pub(super) fn is_variable_vector(&self, value: Value) -> bool {
        let Value::Vector(vector) = value else {
            return false;
        };
        let mut places = self.variables.values();
        places.any(
            |place| matches!(place, Place::Vector { register, .. } if *register == vector.register),
        )
    }

    fn home(&mut self, local: LocalId) -> Result<Place> {
        let variable = &self.body.locals[local];
        let home = match self.variables.get(&local) {
            Some(&callers_memory) => callers_memory,
            None if variable.is_borrowed || variable.ty.shape() == Shape::Aggregate => {
                Place::Memory(self.slot(&variable.name, &variable.ty)?)
            }
            None => self.temporary(&variable.ty)?,
        };
        self.variables.insert(local, home);
        Ok(home)
    }
}

fn flatten(layout: &Struct, prefix: &str, start: u32, fields: &mut Vec<Field>) {
    for field in layout.fields.iter().filter(|field| field.ty.words() > 0) {
        let (name, offset) = (format!("{prefix}{}", field.name), start + field.offset);
        match &field.ty {
            Type::Struct(inner) if field.ty.shape() == Shape::Aggregate => {
                flatten(inner, &format!("{name}."), offset, fields);
            }
            ty => fields.push(Field {
                name,
                offset,
                words: ty.words(),
            }),
        }
    }
}
