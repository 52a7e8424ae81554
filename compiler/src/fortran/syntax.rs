//! Statements as they are written, before any name has a meaning.

use std::ops::RangeInclusive;
use std::rc::Rc;

use ironmate_fortran_io::request;

use super::tree::{Name, Operator, Type};
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub number: u32,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Form {
    Word(Type, i64),
    /// A constant with a `D` exponent, whose precision is not yet known. With a `Q` it is `REAL*16`.
    Double {
        numeral: Rc<str>,
        is_quadruple: bool,
    },
    /// A string, or a Hollerith constant.
    Text(Rc<[u8]>),
    Designator(Designator),
    Bracketed(Box<Expr>),
    Apply(Operator, Vec<Expr>),
    /// An alternate return, as the argument of a call.
    Label(Label),
}

/// A variable, an element, a substring, or a reference to a function.
#[derive(Clone, Debug)]
pub struct Designator {
    pub name: Name,
    pub arguments: Option<Vec<Expr>>,
    pub substring: Option<Box<[Option<Expr>; 2]>>,
    pub span: Span,
}

/// `I = 1, N, 2`
#[derive(Clone, Debug)]
pub struct Control {
    pub variable: Name,
    pub first: Expr,
    pub limit: Expr,
    pub step: Option<Expr>,
}

/// A member of a list of `DATA`, or of input or output.
#[derive(Clone, Debug)]
pub enum Item {
    Single(Expr),
    Loop(Vec<Item>, Box<Control>),
}

/// What follows the `*` in a type.
#[derive(Clone, Debug)]
pub enum Length {
    Given(Expr),
    Assumed,
}

#[derive(Clone, Debug)]
pub struct TypeSpec {
    pub ty: Type,
    pub length: Option<Length>,
}

/// An upper bound of `*` is absent.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub low: Option<Expr>,
    pub high: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Declarator {
    pub name: Name,
    pub bounds: Vec<Bounds>,
    pub length: Option<Length>,
}

/// The first statement of a subroutine or a function, or an `ENTRY`.
#[derive(Clone, Debug)]
pub struct Heading {
    pub name: Name,
    /// A `*` is absent.
    pub dummies: Vec<Option<Name>>,
}

/// `A, B /2*0.0/`. A value may have a repeat count before it.
#[derive(Clone, Debug)]
pub struct DataSet {
    pub targets: Vec<Item>,
    pub values: Vec<(Option<Expr>, Expr)>,
}

#[derive(Clone, Debug)]
pub struct CommonList {
    /// Empty for blank common.
    pub block: Name,
    pub members: Vec<Declarator>,
}

/// A specifier with no keyword has been given the one that its place implies. A `*` has no value.
#[derive(Clone, Debug)]
pub struct Specifier {
    pub keyword: Name,
    pub value: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct InputOutput {
    pub statement: request::Statement,
    pub specifiers: Vec<Specifier>,
    pub items: Vec<Item>,
    /// For `ENCODE` and `DECODE`, the characters in the record.
    pub record_length: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    IgnoreDependences,
    NextScalar,
    NoVector,
    Vector,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub label: Option<Label>,
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Program(Name),
    BlockData,
    Subroutine(Heading),
    Function(Option<TypeSpec>, Heading),
    Entry(Heading),
    End,
    Include(String),
    Directive(Directive),
    Format(Rc<[u8]>),
    Declaration(Declaration),
    Data(Vec<DataSet>),

    /// Or the definition of a statement function.
    Assignment(Designator, Expr),
    AssignLabel(Label, Name),
    GoTo(Label),
    ComputedGoTo(Vec<Label>, Expr),
    AssignedGoTo(Name),
    ArithmeticIf(Expr, [Label; 3]),
    LogicalIf(Expr, Box<Statement>),
    If(Expr),
    ElseIf(Expr),
    Else,
    EndIf,
    Do(Option<Label>, Box<Control>),
    While(Option<Label>, Expr),
    EndDo,
    Exit,
    Cycle,
    Continue,
    Call(Designator),
    Return(Option<Expr>),
    Stop(Rc<[u8]>),
    Pause(Rc<[u8]>),
    InputOutput(Box<InputOutput>),
}

#[derive(Clone, Debug)]
pub enum Declaration {
    Implicit(Vec<(TypeSpec, Vec<RangeInclusive<u8>>)>),
    ImplicitNone,
    /// With any values between slashes.
    Type(TypeSpec, Vec<Declarator>, Vec<DataSet>),
    Dimension(Vec<Declarator>),
    Common {
        is_task: bool,
        lists: Vec<CommonList>,
    },
    Equivalence(Vec<Vec<Designator>>),
    Parameter(Vec<(Name, Expr)>),
    External(Vec<Name>),
    Intrinsic(Vec<Name>),
    /// The names of common blocks are left out, since those are always kept.
    Save(Vec<Name>),
    SaveAll,
}

impl Expr {
    /// The name, if that is all that it is.
    pub fn as_name(&self) -> Option<&Name> {
        match &self.form {
            Form::Designator(designator) if designator.is_bare() => Some(&designator.name),
            _ => None,
        }
    }
}

impl Designator {
    pub fn is_bare(&self) -> bool {
        self.arguments.is_none() && self.substring.is_none()
    }
}

impl From<Name> for Designator {
    fn from(name: Name) -> Self {
        Self {
            span: name.span,
            name,
            arguments: None,
            substring: None,
        }
    }
}

impl From<Designator> for Expr {
    fn from(designator: Designator) -> Self {
        let span = designator.span;
        let form = Form::Designator(designator);
        Self { form, span }
    }
}
