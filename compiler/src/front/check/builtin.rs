//! The signatures of the built-in functions and methods, as `ironmate_machine` and `core` have
//! them.

use std::rc::Rc;

use super::call::Arguments;
use super::expression::no_member;
use super::{Checker, needs_annotation};
use crate::diagnostic::{Diagnostic, Result};
use crate::front::resolve::Builtin;
use crate::front::tree::{DeviceMethod, ExprId, IntegerMethod, Kind, Operation, VectorMethod};
use crate::front::types::{Integer, Type};
use crate::ir::{BinaryOp, Buffer, Intrinsic, LaneTest, Pulse};
use crate::target::Target;

const U16: Type = Type::Integer(Integer::U16);
const I32: Type = Type::Integer(Integer::I32);
const U32: Type = Type::Integer(Integer::U32);
const I64: Type = Type::Integer(Integer::I64);
const U64: Type = Type::Integer(Integer::U64);

/// What a built-in does, its parameters after any receiver, and its result.
type Signature = (Operation, Vec<Parameter>, Type);

enum Parameter {
    Value(Type),
    /// A reference to a table of any length with this element.
    Table {
        element: Type,
        is_mutable: bool,
    },
}

use Parameter::Value;

impl Checker<'_, '_> {
    pub(super) fn builtin_function(
        &mut self,
        builtin: Builtin,
        arguments: Arguments,
    ) -> Result<ExprId> {
        let (span, int) = (arguments.span, self.index_type());
        let signature = match builtin {
            Builtin::Print => return self.print(arguments),
            Builtin::Device => (Operation::Identity, vec![Value(int)], Type::Device),
            Builtin::AddressOf => {
                let element = self.inference.anything();
                (
                    Operation::Identity,
                    vec![Parameter::Table {
                        element,
                        is_mutable: false,
                    }],
                    U16,
                )
            }
            Builtin::Intrinsic(intrinsic) => {
                let (parameters, result) = match (intrinsic, self.declarations.target()) {
                    (Intrinsic::PutChar, _) => (vec![Value(int)], Type::Unit),
                    (Intrinsic::CharWaiting, _) => (vec![], Type::Bool),
                    (Intrinsic::Clock, Target::Cray) => (vec![], I64),
                    (Intrinsic::Clock | Intrinsic::Switches, _) => (vec![], U16),
                    _ => (vec![], int),
                };
                (Operation::Intrinsic(intrinsic), parameters, result)
            }
            _ => return Err(Diagnostic::new(span, "this is not a function")),
        };
        self.apply(signature, Vec::new(), arguments)
    }

    pub(super) fn builtin_method(
        &mut self,
        receiver: ExprId,
        name: &str,
        arguments: Arguments,
    ) -> Result<ExprId> {
        let owner = self.type_of(receiver);
        let signature = match (&owner, name) {
            (Type::Integer(_), _) => integer_method(owner.clone(), name),
            // These belong to a trait, so rustc too takes them before it knows the type.
            (_, "min" | "max" | "clamp") if self.inference.is_integer(&owner) => {
                integer_method(owner.clone(), name)
            }
            (Type::Unknown(_), _) => return Err(needs_annotation(self.span_of(receiver))),
            (Type::Device, _) => device_method(name),
            (Type::Lanes, _) => self.lanes_method(name),
            (Type::Vector(lane), _) => self.vector_method(lane, name),
            (Type::Shared, "get") => Some((Operation::SharedGet, vec![], U64)),
            (Type::Shared, "set") => Some((Operation::SharedSet, vec![Value(U64)], Type::Unit)),
            (Type::Semaphore(number), "acquire") => Some(effect(Intrinsic::Acquire(*number))),
            (Type::Semaphore(number), "release") => Some(effect(Intrinsic::Release(*number))),
            _ => None,
        };
        let signature = signature.ok_or_else(|| {
            let owner = self.inference.settled(&owner).unwrap_or(owner);
            no_member(&owner, name, arguments.span).help("write it as a function of the program")
        })?;
        self.apply(signature, vec![receiver], arguments)
    }

