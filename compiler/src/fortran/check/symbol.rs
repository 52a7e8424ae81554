//! The symbol table. Most names get their meaning from their first use.

use std::rc::Rc;

use super::{Checker, refuse};
use crate::diagnostic::{Diagnostic, Result};
use crate::fortran::syntax;
use crate::fortran::tree::{
    Action, Bounds, Expr, Kind, Name, Reference, Role, Statement, Type, Variable, VariableId,
};

const MOST_DIMENSIONS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declared {
    pub ty: Type,
    /// Of a character: absent for `*(*)`.
    pub length: Option<u32>,
}

impl Declared {
    pub fn of(ty: Type) -> Self {
        let length = Some(1);
        Self { ty, length }
    }

    pub fn by_first_letter() -> [Option<Self>; 26] {
        std::array::from_fn(|letter| match b'A' + letter as u8 {
            b'I'..=b'N' => Some(Self::of(Type::Integer)),
            _ => Some(Self::of(Type::Real)),
        })
    }
}

pub struct Symbol {
    pub name: Name,
    pub declared: Option<Declared>,
    pub bounds: Vec<syntax::Bounds>,
    pub role: Role,
    pub is_saved: bool,
    pub meaning: Meaning,
}

#[derive(Clone)]
pub enum Meaning {
    Undecided,
    Variable(VariableId),
    Constant(Expr),
    External,
    Intrinsic,
    /// A statement function, with its dummies.
    Formula(Rc<(Vec<Name>, syntax::Expr)>),
    /// Its declaration was refused, so its uses need no errors of their own.
    Faulty,
}

impl Checker<'_, '_> {
    pub(super) fn symbol(&mut self, name: &Name) -> &mut Symbol {
        let entry = self.symbols.entry(Rc::clone(&name.text));
        entry.or_insert_with(|| Symbol {
            name: name.clone(),
            declared: None,
            bounds: Vec::new(),
            role: Role::Local,
            is_saved: false,
            meaning: Meaning::Undecided,
        })
    }

    pub(super) fn define(&mut self, name: &Name, meaning: Meaning) -> Result<()> {
        let symbol = self.symbol(name);
        if !matches!(symbol.meaning, Meaning::Undecided) || !symbol.bounds.is_empty() {
            return refuse(
                name.span,
                format!("`{}` already has another meaning", name.text),
            );
        }
        symbol.meaning = meaning;
        Ok(())
    }

    pub(super) fn type_of(&mut self, name: &Name) -> Result<Declared> {
        let implicit = self.implicit[usize::from(name.text.as_bytes()[0] - b'A')];
        self.symbol(name).declared.or(implicit).ok_or_else(|| {
            Diagnostic::new(name.span, format!("`{}` has no type", name.text))
                .help("under `IMPLICIT NONE` every name must be declared")
        })
    }

    /// The variable of this name, which is made at its first use.
    pub(super) fn variable(&mut self, name: &Name) -> Result<VariableId> {
        let meaning = self.symbol(name).meaning.clone();
        let what = match meaning {
            Meaning::Undecided => return self.make_variable(name),
            Meaning::Variable(id) if self.unit.variables[id].role != Role::Procedure => {
                return Ok(id);
            }
            Meaning::Faulty => return Err(Diagnostic::CONSEQUENCE),
            Meaning::Constant(_) => "a constant",
            _ => "a procedure",
        };
        refuse(
            name.span,
            format!("`{}` is {what}, and not a variable", name.text),
        )
    }

    /// The variable of a dummy argument, which may be a procedure.
    pub(super) fn dummy(&mut self, name: &Name) -> Result<VariableId> {
        match self.symbol(name).meaning {
            Meaning::Variable(id) => Ok(id),
            Meaning::External => Ok(self.dummy_procedure(name)),
            _ => self.variable(name),
        }
    }

    pub(super) fn dummy_procedure(&mut self, name: &Name) -> VariableId {
        let id = self.temporary(Declared::of(Type::Integer), name).variable;
        self.unit.variables[id].role = Role::Procedure;
        self.symbol(name).meaning = Meaning::Variable(id);
        id
    }

