//! The checker: from the statements of a unit to its typed tree.

mod call;
mod control;
mod data;
mod declaration;
mod expression;
mod fold;
mod fold_double;
mod intrinsic;
mod io;
mod operator;
mod statement;
mod symbol;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sim_core::Definition;

use self::control::Construct;
use self::symbol::{Declared, Symbol};
use super::files::UnitText;
use super::procedures::Directory;
use super::syntax::{self, Directive, Kind};
use super::tree::{
    Action, Entry, Expr, Label, Name, Role, Statement, Type, Unit, UnitKind, VariableId,
};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::source::Span;

/// The most operands and values of `DATA` in a program, with each statement function written out.
pub const MOST_OPERANDS: u32 = 2_000_000;

/// Above any label that the source can have.
const FIRST_OWN_LABEL: Label = 100_000;

/// What the checkers of all units share.
pub struct Context<'a> {
    pub directory: &'a mut Directory,
    pub errors: &'a mut Diagnostics,
    /// The type that `DOUBLE PRECISION` stands for.
    pub double: Type,
    pub operands_left: u32,
    /// The values that some `PARAMETER`s are given from outside, and the names of those that were found.
    pub definitions: &'a [Definition],
    pub claimed: BTreeSet<&'a str>,
}

pub struct Checker<'c, 'a> {
    context: &'c mut Context<'a>,
    unit: Unit,
    symbols: BTreeMap<Rc<str>, Symbol>,
    /// The type that goes with each first letter.
    implicit: [Option<Declared>; 26],
    saves_all: bool,
    /// The assignments that set the bounds of each adjustable array.
    adjustments: BTreeMap<VariableId, Vec<Statement>>,
    /// What the dummies of a statement function stand for, or the variables of `DATA`'s loops.
    bindings: Vec<(Rc<str>, Expr)>,
    /// How deep the checker is in an expression.
    depth: u32,
    labels: BTreeMap<Label, Rc<syntax::Statement>>,
    /// The labels that some `ASSIGN` names.
    assigned: BTreeSet<Label>,
    next_label: Label,
    /// The statements so far of the innermost construct.
    code: Vec<Statement>,
    constructs: Vec<Construct>,
    has_executables: bool,
    /// The directive for the next loop, and whether `NOVECTOR` is in force.
    directive: Option<Directive>,
    is_scalar: bool,
}

impl<'c, 'a> Checker<'c, 'a> {
    pub fn new(context: &'c mut Context<'a>) -> Self {
        Self {
            context,
            unit: Unit::default(),
            symbols: BTreeMap::new(),
            implicit: Declared::by_first_letter(),
            saves_all: false,
            adjustments: BTreeMap::new(),
            bindings: Vec::new(),
            depth: 0,
            labels: BTreeMap::new(),
            assigned: BTreeSet::new(),
            next_label: FIRST_OWN_LABEL,
            code: Vec::new(),
            constructs: Vec::new(),
            has_executables: false,
            directive: None,
            is_scalar: false,
        }
    }

    /// Errors are left in the context, and the unit is then incomplete.
    pub fn unit(mut self, text: &UnitText) -> Unit {
        let is_code = |it: &&Rc<syntax::Statement>| !matches!(it.kind, Kind::Directive(_));
        let first = text.iter().find(is_code).expect("a unit has its END");
        self.begin(first);
        for statement in text {
            self.recover(|it| it.note_labels(statement));
            self.recover(|it| it.declare(statement, Rc::ptr_eq(statement, first)));
        }
        self.settle_declarations(text);
        for statement in text {
            self.labelled_statement(statement);
        }
        self.finish_constructs();
        self.finish_entries(text);
        self.unit.body = self.code;
        self.unit
    }

    /// Says what kind of unit this is. A main program need not have a heading.
    fn begin(&mut self, first: &syntax::Statement) {
        let unnamed = |text: &str| Name {
            text: text.into(),
            span: first.span,
        };
        let (kind, name) = match &first.kind {
            Kind::Subroutine(_) => return self.unit.kind = UnitKind::Subroutine,
            Kind::Function(..) => return self.unit.kind = UnitKind::Function,
            Kind::BlockData => (UnitKind::BlockData, unnamed("BLOCK DATA")),
            Kind::Program(name) => (UnitKind::Program, name.clone()),
            _ => (UnitKind::Program, unnamed("MAIN")),
        };
        self.unit.kind = kind;
        self.enter(&name);
    }

    /// Begins an entry here. Its dummies are known only at the end, since use tells what they are.
    fn enter(&mut self, name: &Name) {
        let start = self.new_label();
        self.jump_to(start);
        self.emit(Action::Label(start), name.span);
        self.unit.entries.push(Entry {
            name: name.clone(),
            dummies: Vec::new(),
            result: None,
            prologue: Vec::new(),
            start,
        });
    }

    fn finish_entries(&mut self, text: &UnitText) {
        let headings = text.iter().filter_map(|statement| match &statement.kind {
            Kind::Subroutine(heading) | Kind::Function(_, heading) | Kind::Entry(heading) => {
                Some(heading)
            }
            _ => None,
        });
        for (index, heading) in (0..self.unit.entries.len()).zip(headings) {
            let names = heading.dummies.iter().flatten();
            let dummies =
                Vec::from_iter(names.filter_map(|name| self.recover(|it| it.dummy(name))));
            let is_function = self.symbol(&heading.name).role == Role::Result;
            let result = is_function.then(|| self.recover(|it| it.variable(&heading.name)));
            let prologue = dummies.iter().filter_map(|it| self.adjustments.get(it));
            let entry = &mut self.unit.entries[index];
            entry.prologue = prologue.flatten().cloned().collect();
            (entry.dummies, entry.result) = (dummies, result.flatten());
        }
    }

    fn recover<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let outcome = work(self);
        self.bindings.clear();
        self.depth = 0;
        self.context.errors.recover(outcome)
    }

    fn emit(&mut self, action: Action, span: Span) {
        self.code.push(Statement { action, span });
    }

    /// Counts an operand or a value towards the limit.
    fn spend(&mut self, span: Span) -> Result<()> {
        let left = &mut self.context.operands_left;
        *left = left.checked_sub(1).ok_or(Diagnostic::CONSEQUENCE)?;
        match left {
            0 => refuse(
                span,
                format!("a program may have at most {MOST_OPERANDS} operands and values"),
            ),
            _ => Ok(()),
        }
    }
}

fn refuse<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::new(span, message))
}