    fn apply(
        &mut self,
        (operation, parameters, result): Signature,
        mut values: Vec<ExprId>,
        arguments: Arguments,
    ) -> Result<ExprId> {
        arguments.check_count(parameters.len())?;
        for (parameter, written) in parameters.into_iter().zip(arguments.written) {
            values.push(match parameter {
                Value(ty) => self.expect(written, &ty)?,
                Parameter::Table {
                    element,
                    is_mutable,
                } => {
                    let table = self.operand(written)?;
                    let span = self.span_of(table);
                    self.unify(&self.element_type(table)?, &element, span)?;
                    self.borrow(table, is_mutable, span)?
                }
            });
        }
        Ok(self.add(Kind::Builtin(operation, values), result, arguments.span))
    }

    fn print(&mut self, arguments: Arguments) -> Result<ExprId> {
        match arguments.only()? {
            syn::Expr::Lit(syn::ExprLit {
                lit: syn::Lit::Str(text),
                ..
            }) if text.value().is_ascii() => {
                Ok(self.add(Kind::Print(text.value()), Type::Unit, arguments.span))
            }
            other => Err(Diagnostic::new(
                self.span(other),
                "`print` takes an ASCII string literal",
            )
            .help("`print_number` prints a number, and `put_char` a character")),
        }
    }

    fn lanes_method(&mut self, name: &str) -> Option<Signature> {
        let lane = self.inference.some_integer();
        let table = Parameter::Table {
            element: lane.clone(),
            is_mutable: false,
        };
        let (method, parameters) = match name {
            "count" => return Some((Operation::Identity, vec![], I32)),
            "load" => (VectorMethod::Load, vec![table, Value(I32)]),
            "load_strided" => (VectorMethod::Load, vec![table, Value(I32), Value(I32)]),
            "splat" => (VectorMethod::Splat, vec![Value(lane.clone())]),
            _ => return None,
        };
        Some((Operation::Vector(method), parameters, vector(lane)))
    }

    fn vector_method(&mut self, lane: &Type, name: &str) -> Option<Signature> {
        use VectorMethod as V;
        let machine = self.declarations.target().description();
        let (same, other) = (vector(lane.clone()), self.inference.some_integer());
        let written = Parameter::Table {
            element: lane.clone(),
            is_mutable: true,
        };
        let read = Parameter::Table {
            element: other.clone(),
            is_mutable: false,
        };
        let (method, parameters, result) = match name {
            "lanes" => (V::Lanes, vec![], Type::Lanes),
            "get" => (V::Get, vec![Value(I32)], lane.clone()),
            "store" => (V::Store, vec![written, Value(I32)], Type::Unit),
            "store_strided" => (V::Store, vec![written, Value(I32), Value(I32)], Type::Unit),
            "gather" if machine.has_gather => (V::Gather, vec![read], vector(other)),
            "gather_from" if machine.has_gather => {
                (V::Gather, vec![read, Value(I32)], vector(other))
            }
            "scatter" if machine.has_gather => {
                (V::Scatter, vec![written, Value(vector(other))], Type::Unit)
            }
            "merge" => (V::Merge, vec![Value(U64), Value(same.clone())], same),
            "count_ones" => (V::CountOnes, vec![], same),
            "as_i32" => (V::Retype, vec![], vector(I32)),
            "as_i64" => (V::Retype, vec![], vector(I64)),
            "as_u64" => (V::Retype, vec![], vector(U64)),
            "widen" if self.inference.unify(lane, &I32) => (V::Widen, vec![], vector(U64)),
            _ => match name.rsplit_once('_')? {
                (test, "mask") => (V::Mask(lane_test(test)?), vec![], U64),
                (test, "indices") if machine.has_compress => {
                    (V::Indices(lane_test(test)?), vec![], vector(U64))
                }
                _ => return None,
            },
        };
        Some((Operation::Vector(method), parameters, result))
    }
}