    /// A new variable that the source cannot name.
    pub(super) fn temporary(
        &mut self,
        Declared { ty, length }: Declared,
        name: &Name,
    ) -> Reference {
        let variable = self.unit.variables.push(Variable {
            name: name.clone(),
            ty,
            length,
            bounds: Vec::new(),
            role: Role::Temporary,
            is_saved: false,
            is_located: false,
            is_named: false,
        });
        Reference::whole(variable, name.span)
    }

    /// Has `code` put a value in a temporary, unless it is a constant, and returns what reads it.
    pub(super) fn held(&mut self, value: Expr, code: &mut Vec<Statement>) -> Expr {
        let (ty, span) = (value.ty, value.span);
        if value.as_word().is_some() {
            return value;
        }
        let text = "value".into();
        let temporary = self.temporary(Declared::of(ty), &Name { text, span });
        let action = Action::Assign(temporary.clone(), value);
        code.push(Statement { action, span });
        let kind = Kind::Load(temporary);
        Expr { kind, ty, span }
    }

    fn make_variable(&mut self, name: &Name) -> Result<VariableId> {
        let outcome = self.type_of(name).and_then(|declared| {
            let (id, saves_all) = (self.temporary(declared, name).variable, self.saves_all);
            let symbol = self.symbol(name);
            symbol.meaning = Meaning::Variable(id);
            let (name, role, bounds) = (symbol.name.clone(), symbol.role, symbol.bounds.clone());
            let is_saved = role == Role::Local && (symbol.is_saved || saves_all);
            if role == Role::Local && declared.length.is_none() {
                return refuse(
                    name.span,
                    "only a dummy, a function or a constant can have the length `(*)`",
                );
            }
            if bounds.len() > MOST_DIMENSIONS {
                return refuse(
                    name.span,
                    format!("an array has at most {MOST_DIMENSIONS} dimensions"),
                );
            }
            let bounds = self.bounds(id, &name, role, &bounds)?;
            let variable = &mut self.unit.variables[id];
            (variable.name, variable.role) = (name, role);
            (variable.bounds, variable.is_saved) = (bounds, is_saved);
            Ok(id)
        });
        outcome.inspect_err(|_| self.symbol(name).meaning = Meaning::Faulty)
    }

    fn bounds(
        &mut self,
        id: VariableId,
        name: &Name,
        role: Role,
        written: &[syntax::Bounds],
    ) -> Result<Vec<Bounds>> {
        let (mut all, mut prologue) = (Vec::new(), Vec::new());
        for (dimension, syntax::Bounds { low, high }) in (1..).zip(written) {
            let mut bound = |written: &Option<syntax::Expr>| {
                let value = written.as_ref().map(|it| self.integer(it)).transpose()?;
                Ok(value.map(|value| self.held(value, &mut prologue)))
            };
            let (low, mut high) = (bound(low)?, bound(high)?);
            let is_last_of_dummy = role == Role::Dummy && dimension == written.len();
            // Before there was a `*`, a dummy of unknown size was declared with a 1.
            high.take_if(|high| is_last_of_dummy && low.is_none() && high.as_word() == Some(1));
            let low = low.unwrap_or(Expr::integer(1, name.span));
            let bounds = Bounds { low, high };
            if bounds.high.is_none() && !is_last_of_dummy {
                return refuse(
                    name.span,
                    "only the last dimension of a dummy can end in `*`",
                );
            }
            if role != Role::Dummy && bounds.extent().is_none() {
                return refuse(
                    name.span,
                    format!(
                        "`{}` is not a dummy, so its bounds must be constants",
                        name.text
                    ),
                );
            }
            if bounds.extent().is_some_and(|extent| extent < 1) {
                return refuse(name.span, "an upper bound is below its lower bound");
            }
            all.push(bounds);
        }
        self.adjustments.insert(id, prologue);
        Ok(all)
    }
}
