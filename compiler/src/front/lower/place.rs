//! Variables and other places, and reading and writing them.

use super::Lowerer;
use super::value::{Value, VectorValue};
use crate::analysis::Range;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::constant::Folder;
use crate::front::layout::{Form, Layout, Shape, Words};
use crate::front::tree::{ExprId, Kind, LocalId};
use crate::front::types::Type;
use crate::ir::{Address, Base, BinaryOp, Field, GlobalId, Op, Operand, Reg, Region, Slot, Ty};

/// A larger value keeps to memory, where its fixed address can be known from the start.
const MOST_PROMOTED_WORDS: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// No place: for `()`, and for a result that is unused.
    Nowhere,
    /// An immutable value.
    Value(Value),
    /// An immutable integer of a wide type, which is known to be in this range and is kept in the
    /// index type.
    Small(Operand, Range),
    Registers(Words<Reg>),
    Vector {
        register: Reg,
        length: Reg,
    },
    Memory(Memory),
    /// A slice or a `str`, with its length.
    Slice(Memory, Operand),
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

    /// A constant that the program writes as it starts.
    pub fn relocated(global: GlobalId) -> Self {
        Self {
            region: Region::Unknown,
            ..Self::constant(global)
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
        let (expr, layout) = (self.expr(id), self.layout(id));
        self.at(id, |this| {
            Ok(match &expr.kind {
                _ if let Some(&constant) = this.promoted.get(&id) => Place::Memory(constant),
                Kind::Local(local) => this.variable(*local)?,
                Kind::Field(owner, variant, position) => {
                    let whole = this.place(*owner)?;
                    this.part(whole, this.layout(*owner), *variant, *position)
                }
                Kind::Index(owner, index) => {
                    let (whole, length) = this.sequence(*owner)?;
                    let index = this.checked_index(*index, length)?;
                    Place::Memory(this.element(whole, index, layout.words))
                }
                Kind::Deref(reference) => this.referent(*reference)?,
                _ if layout.shape != Shape::Aggregate => Place::Value(this.value(id)?),
                Kind::Value(value, Some(source)) => {
                    Place::Memory(this.named_constant(source, value, layout)?)
                }
                _ => Place::Memory(this.fresh_copy(id)?),
            })
        })
    }

    pub(super) fn variable(&self, local: LocalId) -> Result<Place> {
        self.variables
            .get(&local)
            .copied()
            .ok_or(Diagnostic::CONSEQUENCE)
    }

    /// Where an expression is in memory. A value that is not there is put there.
    pub(super) fn memory(&mut self, id: ExprId) -> Result<Memory> {
        let place = self.place(id)?;
        self.in_memory(place, self.layout(id))
    }

    pub(super) fn in_memory(&mut self, place: Place, layout: &Layout) -> Result<Memory> {
        if let Place::Memory(memory) | Place::Slice(memory, _) = place {
            return Ok(memory);
        }
        let (value, memory) = (self.read(place, layout), self.slot("temporary", layout)?);
        self.write(Place::Memory(memory), layout, value);
        Ok(memory)
    }

    /// The start and the length of an array, a `Table` or a slice.
    pub(super) fn sequence(&mut self, id: ExprId) -> Result<(Memory, Operand)> {
        let place = self.place(id)?;
        self.extent(place, self.layout(id))
    }

    pub(super) fn extent(&mut self, place: Place, layout: &Layout) -> Result<(Memory, Operand)> {
        match (place, layout.array()) {
            (Place::Slice(memory, length), _) => Ok((memory, length)),
            (_, Some((_, length))) => Ok((
                self.in_memory(place, layout)?,
                Operand::Const(length.into()),
            )),
            _ => unreachable!("checked to be an array or a slice"),
        }
    }

    /// A reference to a place.
    pub(super) fn address(&mut self, place: Place, layout: &Layout) -> Result<Value> {
        let address = self.in_memory(place, layout)?.address;
        let address = self.ir.address_of(self.index_type(), address);
        Ok(match place {
            Place::Slice(_, length) => Value::of([address, length].into_iter().collect()),
            _ => Value::Scalar(address),
        })
    }

    /// Constant promotion. Rust lets a `&` to a constant expression outlive its function, so where
    /// one could, the value is kept with the program's constants. So is any array, to save a copy.
    pub(super) fn promote(&mut self, borrowed: ExprId) -> Result<()> {
        let expr = self.expr(borrowed);
        match expr.kind {
            Kind::Field(whole, ..) | Kind::Index(whole, _) => return self.promote(whole),
            Kind::Deref(inner) if let Kind::Borrow(place) = self.expr(inner).kind => {
                return self.promote(place);
            }
            Kind::Deref(_) => return Ok(()),
            Kind::Value(..) if self.shape(borrowed) == Shape::Aggregate => return Ok(()),
            _ => {}
        }
        if (self.may_give_references || matches!(expr.ty, Type::Array(..)))
            && let Ok(value) = Folder::with_references(self.body).value(borrowed)
        {
            let memory = self.literal(&value, self.layout(borrowed), expr.span)?;
            self.promoted.insert(borrowed, memory);
        }
        Ok(())
    }

    /// The place that a reference leads to.
    pub(super) fn referent(&mut self, reference: ExprId) -> Result<Place> {
        match self.expr(reference).kind {
            Kind::Borrow(place) => {
                if matches!(
                    self.expr(reference).ty,
                    Type::Reference {
                        is_mutable: false,
                        ..
                    }
                ) && matches!(self.expr(place).ty, Type::Array(..))
                    && !self.promoted.contains_key(&place)
                {
                    self.promote(place)?;
                }
                match self.place(place)? {
                    slice @ Place::Slice(..) => Ok(slice),
                    other => self.in_memory(other, self.layout(place)).map(Place::Memory),
                }
            }
            Kind::Unsize(array) => {
                let Some(Type::Array(_, length)) = self.expr(array).ty.referent() else {
                    unreachable!("checked to be an array")
                };
                let (Place::Memory(memory), Type::Number(length)) =
                    (self.referent(array)?, &**length)
                else {
                    unreachable!("an array is in memory")
                };
                Ok(Place::Slice(
                    memory,
                    Operand::Const(self.index_type().wrap(*length as i64)),
                ))
            }
            _ => {
                let pointer = self.value(reference)?;
                Ok(self.behind(pointer))
            }
        }
    }

    pub(super) fn behind(&mut self, pointer: Value) -> Place {
        let words = pointer.words();
        let memory = Memory::behind(self.ir.in_register(self.index_type(), words[0]));
        words.get(1).map_or(Place::Memory(memory), |&length| {
            Place::Slice(memory, length)
        })
    }

    /// A field of whatever is at a place.
    pub(super) fn part(
        &mut self,
        whole: Place,
        layout: &Layout,
        variant: usize,
        position: usize,
    ) -> Place {
        match (&layout.form, whole) {
            (Form::Wrapper(..), _) => whole,
            (_, Place::Memory(whole)) => {
                Place::Memory(self.field(whole, layout, variant, position))
            }
            // An enum that is only a tag has only fields of no size.
            _ => Place::Nowhere,
        }
    }

    pub(super) fn field(
        &mut self,
        whole: Memory,
        layout: &Layout,
        variant: usize,
        position: usize,
    ) -> Memory {
        match &layout.form {
            Form::Record(record) => {
                self.cell(whole, layout, record.variants[variant].1[position].cell)
            }
            _ => whole,
        }
    }

    pub(super) fn cell(&mut self, whole: Memory, layout: &Layout, cell: usize) -> Memory {
        let Form::Record(record) = &layout.form else {
            unreachable!("only a record has cells")
        };
        let region = match (whole.region, layout.shape) {
            (Region::Constant, _) | (_, Shape::Scalar(_)) => whole.region,
            _ => self.linkage.cell_region(record.id, cell),
        };
        Memory {
            region,
            ..whole.plus(record.cells[cell].offset as i32)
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

    pub(super) fn load(&mut self, Memory { address, region }: Memory, ty: Ty) -> Reg {
        self.ir.define(ty, |to| Op::Load {
            to,
            address,
            region,
        })
    }

    pub(super) fn read(&mut self, place: Place, layout: &Layout) -> Value {
        match (place, layout.shape) {
            (Place::Value(value), _) => value,
            (Place::Small(operand, range), _) => {
                Value::of(self.convert(self.small_number(operand, range), self.numeric_of(layout)))
            }
            // The copy keeps the value if the variable changes before it is used.
            (Place::Registers(variable), Shape::Scalar(types)) => {
                let copies = self.copies(types, variable.iter().map(|&it| it.into()).collect());
                Value::held_in(&copies, layout.shape)
            }
            (Place::Vector { register, length }, _) => Value::Vector(VectorValue {
                register,
                length: length.into(),
            }),
            (Place::Memory(memory), Shape::Scalar(types)) => {
                let words = (0..)
                    .zip(types.iter())
                    .map(|(at, &ty)| self.load(memory.plus(at), ty).into());
                Value::of(words.collect())
            }
            _ => Value::Nothing,
        }
    }

    /// New registers that start with these words.
    pub(super) fn copies(&mut self, types: Words<Ty>, words: Words<Operand>) -> Words<Reg> {
        types
            .iter()
            .zip(words.iter())
            .map(|(&ty, &word)| self.ir.copy(ty, word))
            .collect()
    }

    pub(super) fn assign_words(&mut self, to: Words<Reg>, from: Words<Operand>) {
        to.iter()
            .zip(from.iter())
            .for_each(|(&to, &from)| self.ir.assign(to, from));
    }

    pub(super) fn write(&mut self, place: Place, layout: &Layout, value: Value) {
        match (place, value, layout.shape) {
            // There is no value, because it is `()` or because control never gets here.
            (_, Value::Nothing, _) => {}
            (Place::Registers(to), ..) => self.assign_words(to, value.words()),
            (Place::Memory(Memory { address, region }), _, Shape::Scalar(types)) => {
                for ((at, &ty), &from) in (0..).zip(types.iter()).zip(value.words().iter()) {
                    let address = address.plus(at);
                    self.ir.emit(Op::Store {
                        ty,
                        from,
                        address,
                        region,
                    });
                }
            }
            (Place::Vector { register, length }, Value::Vector(from), _) => {
                self.move_vector(register, from);
                self.ir.assign(length, from.length);
            }
            _ => {}
        }
    }

    /// Somewhere to put a value that several branches compute, or that changes.
    pub(super) fn temporary(&mut self, layout: &Layout) -> Result<Place> {
        Ok(match layout.shape {
            Shape::Nothing => Place::Nowhere,
            Shape::Scalar(types) => {
                Place::Registers(types.iter().map(|&ty| self.ir.register(ty)).collect())
            }
            Shape::Vector => Place::Vector {
                register: self.ir.register(Ty::Vector),
                length: self.ir.register(self.index_type()),
            },
            Shape::Aggregate => Place::Memory(self.slot("temporary", layout)?),
        })
    }

    pub(super) fn slot(&mut self, name: &str, layout: &Layout) -> Result<Memory> {
        self.linkage.layouts.check_size(layout, self.ir.span)?;
        layout.check_storable(self.ir.span)?;
        let mut fields = Vec::new();
        match (&layout.form, layout.shape) {
            (Form::Wrapper(name, _), Shape::Scalar(_)) => fields.push(Field {
                name: name.clone(),
                offset: 0,
                words: layout.words,
            }),
            _ => flatten(layout, "", 0, &mut fields),
        }
        let slot = Slot {
            name: if name.is_empty() { "temporary" } else { name }.to_owned(),
            words: layout.words.max(1),
            fields,
            is_value: layout.is_value && layout.words <= MOST_PROMOTED_WORDS,
        };
        Ok(Memory {
            address: Address::of(Base::Slot(self.ir.function.slots.push(slot))),
            region: self.linkage.new_region(),
        })
    }

    pub(super) fn declare(&mut self, local: LocalId, initial: Option<ExprId>) -> Result<()> {
        match (initial, self.prepared.locals[local].shape) {
            (Some(initial), Shape::Aggregate) => {
                let home = self.home(local)?;
                self.evaluate_into(initial, home)
            }
            (Some(initial), _)
                if !self.needs_home(local)
                    && let Some(range) = self.small_range(initial) =>
            {
                let operand = self.small(initial)?;
                self.variables.insert(local, Place::Small(operand, range));
                Ok(())
            }
            (Some(initial), _) => {
                let value = self.value(initial)?;
                self.bind(local, value)
            }
            // rustc proves that it is assigned before it is read, but our later stages cannot.
            (None, shape @ Shape::Scalar(_)) => self.bind(local, Value::zero(shape)),
            (None, Shape::Vector) => Err(Diagnostic::new(
                self.body.locals[local].span,
                "a vector needs a first value",
            )),
            (None, _) => self.home(local).map(drop),
        }
    }

    pub(super) fn needs_home(&self, local: LocalId) -> bool {
        self.body.locals[local].is_mutable
            || self.prepared.borrowed.contains(&local)
            || self.is_in_frame(local)
    }

    /// Gives a variable that is not an aggregate its first value.
    pub(super) fn bind(&mut self, local: LocalId, value: Value) -> Result<()> {
        let has_home = matches!(self.variables.get(&local), Some(Place::Registers(_)));
        if has_home || self.needs_home(local) || self.is_variable_vector(value) {
            let home = self.home(local)?;
            self.write(home, &self.prepared.locals[local], value);
        } else {
            self.variables.insert(local, Place::Value(value));
        }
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

    pub(super) fn home(&mut self, local: LocalId) -> Result<Place> {
        let layout = &*self.prepared.locals[local];
        let home = match self.variables.get(&local) {
            Some(&home @ (Place::Memory(_) | Place::Registers(_))) => home,
            _ if self.prepared.borrowed.contains(&local)
                || layout.shape == Shape::Aggregate
                || self.is_in_frame(local) =>
            {
                Place::Memory(self.variable_slot(local)?)
            }
            _ => self.temporary(layout)?,
        };
        self.variables.insert(local, home);
        Ok(home)
    }
}

/// Lists the scalars and arrays of a record.
pub(super) fn flatten(layout: &Layout, prefix: &str, start: u32, fields: &mut Vec<Field>) {
    let (Form::Record(record), Shape::Aggregate) = (&layout.form, layout.shape) else {
        return;
    };
    for cell in record.cells.iter().filter(|cell| cell.layout.words > 0) {
        let (name, offset) = (format!("{prefix}{}", cell.name), start + cell.offset);
        let count = fields.len();
        flatten(&cell.layout, &format!("{name}."), offset, fields);
        if fields.len() == count {
            let words = cell.layout.words;
            fields.push(Field {
                name,
                offset,
                words,
            });
        }
    }
}
