//! A checked program: every name is resolved, every expression typed, and every conversion written.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use ironmate_fortran_io::binary::Words;
use ironmate_fortran_io::request::Operation;

use crate::ir::{Condition, IdVec, define_ids};
use crate::source::Span;

pub const TRUE: i64 = -1;
pub const FALSE: i64 = 0;

pub fn truth(holds: bool) -> i64 {
    if holds { TRUE } else { FALSE }
}

define_ids! {
    UnitId;
    VariableId;
    ProcedureId;
}

/// In capitals, and without blanks.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: Rc<str>,
    pub span: Span,
}

/// The numeric types are in order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    /// Cray's typeless word: a bit pattern, which takes the type of whatever it meets.
    Boolean,
    Integer,
    Real,
    /// Two words, with 96 bits of fraction. In [some programs](super::precision) only `REAL*16` is this.
    Double,
    Complex,
    Logical,
    Character,
}

impl Type {
    pub fn is_float(self) -> bool {
        matches!(self, Self::Real | Self::Double)
    }

    /// The size of a value that is not text.
    pub fn words(self) -> i64 {
        match self {
            Self::Double | Self::Complex => 2,
            _ => 1,
        }
    }

    pub fn is_one_word(self) -> bool {
        self != Self::Character && self.words() == 1
    }

    pub fn is_numeric(self) -> bool {
        self <= Self::Complex
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Boolean => "typeless",
            Self::Integer => "INTEGER",
            Self::Real => "REAL",
            Self::Double => "DOUBLE PRECISION",
            Self::Complex => "COMPLEX",
            Self::Logical => "LOGICAL",
            Self::Character => "CHARACTER",
        }
    }
}

/// An operation with no effect but its result. Its operands have one type, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// Once checked, the exponent is a constant above 0. Any other power is the library's.
    Power,
    Negate,
    Absolute,
    /// The first operand's magnitude, with the second's sign.
    Sign,
    Least,
    Greatest,
    SquareRoot,
    Exponential,
    Compare(Condition),
    And,
    Or,
    Xor,
    Equivalent,
    Not,
    ShiftLeft(u32),
    ShiftRight(u32),
    Population,
    /// The first operand if the third, which is logical, is true, and otherwise the second.
    Select,
    /// To the type of the result, by value.
    Convert,
    /// The same bits, with the type of the result. It also keeps `(X)` from being a variable. A
    /// double gains a second word of zero, or loses its second word.
    Retype,
    Complex,
    Imaginary,
    Concatenate,
    Length,
    /// `CHAR`.
    Character,
    /// The address of a variable's word.
    Location,
    /// The text of a given length that starts where a variable does.
    TextAt,
    /// A function of the run-time library, which takes and gives words by value.
    Library(&'static str),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Word(i64),
    Double(Words),
    Text(Rc<[u8]>),
    Load(Reference),
    Apply(Operator, Vec<Expr>),
    Call(Rc<Call>),
    /// A value, after some assignments to temporaries: a statement function, written out.
    Let(Vec<(Reference, Expr)>, Box<Expr>),
}

