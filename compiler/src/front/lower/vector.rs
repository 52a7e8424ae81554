//! Vector operators and methods.

use super::Lowerer;
use super::place::Memory;
use super::value::{Value, VectorValue};
use crate::diagnostic::{Diagnostic, Result};
use crate::front::intrinsic::VectorMethod;
use crate::front::tree::ExprId;
use crate::front::types::{Integer, Type};
use crate::ir::{BinaryOp, LaneOp, LaneTest, Op, Operand, Reg, Stride, Ty, UnaryOp, VectorOp};

/// The bits that `widen` keeps. They are the same on every model, and natively.
const WIDENED_BITS: i64 = 0xff_ffff;

impl Lowerer<'_, '_> {
    pub(super) fn move_vector(&mut self, to: Reg, from: VectorValue) {
        self.ir.emit(Op::Vector {
            op: VectorOp::Fill {
                to,
                from: from.register.into(),
            },
            length: from.length,
        });
    }

    pub(super) fn complement(&mut self, operand: ExprId) -> Result<Value> {
        let values = (self.value(operand)?, Value::Scalar(Operand::Const(-1)));
        Ok(self.vector_operator(BinaryOp::Xor, operand, values))
    }

    /// Lowers one of Rust's operators, with its checks, when at least one operand is a vector.
    pub(super) fn vector_operator(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        values: (Value, Value),
    ) -> Value {
        self.common_length(values);
        if self.is_narrow(left) {
            self.check_narrow_lanes(op, values);
        }
        Value::Vector(self.lanewise(op, values))
    }

    /// The length of an operator's result, checked to be that of each operand that is a vector.
    pub(super) fn common_length(&mut self, values: (Value, Value)) -> Operand {
        if let (Value::Vector(one), Value::Vector(other)) = values {
            self.check_same_length(one, other);
        }
        let length = Value::length_among(&[values.0, values.1]);
        self.check_not_empty(length);
        length
    }

    /// Emits the one vector instruction for an operator, with no checks.
    pub(super) fn lanewise(&mut self, op: BinaryOp, values: (Value, Value)) -> VectorValue {
        let (op, left, right) = match (op, values) {
            (BinaryOp::ShiftLeft, (Value::Vector(vector), Value::Scalar(count))) => {
                let from = vector.register;
                return self.vector(vector.length, |to| VectorOp::ShiftLeft { to, from, count });
            }
            (BinaryOp::ShiftRight, (Value::Vector(vector), Value::Scalar(count))) => {
                let from = vector.register;
                return self.vector(vector.length, |to| VectorOp::ShiftRight { to, from, count });
            }
            // The hardware takes a scalar only on the left.
            (BinaryOp::Subtract, (Value::Vector(vector), Value::Scalar(scalar))) => {
                let scalar = self.lane_scalar(scalar);
                let ty = scalar
                    .reg()
                    .map_or(Ty::I64, |reg| self.ir.function.registers[reg]);
                (
                    BinaryOp::Add,
                    self.ir.unary(UnaryOp::Negate, ty, ty, scalar),
                    vector,
                )
            }
            (
                _,
                (Value::Vector(vector), Value::Scalar(scalar))
                | (Value::Scalar(scalar), Value::Vector(vector)),
            ) => (op, self.lane_scalar(scalar), vector),
            (_, (left, right)) => (op, left.vector().register.into(), right.vector()),
        };
        let op = match op {
            BinaryOp::Add => LaneOp::Add,
            BinaryOp::Subtract => LaneOp::Subtract,
            BinaryOp::And => LaneOp::And,
            BinaryOp::Or => LaneOp::Or,
            _ => LaneOp::Xor,
        };
        self.vector(right.length, |to| VectorOp::Binary {
            op,
            to,
            left,
            right: right.register,
        })
    }

    pub(super) fn vector_method(
        &mut self,
        id: ExprId,
        method: VectorMethod,
        arguments: &[ExprId],
    ) -> Result<Value> {
        use VectorMethod as V;
        if matches!(
            method,
            V::Mask(_) | V::Indices(_) | V::CountOnes | V::Retype
        ) {
            self.require_wide(arguments[0])?;
        }
        let (last, rest) = (arguments[arguments.len() - 1], &arguments[1..]);
        let receiver = self.operand(arguments[0], last)?;
        self.check_receiver(method, receiver);
        Ok(Value::Vector(match method {
            V::Load | V::Store | V::Gather | V::Scatter => {
                return self.transfer(method, arguments, receiver);
            }
            V::Splat => {
                let scalar = self.scalar(last)?;
                let from = self.lane_scalar(scalar);
                self.vector(receiver.scalar(), |to| VectorOp::Fill { to, from })
            }
            V::Merge => {
                let (mask, other) = (self.scalar(rest[0])?, self.value(last)?.vector());
                self.check_same_length(receiver.vector(), other);
                let (chosen, otherwise) = (receiver.vector().register.into(), other.register);
                self.vector(other.length, |to| VectorOp::Merge {
                    to,
                    mask,
                    chosen,
                    otherwise,
                })
            }
            V::CountOnes => {
                let VectorValue {
                    register: from,
                    length,
                } = receiver.vector();
                self.vector(length, |to| VectorOp::CountOnes { to, from })
            }
            V::Indices(test) => {
                let register = self.ir.register(Ty::Vector);
                let mask = self.test(test, receiver.vector(), Some(register));
                VectorValue {
                    register,
                    length: self
                        .ir
                        .unary(UnaryOp::CountOnes, Ty::U64, self.index_type(), mask),
                }
            }
            V::Retype => {
                if self.is_narrow(id) {
                    self.check_narrowing(receiver.vector());
                }
                receiver.vector()
            }
            V::Widen => self.lanewise(
                BinaryOp::And,
                (receiver, Value::Scalar(Operand::Const(WIDENED_BITS))),
            ),
            V::Mask(test) => return Ok(Value::Scalar(self.test(test, receiver.vector(), None))),
            V::Lanes => {
                return Ok(Value::Scalar(
                    self.ir
                        .copy(self.index_type(), receiver.vector().length)
                        .into(),
                ));
            }
            V::Get => {
                let (vector, lane) = (receiver.vector().register, self.index(last)?);
                self.check_lane(receiver.vector(), lane);
                let element = self.ir.define(self.numeric(id).types[0], |to| Op::Element {
                    to,
                    vector,
                    lane,
                });
                return Ok(Value::Scalar(element.into()));
            }
        }))
    }

