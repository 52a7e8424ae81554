//! The operations that the library declares with `#[intrinsic(name)]`, and the compiler lowers in
//! place.

use super::types::{Integer, Type};
use crate::ir::{BinaryOp, Buffer, Intrinsic, LaneTest, Pulse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Changes the type of a scalar and nothing else.
    Identity,
    NewLanes,
    Intrinsic(Intrinsic),
    Integer(IntegerMethod),
    Device(DeviceMethod),
    Vector(VectorMethod),
    SharedGet,
    SharedSet,
    /// The length of a slice.
    Length,
    /// A reference to one element of a slice, unchecked.
    Element,
    /// A start and a length make part of a slice, unchecked.
    Subslice,
    /// Whether the machine keeps fewer bits of this type than Rust has.
    IsShort(Integer),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerMethod {
    Abs,
    Signum,
    Min,
    Max,
    Clamp,
    Pow,
    Wrapping(BinaryOp),
    WrappingNeg,
    WrappingAbs,
    RotateLeft,
    RotateRight,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceMethod {
    Read(Buffer),
    Write(Buffer),
    Pulse(Pulse),
    IsBusy,
    IsDone,
    Wait,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorMethod {
    /// Takes a table, a start and perhaps a stride.
    Load,
    Splat,
    Lanes,
    Get,
    /// As [`Self::Load`].
    Store,
    /// Takes a table and perhaps a start.
    Gather,
    Scatter,
    Merge,
    Mask(LaneTest),
    Indices(LaneTest),
    CountOnes,
    /// `as_i32` and its kin.
    Retype,
    Widen,
}

impl Operation {
    /// The operation of this name, for a function with these generic arguments.
    pub fn named(name: &str, arguments: &[Type]) -> Option<Self> {
        Some(match (name, arguments) {
            ("identity", _) => Self::Identity,
            ("new_lanes", _) => Self::NewLanes,
            ("shared_get", _) => Self::SharedGet,
            ("shared_set", _) => Self::SharedSet,
            ("length", _) => Self::Length,
            ("element", _) => Self::Element,
            ("subslice", _) => Self::Subslice,
            ("is_short", [Type::Integer(integer)]) => Self::IsShort(*integer),
            ("put_char", _) => Self::Intrinsic(Intrinsic::PutChar),
            ("get_char", _) => Self::Intrinsic(Intrinsic::GetChar),
            ("char_waiting", _) => Self::Intrinsic(Intrinsic::CharWaiting),
            ("clock", _) => Self::Intrinsic(Intrinsic::Clock),
            ("switches", _) => Self::Intrinsic(Intrinsic::Switches),
            ("cpu_number", _) => Self::Intrinsic(Intrinsic::CpuNumber),
            ("acquire", [Type::Number(n)]) => Self::Intrinsic(Intrinsic::Acquire(*n as u8)),
            ("release", [Type::Number(n)]) => Self::Intrinsic(Intrinsic::Release(*n as u8)),
            _ => match name.split_once('_')? {
                ("integer", method) => Self::Integer(integer_method(method)?),
                ("device", method) => Self::Device(device_method(method)?),
                ("vector", method) => Self::Vector(vector_method(method)?),
                _ => return None,
            },
        })
    }
}

fn integer_method(name: &str) -> Option<IntegerMethod> {
    use IntegerMethod as M;
    Some(match name {
        "abs" => M::Abs,
        "signum" => M::Signum,
        "min" => M::Min,
        "max" => M::Max,
        "clamp" => M::Clamp,
        "pow" => M::Pow,
        "wrapping_add" => M::Wrapping(BinaryOp::Add),
        "wrapping_sub" => M::Wrapping(BinaryOp::Subtract),
        "wrapping_mul" => M::Wrapping(BinaryOp::Multiply),
        "wrapping_div" => M::Wrapping(BinaryOp::Divide),
        "wrapping_rem" => M::Wrapping(BinaryOp::Remainder),
        "wrapping_shl" => M::Wrapping(BinaryOp::ShiftLeft),
        "wrapping_shr" => M::Wrapping(BinaryOp::ShiftRight),
        "wrapping_neg" => M::WrappingNeg,
        "wrapping_abs" => M::WrappingAbs,
        "rotate_left" => M::RotateLeft,
        "rotate_right" => M::RotateRight,
        "count_ones" => M::CountOnes,
        "leading_zeros" => M::LeadingZeros,
        "trailing_zeros" => M::TrailingZeros,
        _ => return None,
    })
}

fn device_method(name: &str) -> Option<DeviceMethod> {
    use DeviceMethod as D;
    Some(match name {
        "read_a" => D::Read(Buffer::A),
        "read_b" => D::Read(Buffer::B),
        "read_c" => D::Read(Buffer::C),
        "write_a" => D::Write(Buffer::A),
        "write_b" => D::Write(Buffer::B),
        "write_c" => D::Write(Buffer::C),
        "start" => D::Pulse(Pulse::Start),
        "clear" => D::Pulse(Pulse::Clear),
        "pulse" => D::Pulse(Pulse::Special),
        "is_busy" => D::IsBusy,
        "is_done" => D::IsDone,
        "wait" => D::Wait,
        _ => return None,
    })
}

fn vector_method(name: &str) -> Option<VectorMethod> {
    use VectorMethod as V;
    Some(match name {
        "load" => V::Load,
        "splat" => V::Splat,
        "lanes" => V::Lanes,
        "get" => V::Get,
        "store" => V::Store,
        "gather" => V::Gather,
        "scatter" => V::Scatter,
        "merge" => V::Merge,
        "count_ones" => V::CountOnes,
        "retype" => V::Retype,
        "widen" => V::Widen,
        _ => match name.rsplit_once('_')? {
            (test, "mask") => V::Mask(lane_test(test)?),
            (test, "indices") => V::Indices(lane_test(test)?),
            _ => return None,
        },
    })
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
