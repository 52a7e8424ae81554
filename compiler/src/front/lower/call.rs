//! Calls of functions, and of the built-ins that reach outside the processor.

use super::Lowerer;
use super::place::Memory;
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::modules::ItemId;
use crate::front::tree::{DeviceMethod, ExprId, Operation};
use crate::front::types::{Shape, Type};
use crate::ir::{Address, Base, Intrinsic, Op, Operand, Region, Terminator, Ty};

/// Code 0 is no device, and 63 is the processor itself.
const DEVICE_CODES: std::ops::Range<i64> = 1..63;

impl Lowerer<'_, '_> {
    /// Lowers a call. Structs and tables go by address: an argument as the address of a copy, and a
    /// result as that of `result_memory`, ahead of the arguments.
    pub(super) fn call(
        &mut self,
        id: ExprId,
        callee: ItemId,
        written: &[ExprId],
        result_memory: Option<Memory>,
    ) -> Result<Value> {
        if callee == self.linkage.main {
            let rewrite = "move its body to another function, and call that";
            return Err(Diagnostic::outside_subset(
                self.ir.span,
                "calls of `main`",
                rewrite,
            ));
        }
        let pointer = self.index_type();
        let mut arguments =
            Vec::from_iter(result_memory.map(|to| self.ir.address_of(pointer, to.address)));
        for &argument in written {
            if self.expr(argument).ty.shape() == Shape::Aggregate {
                let copy = self.fresh_copy(argument)?;
                arguments.push(self.ir.address_of(pointer, copy.address));
            } else {
                arguments.extend(
                    self.operand(argument, written[written.len() - 1])?
                        .operands(),
                );
            }
        }
        let ty = &self.expr(id).ty;
        let results: Vec<_> = self
            .register_types(ty)?
            .into_iter()
            .map(|ty| self.ir.register(ty))
            .collect();
        let value = Value::held_in(&results);
        self.ir.emit(Op::Call {
            callee: self.linkage.function(callee),
            arguments,
            results,
        });
        if *ty == Type::Never {
            self.ir.leave(Terminator::Unreachable);
        }
        Ok(value)
    }

    pub(super) fn print(&mut self, text: &str) {
        let text = Address::of(Base::Global(self.linkage.text(text, self.ir.span)));
        let arguments = vec![self.ir.address_of(self.index_type(), text)];
        let callee = self.linkage.function(self.linkage.print_text);
        self.ir.emit(Op::Call {
            callee,
            arguments,
            results: Vec::new(),
        });
    }

    pub(super) fn builtin(
        &mut self,
        id: ExprId,
        operation: Operation,
        arguments: &[ExprId],
    ) -> Result<Value> {
        let region = Region::Shared;
        match operation {
            Operation::Identity => {
                let (from, value) = (self.ty(arguments[0])?, self.scalar(arguments[0])?);
                Ok(Value::Scalar(self.ir.convert(from, self.ty(id)?, value)))
            }
            Operation::NewLanes => {
                let length = self.scalar(arguments[0])?;
                self.check_length(length);
                Ok(Value::Scalar(length))
            }
            Operation::Integer(method) => self.integer_method(method, arguments).map(Value::Scalar),
            Operation::Vector(method) => self.vector_method(id, method, arguments),
            Operation::Intrinsic(intrinsic @ (Intrinsic::Acquire(_) | Intrinsic::Release(_))) => {
                self.discard(arguments[0])?;
                self.intrinsic(id, intrinsic, None)
            }
            Operation::Intrinsic(intrinsic) => self.intrinsic(id, intrinsic, arguments.first()),
            Operation::Device(method) => {
                let intrinsic = device_intrinsic(method, self.device_code(arguments[0])?);
                self.intrinsic(id, intrinsic, arguments.get(1))
            }
            Operation::SharedGet => {
                let address = self.memory(arguments[0])?.address;
                Ok(Value::Scalar(
                    self.ir
                        .define(Ty::U64, |to| Op::Load {
                            to,
                            address,
                            region,
                        })
                        .into(),
                ))
            }
            Operation::SharedSet => {
                let (address, from) = (
                    self.memory(arguments[0])?.address,
                    self.scalar(arguments[1])?,
                );
                self.ir.emit(Op::Store {
                    ty: Ty::U64,
                    from,
                    address,
                    region,
                });
                Ok(Value::Nothing)
            }
        }
    }

    fn intrinsic(
        &mut self,
        id: ExprId,
        intrinsic: Intrinsic,
        argument: Option<&ExprId>,
    ) -> Result<Value> {
        let argument = argument
            .map(|&argument| self.scalar(argument))
            .transpose()?;
        let result = self
            .register_types(&self.expr(id).ty)?
            .first()
            .map(|&ty| self.ir.register(ty));
        self.ir.emit(Op::Intrinsic {
            intrinsic,
            argument,
            result,
        });
        Ok(Value::held_in(result.as_slice()))
    }

    fn device_code(&mut self, device: ExprId) -> Result<u8> {
        match self.scalar(device)? {
            Operand::Const(code) if DEVICE_CODES.contains(&code) => Ok(code as u8),
            _ => Err(Diagnostic::new(
                self.expr(device).span,
                "a device must be a constant from 1 to 0o76",
            )
            .help("instructions encode the device, so name it with a `const`")),
        }
    }
}

fn device_intrinsic(method: DeviceMethod, code: u8) -> Intrinsic {
    match method {
        DeviceMethod::Read(buffer) => Intrinsic::DeviceRead(code, buffer),
        DeviceMethod::Write(buffer) => Intrinsic::DeviceWrite(code, buffer),
        DeviceMethod::Pulse(pulse) => Intrinsic::DevicePulse(code, pulse),
        DeviceMethod::IsBusy => Intrinsic::DeviceBusy(code),
        DeviceMethod::IsDone => Intrinsic::DeviceDone(code),
        DeviceMethod::Wait => Intrinsic::DeviceWait(code),
    }
}
