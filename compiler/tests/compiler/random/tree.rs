//! A generated program. `print` turns it into Rust, and `evaluate` says what that Rust does.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::random::types::{Type, Words};

pub struct Program {
    pub structs: Vec<Type>,
    pub statics: Vec<(Variable, Node)>,
    /// `main` is last.
    pub functions: Vec<Function>,
    /// For each statement that the program can do without, whether it is left in. Outer ones are last.
    pub switches: Vec<Rc<Cell<bool>>>,
    /// The attempts whose first form has been seen to fail.
    pub mistakes: RefCell<Vec<Node>>,
    /// Rust that needs no evaluating, as the operators that use it say what it means.
    pub preamble: &'static str,
}

pub struct Function {
    pub attribute: &'static str,
    pub parameters: Vec<Variable>,
    pub result: Type,
    pub body: Node,
}

#[derive(Clone)]
pub struct Variable {
    /// Unique in the program.
    pub number: usize,
    pub ty: Type,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Static,
    Immutable,
    Mutable,
    /// The variable is a `&mut` to its type.
    Reference,
}

#[derive(Clone)]
pub struct Place {
    pub root: Variable,
    pub path: Vec<Step>,
}

#[derive(Clone)]
pub enum Step {
    Field(usize),
    Index(Node),
}

/// `None` stands for a panic, or for a result that a guest could not hold.
pub type Meaning = dyn Fn(&[Words]) -> Option<Words>;

/// Some Rust, with `$0`, `$1` and so on for its operands, and what it computes from them.
#[derive(Clone)]
pub struct Operator {
    pub text: String,
    pub meaning: Rc<Meaning>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Untried,
    Sound,
    Failed,
}

pub struct Arm {
    /// Inclusive ranges, of which any may match.
    pub patterns: Vec<(i128, i128)>,
    pub guard: Option<Node>,
    pub body: Node,
}

pub type Node = Rc<Expr>;

/// An expression or a statement.
pub enum Expr {
    Read(Place),
    Apply(Operator, Vec<Node>),
    /// Gives a place the operator's result. Operand 0 is the place, and is evaluated last.
    Update(Operator, Place, Vec<Node>),
    /// The first form if running the program shows that it never fails, and otherwise the second.
    Attempt(Node, Node, Cell<Verdict>),
    /// A statement that can be switched off, to make a failing program smaller.
    Optional(Rc<Cell<bool>>, Node),
    /// `&&` if the flag is set, and otherwise `||`.
    Lazy(bool, Node, Node),
    Let(Variable, Node),
    /// `&mut`, as an argument or for a `let`.
    Borrow(Place),
    /// Statements, and perhaps a value.
    Block(Vec<Node>, Option<Node>),
    If(Node, Node, Node),
    Match(Node, Vec<Arm>, Node),
    /// A loop's label has the number of its variable.
    For {
        counter: Variable,
        from: Node,
        to: Node,
        inclusive: bool,
        reversed: bool,
        body: Node,
    },
    /// With no condition, a `loop`.
    While {
        label: usize,
        condition: Option<Node>,
        body: Node,
    },
    Break(usize),
    Continue(usize),
    Return(Node),
    Call(usize, Vec<Node>),
    PutChar(Node),
}

impl From<&Variable> for Place {
    fn from(root: &Variable) -> Self {
        Self {
            root: root.clone(),
            path: Vec::new(),
        }
    }
}

impl Operator {
    pub fn new(
        text: impl Into<String>,
        meaning: impl Fn(&[Words]) -> Option<Words> + 'static,
    ) -> Self {
        Self {
            text: text.into(),
            meaning: Rc::new(meaning),
        }
    }

    pub fn of(&self, operands: &[&Node]) -> Node {
        Rc::new(Expr::Apply(
            self.clone(),
            operands.iter().copied().cloned().collect(),
        ))
    }

    pub fn updating(&self, place: impl Into<Place>, operands: &[&Node]) -> Node {
        Rc::new(Expr::Update(
            self.clone(),
            place.into(),
            operands.iter().copied().cloned().collect(),
        ))
    }
}

pub fn read(place: impl Into<Place>) -> Node {
    Rc::new(Expr::Read(place.into()))
}

pub fn attempt(bold: Node, safe: Node) -> Node {
    Rc::new(Expr::Attempt(bold, safe, Cell::new(Verdict::Untried)))
}

pub fn block(statements: Vec<Node>) -> Node {
    Rc::new(Expr::Block(statements, None))
}

pub fn only_if(condition: Node, statement: Node) -> Node {
    Rc::new(Expr::If(
        condition,
        block(vec![statement]),
        block(Vec::new()),
    ))
}