/// A variable, an element or a substring. An array with no subscripts is the whole of it.
#[derive(Clone, Debug)]
pub struct Reference {
    pub variable: VariableId,
    pub subscripts: Vec<Expr>,
    /// The first character, and the last unless that is the end.
    pub substring: Option<Box<(Expr, Option<Expr>)>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Argument>,
    /// For a function, the type that the caller declares, and for text the length.
    pub gives: Option<Type>,
    pub result_length: u32,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Callee {
    Procedure(ProcedureId),
    Dummy(VariableId),
    /// A routine of the run-time library. A variable is passed as its address.
    Runtime(&'static str),
    /// A request to the front end, whose answer is an integer.
    Request(Operation),
    /// `TSKSTART`, whose first argument is the control array, and the rest the procedure's.
    Task(ProcedureId),
}

#[derive(Clone, Debug)]
pub enum Argument {
    /// By address, with a temporary for what is not a variable.
    Reference(Expr),
    Value(Expr),
    Procedure(ProcedureId),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub action: Action,
    pub span: Span,
}

/// A statement's number, or above those one that the compiler has made.
pub type Label = u32;

#[derive(Clone, Debug)]
pub enum Action {
    Label(Label),
    Assign(Reference, Expr),
    Evaluate(Expr),
    GoTo(Label),
    /// Goes to the label whose number the integer equals, if there is one.
    Switch(Expr, Vec<(i64, Label)>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Do(Box<Loop>),
    /// With the number of an alternate return.
    Return(Option<Expr>),
    Fault(&'static str),
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub variable: Reference,
    pub first: Expr,
    pub limit: Expr,
    pub step: Expr,
    pub body: Vec<Statement>,
    pub advice: Advice,
}

/// What the source says about vectorising a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    None,
    IgnoreDependences,
    Scalar,
    /// It is the implied loop of a list, and the listing does not mention it.
    Implied,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub ty: Type,
    /// The characters of one element, unless the caller supplies that.
    pub length: Option<u32>,
    pub bounds: Vec<Bounds>,
    pub role: Role,
    /// Whether it must keep its value from call to call.
    pub is_saved: bool,
    /// Whether its address may outlive a call, so that no register may stand in for it.
    pub is_located: bool,
    /// Whether any expression or assignment names it.
    pub is_named: bool,
}

/// Each bound is a constant, or a temporary that is set on entry.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub low: Expr,
    pub high: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Local,
    Temporary,
    Dummy,
    /// A dummy procedure. Its value is the number of the actual one.
    Procedure,
    /// A function's name, or that of one of its entries. They all share their storage.
    Result,
}

/// An element, or some of its characters, that constants name.
#[derive(Clone, Debug)]
pub struct Element {
    pub variable: VariableId,
    /// Its place in the order of storage, from 0.
    pub index: i64,
    pub characters: Range<u32>,
    pub span: Span,
}

/// The initial value of `count` successive elements.
#[derive(Clone, Debug)]
pub struct Datum {
    pub first: Element,
    pub count: i64,
    pub bytes: Rc<[u8]>,
}

#[derive(Clone, Debug)]
pub struct Common {
    pub name: Name,
    pub is_task: bool,
    pub members: Vec<VariableId>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Name,
    pub dummies: Vec<VariableId>,
    pub result: Option<VariableId>,
    /// Sets the bounds of its adjustable arrays.
    pub prologue: Vec<Statement>,
    pub start: Label,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UnitKind {
    #[default]
    Program,
    Subroutine,
    Function,
    BlockData,
}

#[derive(Debug, Default)]
pub struct Unit {
    pub kind: UnitKind,
    /// The first is the unit's own.
    pub entries: Vec<Entry>,
    pub variables: IdVec<VariableId, Variable>,
    pub commons: Vec<Common>,
    pub equivalences: Vec<Vec<Element>>,
    pub data: Vec<Datum>,
    pub body: Vec<Statement>,
    /// Each call of a procedure, wherever it is in the body.
    pub calls: Vec<Rc<Call>>,
    /// How many statements go to each label.
    pub jumps: BTreeMap<Label, usize>,
}

impl Expr {
    /// A constant. If it is a double, its second word is zero.
    pub fn word(ty: Type, word: i64, span: Span) -> Self {
        let kind = match ty {
            Type::Double => Kind::Double([word.cast_unsigned(), 0]),
            _ => Kind::Word(word),
        };
        Self { kind, ty, span }
    }

    pub fn integer(value: i64, span: Span) -> Self {
        Self::word(Type::Integer, value, span)
    }

    pub fn text(text: Rc<[u8]>, span: Span) -> Self {
        let (kind, ty) = (Kind::Text(text), Type::Character);
        Self { kind, ty, span }
    }

    pub fn as_word(&self) -> Option<i64> {
        match self.kind {
            Kind::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn as_reference(&self) -> Option<&Reference> {
        match &self.kind {
            Kind::Load(reference) => Some(reference),
            _ => None,
        }
    }

    /// Its operands, or its subscripts.
    pub fn parts(&self) -> &[Self] {
        match &self.kind {
            Kind::Apply(_, operands) => operands,
            Kind::Load(reference) => &reference.subscripts,
            _ => &[],
        }
    }

    /// Whether both are one formula, with no call in it.
    pub fn is_same(&self, other: &Self) -> bool {
        let are_alike = match (&self.kind, &other.kind) {
            (Kind::Word(one), Kind::Word(another)) => one == another,
            (Kind::Double(one), Kind::Double(another)) => one == another,
            (Kind::Apply(one, _), Kind::Apply(another, _)) => one == another,
            (Kind::Load(one), Kind::Load(another)) => {
                one.variable == another.variable && self.ty != Type::Character
            }
            _ => false,
        };
        let (parts, others) = (self.parts(), other.parts());
        are_alike
            && (self.ty, parts.len()) == (other.ty, others.len())
            && parts
                .iter()
                .zip(others)
                .all(|(one, another)| one.is_same(another))
    }
}

impl Reference {
    pub fn whole(variable: VariableId, span: Span) -> Self {
        Self {
            variable,
            subscripts: Vec::new(),
            substring: None,
            span,
        }
    }
}

impl Variable {
    /// How many elements it has, if constants say.
    pub fn elements(&self) -> Option<i64> {
        (self.bounds.iter()).try_fold(1_i64, |count, bounds| count.checked_mul(bounds.extent()?))
    }
}

impl Bounds {
    pub fn extent(&self) -> Option<i64> {
        let (low, high) = (self.low.as_word()?, self.high.as_ref()?.as_word()?);
        high.checked_sub(low)?.checked_add(1)
    }
}
