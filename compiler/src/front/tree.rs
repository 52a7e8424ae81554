//! A body after checking: every name resolved, every type known, every `&` and `*` explicit.

use std::rc::Rc;

use super::declarations::Constant;
use super::modules::ItemId;
use super::types::Type;
use crate::ir::{
    BinaryOp, Buffer, Cause, Condition, Id, IdVec, Intrinsic, LaneTest, Pulse, define_ids,
};
use crate::source::Span;

define_ids! {
    /// Expressions are numbered in the order written, each after its parts.
    ExprId;
    LocalId;
    /// A loop or block that `break` can leave.
    Label;
}

pub struct Body {
    pub expressions: IdVec<ExprId, Expr>,
    pub locals: IdVec<LocalId, Local>,
    pub parameters: Vec<LocalId>,
    pub root: ExprId,
}

impl Body {
    /// Whether the caller can be left with a reference that this function made.
    pub fn can_give_references(&self) -> bool {
        let is_reference = |ty: &Type| matches!(ty, Type::Reference { .. });
        is_reference(&self.expressions[self.root].ty)
            || self.parameters.iter().any(|&parameter| {
                matches!(&self.locals[parameter].ty, Type::Reference { to, .. } if is_reference(to))
            })
    }

    /// Whether anything numbered after `before`, up to `last`, may change a variable or memory.
    pub fn writes_between(&self, before: ExprId, last: ExprId) -> bool {
        (before.index() + 1..=last.index()).any(|index| {
            let kind = &self.expressions[ExprId::from_index(index)].kind;
            matches!(
                kind,
                Kind::Assign { .. } | Kind::Update { .. } | Kind::Call(..)
            )
        })
    }
}

pub struct Local {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    pub is_mutable: bool,
    /// Whether its address is taken, so that it has to be in memory.
    pub is_borrowed: bool,
}

pub struct Expr {
    pub kind: Kind,
    pub ty: Type,
    pub span: Span,
}

pub enum Kind {
    /// An integer, a `bool` or a variant.
    Literal(i128),
    Constant(ItemId, Rc<Constant>),
    Local(LocalId),
    /// `default()`.
    Zeros,
    /// Fields by position, in the order written, and where the others come from.
    Struct {
        fields: Vec<(usize, ExprId)>,
        rest: Option<ExprId>,
    },
    /// `Table([a, b, c])`.
    Elements(Vec<ExprId>),
    /// `Table([a; N])`.
    Repeat(ExprId),

    Field(ExprId, usize),
    Index(ExprId, ExprId),
    Deref(ExprId),
    Borrow(ExprId),

    Negate(ExprId),
    Not(ExprId),
    Cast(ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    Compare(Condition, ExprId, ExprId),
    And(ExprId, ExprId),
    Or(ExprId, ExprId),

    Call(ItemId, Vec<ExprId>),
    /// Any receiver is the first argument.
    Builtin(Operation, Vec<ExprId>),
    Print(String),
    /// `assert!` and its kin.
    Assert {
        condition: ExprId,
        cause: Cause,
        is_debug: bool,
    },
    /// `panic!` and its kin.
    Panic(Cause),

    Let(LocalId, Option<ExprId>),
    Assign {
        place: ExprId,
        value: ExprId,
    },
    /// `+=` and its kin.
    Update {
        op: BinaryOp,
        place: ExprId,
        value: ExprId,
    },
    Block {
        statements: Vec<ExprId>,
        tail: Option<ExprId>,
    },
    Labelled(Label, ExprId),
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
    },
    Match(ExprId, Vec<Arm>),
    Loop(Label, ExprId),
    For(ForLoop),
    Break(Label, Option<ExprId>),
    Continue(Label),
    Return(ExprId),
}

pub struct ForLoop {
    pub label: Label,
    pub variable: LocalId,
    pub start: ExprId,
    pub end: ExprId,
    pub is_inclusive: bool,
    pub is_reversed: bool,
    pub body: ExprId,
}

pub struct Arm {
    pub alternatives: Vec<Values>,
    pub binding: Option<LocalId>,
    pub guard: Option<ExprId>,
    pub body: ExprId,
}

/// What a pattern matches, by constant bounds. `_` has neither.
#[derive(Clone, Copy, Default)]
pub struct Values {
    pub low: Option<ExprId>,
    pub high: Option<ExprId>,
    pub excludes_high: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Changes the type and nothing else, as `Device(..)` does.
    Identity,
    NewLanes,
    Intrinsic(Intrinsic),
    Integer(IntegerMethod),
    Device(DeviceMethod),
    Vector(VectorMethod),
    SharedGet,
    SharedSet,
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