    /// Checks the length of the vector, or the `Lanes`, that a method is called on.
    fn check_receiver(&mut self, method: VectorMethod, receiver: Value) {
        use VectorMethod as V;
        match (method, receiver) {
            (V::Lanes, _) => {}
            (V::Mask(_) | V::Indices(_) | V::Merge, Value::Vector(vector)) => {
                self.check_not_empty(vector.length);
                self.check_fits_mask(vector.length);
            }
            (_, Value::Vector(vector)) => self.check_not_empty(vector.length),
            (_, lanes) => {
                self.check_not_empty(lanes.scalar());
                self.check_fits_register(lanes.scalar());
            }
        }
    }

    fn vector(&mut self, length: Operand, op: impl FnOnce(Reg) -> VectorOp) -> VectorValue {
        let register = self
            .ir
            .define(Ty::Vector, |to| Op::Vector { op: op(to), length });
        let length = self.snapshot(length);
        VectorValue { register, length }
    }

    /// The length for a result. It may be a variable's own, which can change while the result lives.
    pub(super) fn snapshot(&mut self, length: Operand) -> Operand {
        (length.reg()).map_or(length, |_| self.ir.copy(self.index_type(), length).into())
    }

    /// A load, a store, a gather or a scatter. The slice follows the receiver.
    fn transfer(
        &mut self,
        method: VectorMethod,
        arguments: &[ExprId],
        receiver: Value,
    ) -> Result<Value> {
        let (table, length) = self.slice(arguments[1])?;
        if method == VectorMethod::Scatter {
            let indices = self.value(arguments[2])?.vector();
            self.check_same_length(receiver.vector(), indices);
            self.check_indices(
                length,
                Operand::Const(0),
                indices,
                self.is_narrow(arguments[2]),
            );
            return Ok(self.store(receiver.vector(), table, Stride::Indexed(indices.register)));
        }
        let mut optional = |at: usize, default| {
            let argument = arguments.get(at);
            argument.map_or(Ok(Operand::Const(default)), |&id| self.index(id))
        };
        let (start, step) = (optional(2, 0)?, optional(3, 1)?);
        let lanes = match receiver {
            Value::Vector(vector) => vector.length,
            _ => receiver.scalar(),
        };
        let stride = if method == VectorMethod::Gather {
            self.check_indices(
                length,
                start,
                receiver.vector(),
                self.is_narrow(arguments[0]),
            );
            Stride::Indexed(receiver.vector().register)
        } else {
            self.check_stream(length, lanes, [start, step]);
            Stride::Linear(step)
        };
        let first @ Memory { address, region } = self.element(table, start, 1);
        if method == VectorMethod::Store {
            return Ok(self.store(receiver.vector(), first, stride));
        }
        Ok(Value::Vector(self.vector(lanes, |to| VectorOp::Load {
            to,
            address,
            stride,
            region,
        })))
    }

    fn store(
        &mut self,
        vector: VectorValue,
        Memory { address, region }: Memory,
        stride: Stride,
    ) -> Value {
        let op = VectorOp::Store {
            from: vector.register,
            address,
            stride,
            region,
        };
        self.ir.emit(Op::Vector {
            op,
            length: vector.length,
        });
        Value::Nothing
    }

    pub(super) fn test(
        &mut self,
        test: LaneTest,
        vector: VectorValue,
        indices: Option<Reg>,
    ) -> Operand {
        let op = |mask| VectorOp::Test {
            test,
            from: vector.register,
            mask,
            indices,
        };
        self.ir
            .define(Ty::U64, |mask| Op::Vector {
                op: op(mask),
                length: vector.length,
            })
            .into()
    }

    /// Widens a scalar for use in every lane, since only an S register can stand in for a vector.
    pub(super) fn lane_scalar(&mut self, scalar: Operand) -> Operand {
        match scalar.reg().map(|reg| self.ir.function.registers[reg]) {
            Some(ty @ Ty::A(_)) => self.ir.convert(ty, Ty::I64, scalar),
            _ => scalar,
        }
    }

    /// Whether an expression is an `i32`, or a vector of them.
    fn is_narrow(&self, id: ExprId) -> bool {
        let ty = &self.expr(id).ty;
        *ty.lane().unwrap_or(ty) == Type::Integer(Integer::I32)
    }

    fn require_wide(&self, vector: ExprId) -> Result<()> {
        if !self.is_narrow(vector) {
            return Ok(());
        }
        let message = format!(
            "only the low {} bits of an `i32` lane mean anything",
            self.index_type().bits()
        );
        Err(Diagnostic::new(self.ir.span, message)
            .help("call `widen()` first, or keep the table as `u64` or `i64`"))
    }
}
