//! Calls of functions, and the built-in operations that are not on numbers.
//!
//! A scalar goes in registers, and so does a small tuple or enum. Any other aggregate goes as the
//! address of a copy. A result of more than one word is left at an address that is passed first.

use super::Lowerer;
use super::place::{Memory, Place};
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::intrinsic::{DeviceMethod, Operation};
use crate::front::layout::{Fit, Form, Layout, Numeric, Shape, Words};
use crate::front::modules::Syntax;
use crate::front::tree::{Callee, ExprId, Instance, Kind};
use crate::front::types::Type;
use crate::ir::{Address, Base, FunctionId, Intrinsic, Op, Operand, Region, Terminator, Ty};

/// Code 0 is no device, and 63 is the processor itself.
const DEVICE_CODES: std::ops::Range<i64> = 1..63;

impl Lowerer<'_, '_> {
    /// Lowers a call. An aggregate result is left in `destination`.
    pub(super) fn call(&mut self, id: ExprId, destination: Option<Memory>) -> Result<Value> {
        let (layout, index) = (self.layout(id), self.index_type());
        let (pointer, written) = match &self.expr(id).kind {
            Kind::Call(callee, written) => self.check_callee(callee).map(|()| (None, written))?,
            Kind::CallValue(pointer, written) => (Some(self.scalar(*pointer)?), written),
            _ => unreachable!("it is a call"),
        };
        // A small result is received apart, so that the address of its variable does not escape.
        let memory = match destination {
            Some(memory) if !layout.is_spread() => Some(memory),
            _ => (layout
                .is_returned_in_memory()
                .then(|| self.slot("result", layout)))
            .transpose()?,
        };
        let mut arguments =
            Vec::from_iter(memory.map(|to| (index, self.ir.address_of(index, to.address))));
        for &argument in written {
            self.pass(argument, written[written.len() - 1], &mut arguments)?;
        }
        arguments.extend(pointer.map(|pointer| (index, pointer)));
        let (types, arguments): (Vec<_>, Vec<_>) = arguments.into_iter().unzip();
        let callee = match &self.expr(id).kind {
            Kind::Call(callee, _) => self.linkage.function(callee.clone(), self.ir.span),
            Kind::CallValue(pointer, _) => {
                let results = if memory.is_some() {
                    Vec::new()
                } else {
                    layout.registers(index)
                };
                self.linkage
                    .dispatcher(&self.expr(*pointer).ty, &types, results, self.ir.span)
            }
            _ => unreachable!("it is a call"),
        };
        self.note_position();
        let value = self.emit_call(callee, arguments, layout, memory);
        if let (Some(from), Some(to)) = (memory, destination) {
            self.copy(from, to, layout);
        }
        Ok(value)
    }

    fn check_callee(&mut self, callee: &Callee) -> Result<()> {
        let Callee::Function(function) = callee else {
            self.uses_library = true;
            return Ok(());
        };
        let item = self.declarations.item(function.item);
        self.uses_library |= item.scope.is_library && !item.name.is("print_number");
        match (self.linkage.main, &item.syntax) {
            (Some(main), _) if main == function.item => {
                let rewrite = "move its body to another function, and call that";
                Err(Diagnostic::outside_subset(
                    self.ir.span,
                    "calls of `main`",
                    rewrite,
                ))
            }
            (None, Syntax::Function(header, _))
                if header.constness.is_none() && !item.scope.is_library =>
            {
                let message = format!("a constant cannot call `{}`", item.name.text);
                Err(Diagnostic::new(self.ir.span, message).help("make it a `const fn`"))
            }
            _ => Ok(()),
        }
    }

    fn pass(
        &mut self,
        argument: ExprId,
        last: ExprId,
        arguments: &mut Vec<(Ty, Operand)>,
    ) -> Result<()> {
        let (layout, index) = (self.layout(argument), self.index_type());
        if layout.is_spread() {
            let whole = self.memory(argument)?;
            for (memory, scalar) in self.scalars(whole, layout) {
                let value = self.read(Place::Memory(memory), scalar);
                arguments.extend(scalar.registers(index).into_iter().zip(value.operands()));
            }
        } else if layout.shape == Shape::Aggregate {
            let copy = self.fresh_copy(argument)?;
            arguments.push((index, self.ir.address_of(index, copy.address)));
        } else {
            let value = self.operand(argument, last)?;
            arguments.extend(layout.registers(index).into_iter().zip(value.operands()));
        }
        Ok(())
    }

    fn emit_call(
        &mut self,
        callee: FunctionId,
        arguments: Vec<Operand>,
        result: &Layout,
        memory: Option<Memory>,
    ) -> Value {
        let types = result
            .registers(self.index_type())
            .into_iter()
            .filter(|_| memory.is_none());
        let results: Vec<_> = types.map(|ty| self.ir.register(ty)).collect();
        let value = Value::held_in(&results, result.shape);
        self.ir.emit(Op::Call {
            callee,
            arguments,
            results,
        });
        if result.ty == Type::Never {
            self.ir.leave(Terminator::Unreachable);
        }
        memory.map_or(value, |memory| self.read(Place::Memory(memory), result))
    }

    fn library_function(&mut self, path: &str, types: &[Type]) -> FunctionId {
        let item = self.declarations.modules.library_item(path);
        let arguments = types.into();
        self.linkage
            .function(Callee::Function(Instance { item, arguments }), self.ir.span)
    }