fn vector(lane: Type) -> Type {
    Type::Vector(Rc::new(lane))
}

fn effect(intrinsic: Intrinsic) -> Signature {
    (Operation::Intrinsic(intrinsic), vec![], Type::Unit)
}

fn lane_test(name: &str) -> Option<LaneTest> {
    match name {
        "zero" => Some(LaneTest::Zero),
        "nonzero" => Some(LaneTest::NonZero),
        "negative" => Some(LaneTest::Negative),
        "non_negative" => Some(LaneTest::NonNegative),
        _ => None,
    }
}

fn integer_method(ty: Type, name: &str) -> Option<Signature> {
    use IntegerMethod as M;
    let is_signed = matches!(ty, Type::Integer(integer) if integer.is_signed);
    let same = || Value(ty.clone());
    let (method, parameters) = match name {
        "abs" if is_signed => (M::Abs, vec![]),
        "signum" if is_signed => (M::Signum, vec![]),
        "min" => (M::Min, vec![same()]),
        "max" => (M::Max, vec![same()]),
        "clamp" => (M::Clamp, vec![same(), same()]),
        "pow" => (M::Pow, vec![Value(U32)]),
        "wrapping_add" => (M::Wrapping(BinaryOp::Add), vec![same()]),
        "wrapping_sub" => (M::Wrapping(BinaryOp::Subtract), vec![same()]),
        "wrapping_mul" => (M::Wrapping(BinaryOp::Multiply), vec![same()]),
        "wrapping_div" => (M::Wrapping(BinaryOp::Divide), vec![same()]),
        "wrapping_rem" => (M::Wrapping(BinaryOp::Remainder), vec![same()]),
        "wrapping_shl" => (M::Wrapping(BinaryOp::ShiftLeft), vec![Value(U32)]),
        "wrapping_shr" => (M::Wrapping(BinaryOp::ShiftRight), vec![Value(U32)]),
        "wrapping_neg" => (M::WrappingNeg, vec![]),
        "wrapping_abs" if is_signed => (M::WrappingAbs, vec![]),
        "rotate_left" => (M::RotateLeft, vec![Value(U32)]),
        "rotate_right" => (M::RotateRight, vec![Value(U32)]),
        "count_ones" => return Some((Operation::Integer(M::CountOnes), vec![], U32)),
        "leading_zeros" => return Some((Operation::Integer(M::LeadingZeros), vec![], U32)),
        "trailing_zeros" => return Some((Operation::Integer(M::TrailingZeros), vec![], U32)),
        _ => return None,
    };
    Some((Operation::Integer(method), parameters, ty))
}

fn device_method(name: &str) -> Option<Signature> {
    use DeviceMethod as D;
    let (method, parameters, result) = match name {
        "read_a" => (D::Read(Buffer::A), vec![], U16),
        "read_b" => (D::Read(Buffer::B), vec![], U16),
        "read_c" => (D::Read(Buffer::C), vec![], U16),
        "write_a" => (D::Write(Buffer::A), vec![Value(U16)], Type::Unit),
        "write_b" => (D::Write(Buffer::B), vec![Value(U16)], Type::Unit),
        "write_c" => (D::Write(Buffer::C), vec![Value(U16)], Type::Unit),
        "start" => (D::Pulse(Pulse::Start), vec![], Type::Unit),
        "clear" => (D::Pulse(Pulse::Clear), vec![], Type::Unit),
        "pulse" => (D::Pulse(Pulse::Special), vec![], Type::Unit),
        "is_busy" => (D::IsBusy, vec![], Type::Bool),
        "is_done" => (D::IsDone, vec![], Type::Bool),
        "wait_until_done" => (D::Wait, vec![], Type::Unit),
        _ => return None,
    };
    Some((Operation::Device(method), parameters, result))
}
