//! A body after checking: every name resolved, every type known, every `&` and `*` explicit.
//!
//! `for` over anything but a range, `?`, `while` and overloaded operators have become calls, matches
//! and loops. The checker's tree may be generic; `instance` makes copies of it that are not.

use super::constant::Value;
use super::intrinsic::Operation;
use super::modules::ItemId;
use super::types::{ClosureId, Type, Types};
use crate::ir::{BinaryOp, Cause, Condition, Id, IdVec, define_ids};
use crate::source::Span;

define_ids! {
    /// Expressions are numbered in the order written, each after its parts.
    ExprId;
    PatternId;
    LocalId;
    /// A loop or block that `break` can leave.
    Label;
}

#[derive(Clone, Default)]
pub struct Body {
    pub expressions: IdVec<ExprId, Expr>,
    pub patterns: IdVec<PatternId, Pattern>,
    pub locals: IdVec<LocalId, Local>,
    pub closures: IdVec<ClosureId, Closure>,
    /// Where the function or constant itself starts. It is `None` only while the body is built.
    pub entry: Option<Entry>,
    /// The type behind each `impl Trait` in the result.
    pub hidden_types: Vec<Type>,
}

#[derive(Clone)]
pub struct Entry {
    pub parameters: Vec<LocalId>,
    pub root: ExprId,
}

#[derive(Clone)]
pub struct Closure {
    pub entry: Entry,
    pub captures: Vec<Capture>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Capture {
    pub local: LocalId,
    pub is_reference: bool,
}

impl Body {
    pub fn add(&mut self, kind: Kind, ty: Type, span: Span) -> ExprId {
        self.expressions.push(Expr { kind, ty, span })
    }

    pub fn entry(&self) -> &Entry {
        self.entry.as_ref().expect("the body is finished")
    }

    /// The variable, referent or temporary of which a place is part.
    pub fn root_of(&self, place: ExprId) -> ExprId {
        match self.expressions[place].kind {
            Kind::Field(whole, ..) | Kind::Index(whole, _) => self.root_of(whole),
            _ => place,
        }
    }

    /// The variable of which a place is part, if it is part of one.
    pub fn variable_of(&self, place: ExprId) -> Option<LocalId> {
        match self.expressions[self.root_of(place)].kind {
            Kind::Local(local) => Some(local),
            _ => None,
        }
    }

    /// Whether a pattern takes the address of the place that it is matched against, or of a part.
    pub fn borrows(&self, pattern: PatternId) -> bool {
        match &self.patterns[pattern].kind {
            PatternKind::Binding {
                is_reference: true, ..
            } => true,
            PatternKind::Deref(_) => false,
            kind => kind.parts().into_iter().any(|part| self.borrows(part)),
        }
    }

    /// The place whose address an expression takes, if any.
    pub fn borrowed_by(&self, kind: &Kind) -> Option<ExprId> {
        match *kind {
            Kind::Borrow(place) => Some(place),
            Kind::Matches(subject, pattern) | Kind::Destructure(subject, pattern) => {
                self.borrows(pattern).then_some(subject)
            }
            Kind::Match(subject, ref arms) => {
                (arms.iter().any(|arm| self.borrows(arm.pattern))).then_some(subject)
            }
            _ => None,
        }
    }

    /// Whether anything numbered after `before`, up to `last`, may change a variable or memory.
    pub fn writes_between(&self, before: ExprId, last: ExprId) -> bool {
        (before.index() + 1..=last.index()).any(|index| {
            let kind = &self.expressions[ExprId::from_index(index)].kind;
            matches!(
                kind,
                Kind::Assign { .. } | Kind::Update { .. } | Kind::Call(..) | Kind::CallValue(..)
            )
        })
    }

    /// Replaces every type in the body. `change` is also told where the type is used.
    pub fn try_map_types<E>(
        &mut self,
        mut change: impl FnMut(&Type, Span) -> Result<Type, E>,
    ) -> Result<(), E> {
        for local in self.locals.values_mut() {
            local.ty = change(&local.ty, local.span)?;
        }
        for Expr { kind, ty, span } in self.expressions.values_mut() {
            *ty = change(ty, *span)?;
            match kind {
                Kind::Constant(instance) | Kind::Call(Callee::Function(instance), _) => {
                    let arguments = instance.arguments.iter().map(|ty| change(ty, *span));
                    instance.arguments = arguments.collect::<Result<_, E>>()?;
                }
                Kind::Parameter(number) => *number = change(number, *span)?,
                _ => {}
            }
        }
        for pattern in self.patterns.values_mut() {
            pattern.ty = change(&pattern.ty, pattern.span)?;
        }
        Ok(())
    }
}

/// A variable or a parameter. Those that the compiler makes up have an empty name.
#[derive(Clone)]
pub struct Local {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    pub is_mutable: bool,
}

#[derive(Clone)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Type,
    pub span: Span,
}

/// A function or constant with its generic arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub item: ItemId,
    pub arguments: Types,
}