    /// Calls a function of the library's `multiword`, which is generic over the integer type.
    pub(super) fn call_multiword(
        &mut self,
        name: &str,
        numeric: Numeric,
        operands: [Words<Operand>; 2],
    ) -> Result<Words<Operand>> {
        let ty = Type::Integer(numeric.integer);
        let layout = self
            .linkage
            .layouts
            .of(self.declarations, &ty, self.ir.span)?;
        let result = self.slot("result", &layout)?;
        let address = self.ir.address_of(self.index_type(), result.address);
        let arguments = [&[address][..], &operands[0], &operands[1]].concat();
        let callee = self.library_function(&format!("multiword::{name}"), &[ty]);
        Ok(self
            .emit_call(callee, arguments, &layout, Some(result))
            .words())
    }

    pub(super) fn print(&mut self, text: &str) -> Result<()> {
        self.check_runs("print")?;
        let text = Address::of(Base::Global(self.linkage.text(text, self.ir.span)));
        let arguments = vec![self.ir.address_of(self.index_type(), text)];
        let callee = self.library_function("runtime::print_text", &[]);
        self.ir.emit(Op::Call {
            callee,
            arguments,
            results: Vec::new(),
        });
        Ok(())
    }

    /// Refuses an effect on the world in the code of a constant.
    fn check_runs(&self, what: &str) -> Result<()> {
        let refusal = || Diagnostic::new(self.ir.span, format!("a constant cannot {what}"));
        self.linkage.main.map(drop).ok_or_else(refusal)
    }

    pub(super) fn builtin(
        &mut self,
        id: ExprId,
        operation: Operation,
        arguments: &[ExprId],
    ) -> Result<Value> {
        Ok(match operation {
            Operation::Identity => {
                let (value, from, to) = (
                    self.value(arguments[0])?,
                    self.numeric(arguments[0]),
                    self.numeric(id),
                );
                match value {
                    Value::Scalar(word) => {
                        Value::Scalar(self.ir.convert(from.types[0], to.types[0], word))
                    }
                    _ => value,
                }
            }
            Operation::NewLanes => {
                let length = self.index(arguments[0])?;
                self.check_length(length);
                Value::Scalar(length)
            }
            Operation::Integer(method) => Value::of(self.integer_method(id, method, arguments)?),
            Operation::Vector(method) => self.vector_method(id, method, arguments)?,
            Operation::Intrinsic(intrinsic @ (Intrinsic::Acquire(_) | Intrinsic::Release(_))) => {
                self.referent(arguments[0])?;
                self.intrinsic(id, intrinsic, None)?
            }
            Operation::Intrinsic(intrinsic) => {
                let argument = arguments.first().map(|&it| self.index(it)).transpose()?;
                self.intrinsic(id, intrinsic, argument)?
            }
            Operation::Device(method) => {
                let intrinsic = device_intrinsic(method, self.device_code(arguments[0])?);
                let argument = arguments.get(1).map(|&it| self.scalar(it)).transpose()?;
                self.intrinsic(id, intrinsic, argument)?
            }
            Operation::SharedGet => {
                let word = self.shared(arguments[0])?;
                Value::Scalar(self.load(word, Ty::U64).into())
            }
            Operation::SharedSet => {
                let (word, value) = (self.shared(arguments[0])?, self.value(arguments[1])?);
                self.write(Place::Memory(word), self.layout(arguments[1]), value);
                Value::Nothing
            }
            Operation::Length => {
                let length = self.length(arguments[0])?;
                Value::of(self.convert(length, self.numeric(id)))
            }
            Operation::Element | Operation::Subslice => self.part_of_slice(id, arguments)?,
            Operation::IsShort(_) => Value::Scalar(Operand::Const(
                (self.setting(operation) == Some(true)).into(),
            )),
        })
    }

    /// What the library is told when it asks how it is being compiled.
    pub(super) fn setting(&self, question: Operation) -> Option<bool> {
        match question {
            Operation::IsShort(integer) => Some(self.widths().numeric(integer).fit == Fit::Short),
            _ => None,
        }
    }

    pub(super) fn slice(&mut self, reference: ExprId) -> Result<(Memory, Operand)> {
        match self.referent(reference)? {
            Place::Slice(memory, length) => Ok((memory, length)),
            _ => unreachable!("checked to be a slice"),
        }
    }

    fn part_of_slice(&mut self, id: ExprId, arguments: &[ExprId]) -> Result<Value> {
        let ty = self
            .expr(arguments[0])
            .ty
            .referent()
            .expect("it is a reference");
        let slice = self
            .linkage
            .layouts
            .of(self.declarations, ty, self.ir.span)?;
        let Form::Slice(element) = &slice.form else {
            unreachable!("checked to be a slice")
        };
        let ((whole, _), start) = (self.slice(arguments[0])?, self.index(arguments[1])?);
        let first = self.element(whole, start, element.words);
        let part = match arguments.get(2) {
            Some(&length) => Place::Slice(first, self.index(length)?),
            None => Place::Memory(first),
        };
        self.address(part, self.layout(id))
    }

    fn shared(&mut self, reference: ExprId) -> Result<Memory> {
        let Place::Memory(Memory { address, .. }) = self.referent(reference)? else {
            unreachable!("a shared word is in memory")
        };
        let region = Region::Shared;
        Ok(Memory { address, region })
    }

    fn intrinsic(
        &mut self,
        id: ExprId,
        intrinsic: Intrinsic,
        argument: Option<Operand>,
    ) -> Result<Value> {
        self.check_runs("use the console, a clock or a device")?;
        let wanted = self.numeric(id);
        let own = if wanted.fit == Fit::Exact {
            wanted
        } else {
            self.widths().index()
        };
        let result = (self.shape(id) != Shape::Nothing).then(|| self.ir.register(own.types[0]));
        self.ir.emit(Op::Intrinsic {
            intrinsic,
            argument,
            result,
        });
        Ok(result.map_or(Value::Nothing, |it| {
            Value::Scalar(self.ir.convert(own.types[0], wanted.types[0], it.into()))
        }))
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
