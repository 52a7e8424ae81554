//! Moves all that is fixed in an address out of its index and into its base and offset.

use super::{Expr, Numbering};
use crate::ir::BinaryOp::{Add, Multiply, ShiftLeft, Subtract};
use crate::ir::Operand::{self, Const};
use crate::ir::UnaryOp::Negate;
use crate::ir::{Address, Base, Op};

/// How deep into an index to look for constants.
const DEPTH: u32 = 4;

impl Numbering<'_> {
    /// The simplest form of an address whose index may have been replaced.
    pub(super) fn address(&mut self, address: Address) -> Address {
        let Some(index) = address.index else {
            return address;
        };
        let index = self.current(index.into());
        if let (Base::Absolute, Some(Expr::Address(pointer))) = (address.base, self.expr(index))
            && let Some(offset) = self.offset_plus(pointer.offset, address.offset.into())
        {
            return Address { offset, ..pointer };
        }

        let (mut rest, constant) = match index {
            Const(constant) if address.base != Base::Absolute => (Const(0), constant),
            _ if self.context.stage.folds_indices() => self.split_constant(index, DEPTH),
            _ => (index, 0),
        };
        let offset = self
            .offset_plus(address.offset, constant)
            .unwrap_or_else(|| {
                rest = index;
                address.offset
            });
        let index = match rest {
            Operand::Reg(reg) => Some(reg),
            Const(0) if address.base != Base::Absolute => None,
            // Only code that never runs has such an address.
            Const(_) => {
                let to = self.new_register(self.context.target.index_type(), None);
                self.emit(Op::Copy { to, from: rest });
                Some(to)
            }
        };
        Address {
            index,
            offset,
            ..address
        }
    }

    pub(super) fn address_of(&mut self, address: Address) -> Operand {
        let ty = self.context.target.index_type();
        match self.address(address) {
            Address {
                base: Base::Absolute,
                index: Some(pointer),
                offset,
            } => self.binary(Add, ty, pointer.into(), Const(ty.wrap(offset.into()))),
            address => self.compute(Expr::Address(address), ty),
        }
    }

    pub(super) fn pointer_plus(&mut self, pointer: Address, words: Operand) -> Option<Operand> {
        let ty = self.context.target.index_type();
        let address = match (words, pointer.index) {
            (Const(words), _) => Address {
                offset: self.offset_plus(pointer.offset, words)?,
                ..pointer
            },
            (Operand::Reg(words), None) => Address {
                index: Some(words),
                ..pointer
            },
            (Operand::Reg(_), Some(index)) => {
                let index = self.binary(Add, ty, index.into(), words).reg()?;
                Address {
                    index: Some(index),
                    ..pointer
                }
            }
        };
        Some(self.address_of(address))
    }

    /// The sum, if an instruction's address field can be expected to hold it.
    fn offset_plus(&self, offset: i32, words: i64) -> Option<i32> {
        let sum = self
            .context
            .target
            .index_type()
            .wrap(words.wrapping_add(offset.into()));
        (words == 0 || sum.abs() < 1 << 20).then_some(sum as i32)
    }

    /// An index as something variable plus a constant, where that adds no work.
    fn split_constant(&mut self, index: Operand, depth: u32) -> (Operand, i64) {
        let ty = self.context.target.index_type();
        let (Some(reg), Some(Expr::Binary(op, left, right)), 1..) =
            (index.reg(), self.expr(index), depth)
        else {
            return (index, 0);
        };
        match (op, right) {
            (Add, Const(constant)) => {
                let (rest, inner) = self.split_constant(left, depth - 1);
                (rest, ty.wrap(inner + constant))
            }
            _ if self.numbers[reg].is_data => (index, 0),
            (Multiply | ShiftLeft, Const(scale)) => match self.split_constant(left, depth - 1) {
                (_, 0) => (index, 0),
                (rest, inner) => {
                    let scaled = op.apply(ty, inner, scale).unwrap_or_default();
                    (self.binary(op, ty, rest, right), ty.wrap(scaled))
                }
            },
            (Subtract, _) if let Const(constant) = left => {
                (self.unary(Negate, ty, ty, right), constant)
            }
            (Add | Subtract, _) => {
                let (left, one) = self.split_constant(left, depth - 1);
                let (right, other) = self.split_constant(right, depth - 1);
                if (one, other) == (0, 0) {
                    return (index, 0);
                }
                let constant = op.apply(ty, one, other).unwrap_or_default();
                (self.binary(op, ty, left, right), ty.wrap(constant))
            }
            _ => (index, 0),
        }
    }
}