/// Something with code of its own. The checker writes only the first kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Function(Instance),
    /// A trait's method as `#[derive]` implements it.
    Derived(Instance),
    /// A closure, which takes a reference to itself ahead of its arguments.
    Closure(Type),
    /// What a function pointer leads to: it calls the one value of this type.
    Thunk(Type),
}

/// One variant of an enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub position: usize,
    /// The discriminant.
    pub tag: i64,
}

impl Variant {
    /// The variant of a struct or a tuple.
    pub const ONLY: Self = Self {
        position: 0,
        tag: 0,
    };
}

#[derive(Clone)]
pub enum Kind {
    /// An integer, a `bool` or a `char`.
    Literal(i128),
    /// A `const` or `static`. An instance has its [`Kind::Value`] instead.
    Constant(Instance),
    /// A const generic. An instance has a literal instead.
    Parameter(Type),
    /// A string, or a constant's value with the constant.
    Value(Value, Option<Instance>),
    Local(LocalId),
    /// Zero in every word, which is also any value that has no words.
    Zeros,
    /// A struct, tuple or variant: fields by position, in the order written, and where the others
    /// come from. The variant is that of an enum.
    Construct {
        variant: Option<Variant>,
        fields: Vec<(usize, ExprId)>,
        rest: Option<ExprId>,
    },
    /// `[a, b, c]`.
    Elements(Vec<ExprId>),
    /// `[a; N]`.
    Repeat(ExprId),
    Closure(ClosureId),

    /// The owner, and the positions of the variant that it is known to be and of the field.
    Field(ExprId, usize, usize),
    /// An element of an array, a slice or a `Table`.
    Index(ExprId, ExprId),
    Deref(ExprId),
    Borrow(ExprId),
    /// From a reference to an array to one to a slice.
    Unsize(ExprId),
    /// From a function, or a closure that captures nothing, to a function pointer.
    Reify(ExprId),

    Negate(ExprId),
    Not(ExprId),
    /// Between integers, or from a `bool`, a `char` or an enum.
    Cast(ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    Compare(Condition, ExprId, ExprId),
    And(ExprId, ExprId),
    Or(ExprId, ExprId),
    /// The `let` of a condition, whose variables are bound if it holds.
    Matches(ExprId, PatternId),

    /// Any receiver is the first argument.
    Call(Callee, Vec<ExprId>),
    /// A call of whatever a reference leads to. In an instance, only of a function pointer itself.
    CallValue(ExprId, Vec<ExprId>),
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
    /// A `let` with a pattern that cannot fail.
    Destructure(ExprId, PatternId),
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

impl Kind {
    pub const UNIT: Self = Self::block(Vec::new(), None);

    pub const fn block(statements: Vec<ExprId>, tail: Option<ExprId>) -> Self {
        Self::Block { statements, tail }
    }

    /// A struct, tuple or variant with every field given in order.
    pub fn construct(variant: Option<Variant>, fields: Vec<ExprId>) -> Self {
        Self::Construct {
            variant,
            fields: fields.into_iter().enumerate().collect(),
            rest: None,
        }
    }

    pub fn choice(condition: ExprId, then: ExprId, otherwise: Option<ExprId>) -> Self {
        Self::If {
            condition,
            then,
            otherwise,
        }
    }
}

/// A `for` over a range of integers.
#[derive(Clone)]
pub struct ForLoop {
    pub label: Label,
    pub variable: LocalId,
    pub start: ExprId,
    pub end: ExprId,
    pub is_inclusive: bool,
    pub is_reversed: bool,
    pub body: ExprId,
}

#[derive(Clone)]
pub struct Arm {
    pub pattern: PatternId,
    pub guard: Option<ExprId>,
    pub body: ExprId,
}

#[derive(Clone)]
pub struct Pattern {
    pub kind: PatternKind,
    /// The type of what is matched.
    pub ty: Type,
    pub span: Span,
}

/// Constants and strings have been spelled out in these terms.
#[derive(Clone)]
pub enum PatternKind {
    Wild,
    Binding {
        local: LocalId,
        is_reference: bool,
        /// The pattern after `@`.
        inner: Option<PatternId>,
    },
    /// The lowest and the highest number, either of which may be the type's own limit.
    Range(Option<i128>, Option<i128>),
    /// The variant of an enum, and fields by position.
    Fields(Option<Variant>, Vec<(usize, PatternId)>),
    Deref(PatternId),
    /// An array or a slice. Without a `rest` there is nothing `after`.
    Sequence {
        before: Vec<PatternId>,
        rest: Option<PatternId>,
        after: Vec<PatternId>,
    },
    Or(Vec<PatternId>),
}

impl PatternKind {
    pub fn parts(&self) -> Vec<PatternId> {
        match self {
            Self::Wild | Self::Range(..) => Vec::new(),
            Self::Binding { inner, .. } => Vec::from_iter(*inner),
            Self::Fields(_, fields) => fields.iter().map(|field| field.1).collect(),
            Self::Deref(inner) => vec![*inner],
            Self::Sequence {
                before,
                rest,
                after,
            } => before.iter().chain(rest).chain(after).copied().collect(),
            Self::Or(cases) => cases.clone(),
        }
    }
}
