//! Scalar loops for the vector operations that a model lacks: gather, scatter, compress index and
//! population count.
//!
//! A loop leaves its lanes in a private buffer, from which they are loaded as a vector. It needs no
//! V register but those of the instruction that it stands for.

use sim_cray::Feature;

use crate::ir::BinaryOp::{Add, ShiftRight, Subtract, Xor};
use crate::ir::Condition::{Equal, Greater, GreaterOrEqual, NotEqual};
use crate::ir::Operand::{self, Const};
use crate::ir::{
    Address, Base, Builder, Global, Op, Program, Reg, Region, Storage, Stride, Ty, UnaryOp,
    VectorOp,
};
use crate::target::Description;

pub fn run(program: &mut Program) {
    let target = program.target;
    let mut buffer = None;
    for function in program.functions.values_mut() {
        if !(function.instructions()).any(|inst| is_lacking(&inst.op, target)) {
            continue;
        }
        let buffer = *buffer.get_or_insert_with(|| {
            program.globals.push(Global {
                name: "runtime::lanes".to_owned(),
                span: function.span,
                words: target.vector_length(),
                storage: Storage::Private,
                fields: Vec::new(),
            })
        });
        let (buffer, index) = (Address::of(Base::Global(buffer)), target.index_type());
        Builder::rewrite(function, |ir, _, whole| match whole {
            Op::Vector { op, length } if is_lacking(&whole, target) => {
                Scalariser { ir, buffer, index }.replace(op, length);
            }
            _ => ir.emit(whole),
        });
    }
}

fn is_lacking(op: &Op, target: Description) -> bool {
    let Op::Vector { op, .. } = op else {
        return false;
    };
    let needed = match op {
        VectorOp::Load { stride, .. } | VectorOp::Store { stride, .. } => {
            matches!(stride, Stride::Indexed(_)).then_some(Feature::Gather)
        }
        VectorOp::Test { indices, .. } => indices.map(|_| Feature::Compress),
        VectorOp::CountOnes { .. } => Some(Feature::VectorPopulation),
        _ => None,
    };
    needed.is_some_and(|feature| !target.has(feature))
}

struct Scalariser<'a> {
    ir: &'a mut Builder,
    buffer: Address,
    index: Ty,
}

impl Scalariser<'_> {
    fn replace(&mut self, op: VectorOp, length: Operand) {
        match op {
            VectorOp::Load {
                to,
                address,
                stride: Stride::Indexed(offsets),
                region,
            } => self.map_lanes(to, length, |this, lane| {
                let address = this.indexed(address, offsets, lane);
                let load = |to| Op::Load {
                    to,
                    address,
                    region,
                };
                this.ir.define(Ty::I64, load).into()
            }),
            VectorOp::Store {
                from,
                address,
                stride: Stride::Indexed(offsets),
                region,
            } => self.scatter(from, (address, region), offsets, length),
            VectorOp::CountOnes { to, from } => self.map_lanes(to, length, |this, lane| {
                let word = this.element(Ty::U64, from, lane).into();
                let count = this.ir.unary(UnaryOp::CountOnes, Ty::U64, this.index, word);
                this.ir.convert(this.index, Ty::I64, count)
            }),
            VectorOp::Test {
                test,
                from,
                mask,
                indices: Some(to),
            } => {
                let indices = None;
                let op = VectorOp::Test {
                    test,
                    from,
                    mask,
                    indices,
                };
                self.ir.emit(Op::Vector { op, length });
                self.compress(to, mask);
            }
            _ => unreachable!("every model has {op:?}"),
        }
    }

    /// Gives each lane of `to` its `value`. The loop works inwards from both ends, so that two lanes
    /// overlap in each trip, and an odd one is merely done twice.
    fn map_lanes(&mut self, to: Reg, length: Operand, value: impl Fn(&mut Self, Reg) -> Operand) {
        let [low, high] = [Const(0), length].map(|end| self.ir.copy(self.index, end));
        self.ir.update(Subtract, high, Const(1));
        let top = self.ir.block();
        self.ir.enter(top);
        for (lane, word) in [low, high].map(|lane| (lane, value(self, lane))) {
            self.put(lane, word);
        }
        self.ir.update(Add, low, Const(1));
        self.ir.update(Subtract, high, Const(1));
        (self.ir).unless((Greater, self.index, low.into(), high.into()), top);
        self.load_buffer(to, length);
    }

    /// The lanes go in order, since the last of those with equal offsets must stand.
    fn scatter(
        &mut self,
        from: Reg,
        (table, region): (Address, Region),
        offsets: Reg,
        length: Operand,
    ) {
        let lane = self.ir.copy(self.index, Const(0));
        let top = self.ir.block();
        self.ir.enter(top);
        let address = self.indexed(table, offsets, lane);
        let (ty, from) = (Ty::I64, self.element(Ty::I64, from, lane).into());
        self.ir.emit(Op::Store {
            ty,
            from,
            address,
            region,
        });
        self.ir.update(Add, lane, Const(1));
        (self.ir).unless((GreaterOrEqual, self.index, lane.into(), length), top);
    }

    /// Lists the lanes of a mask by counting leading zeros.
    fn compress(&mut self, to: Reg, mask: Reg) {
        let left = self.ir.copy(Ty::U64, mask.into());
        let count = self.ir.copy(self.index, Const(0));
        let [top, done] = [(); 2].map(|()| self.ir.block());
        (self.ir).unless((NotEqual, Ty::U64, left.into(), Const(0)), done);
        self.ir.enter(top);
        let lane = (self.ir).unary(UnaryOp::LeadingZeros, Ty::U64, self.index, left.into());
        let bit = self.ir.binary(ShiftRight, Ty::U64, Const(i64::MIN), lane);
        self.ir.update(Xor, left, bit);
        let word = self.ir.convert(self.index, Ty::I64, lane);
        self.put(count, word);
        self.ir.update(Add, count, Const(1));
        (self.ir).unless((Equal, Ty::U64, left.into(), Const(0)), top);
        self.ir.enter(done);
        // A count of zero loads a whole register, which the buffer can fill.
        self.load_buffer(to, count.into());
    }

    fn element(&mut self, ty: Ty, vector: Reg, lane: Reg) -> Reg {
        let lane = lane.into();
        self.ir.define(ty, |to| Op::Element { to, vector, lane })
    }

    /// The word that one lane of a gather or a scatter reaches.
    fn indexed(&mut self, table: Address, offsets: Reg, lane: Reg) -> Address {
        let offset = self.element(self.index, offsets, lane);
        if let Some(start) = table.index {
            self.ir.update(Add, offset, start.into());
        }
        let index = Some(offset);
        Address { index, ..table }
    }

    fn put(&mut self, lane: Reg, from: Operand) {
        let index = Some(lane);
        self.ir.emit(Op::Store {
            ty: Ty::I64,
            from,
            address: Address {
                index,
                ..self.buffer
            },
            region: Region::Unknown,
        });
    }

    fn load_buffer(&mut self, to: Reg, length: Operand) {
        let op = VectorOp::Load {
            to,
            address: self.buffer,
            stride: Stride::Linear(Const(1)),
            region: Region::Unknown,
        };
        self.ir.emit(Op::Vector { op, length });
    }
}
