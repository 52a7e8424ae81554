//! Expressions, and references to variables.

use super::symbol::Meaning;
use super::{Checker, refuse};
use crate::diagnostic::{Diagnostic, Result};
use crate::fortran::syntax::{self, Designator, Form};
use crate::fortran::tree::{Expr, Kind, Operator, Reference, Type, VariableId};
use crate::source::Span;

/// The most operators within one another. A sum of so many terms is that deep.
const MOST_DEPTH: u32 = 5_000;

impl Checker<'_, '_> {
    /// A single value.
    pub(super) fn expression(&mut self, written: &syntax::Expr) -> Result<Expr> {
        let value = self.value_or_array(written)?;
        value
            .as_reference()
            .map_or(Ok(()), |it| self.require_single(it))?;
        Ok(value)
    }

    pub(super) fn value_or_array(&mut self, written: &syntax::Expr) -> Result<Expr> {
        let span = written.span;
        self.spend(span)?;
        if self.depth == MOST_DEPTH {
            return refuse(
                span,
                format!("an expression may be at most {MOST_DEPTH} operators deep"),
            );
        }
        self.depth += 1;
        let value = match &written.form {
            Form::Word(ty, word) => Expr::word(*ty, *word, span),
            Form::Double {
                numeral,
                is_quadruple,
            } => {
                let ty = if *is_quadruple {
                    Type::Double
                } else {
                    self.context.double
                };
                let too_large = || Diagnostic::new(span, "this number is too large for a word");
                Expr::real(numeral, ty, span).ok_or_else(too_large)?
            }
            Form::Text(text) => Expr::text(text.clone(), span),
            Form::Designator(designator) => self.designator(designator)?,
            Form::Bracketed(inside) => match self.expression(inside)? {
                variable @ Expr {
                    kind: Kind::Load(_),
                    ty,
                    ..
                } => Expr::apply(Operator::Retype, ty, vec![variable], span),
                value => value,
            },
            Form::Apply(operator, operands) => {
                let operands = self.expressions(operands)?;
                self.operation(*operator, operands, span)?
            }
            Form::Label(_) => return refuse(span, "only a `CALL` can pass a label"),
        };
        self.depth -= 1;
        Ok(value)
    }

    pub(super) fn expressions(&mut self, written: &[syntax::Expr]) -> Result<Vec<Expr>> {
        written.iter().map(|it| self.expression(it)).collect()
    }

    /// A subscript or the like. As on the Cray, a real is cut to an integer.
    pub(super) fn integer(&mut self, written: &syntax::Expr) -> Result<Expr> {
        match self.expression(written)? {
            value if value.ty.is_numeric() => self.converted(value, Type::Integer),
            value => Err(mismatch(&value, "an integer")),
        }
    }

    pub(super) fn constant_integer(&mut self, written: &syntax::Expr) -> Result<i64> {
        let value = self.integer(written)?.as_word();
        value.map_or_else(|| refuse(written.span, "this must be a constant"), Ok)
    }

    pub(super) fn condition(&mut self, written: &syntax::Expr) -> Result<Expr> {
        let value = self.expression(written)?;
        self.converted(value, Type::Logical)
    }

    fn designator(&mut self, written: &Designator) -> Result<Expr> {
        let (name, span) = (&written.name, written.span);
        let bound = self
            .bindings
            .iter()
            .rfind(|it| it.0 == name.text)
            .map(|it| it.1.clone());
        let symbol = self.symbol(name);
        let value = match (bound, &symbol.meaning, &written.arguments) {
            (Some(value), _, None) => value,
            (_, Meaning::Constant(value), None) => value.clone(),
            (_, _, Some(arguments)) if symbol.bounds.is_empty() && written.substring.is_none() => {
                return self.function(name, arguments, span);
            }
            _ => return self.reference(written).map(|it| self.load(it)),
        };
        match (value.kind, &written.substring) {
            (Kind::Load(whole), _) => self
                .qualified(whole.variable, written)
                .map(|it| self.load(it)),
            (kind, None) => Ok(Expr {
                kind,
                span,
                ..value
            }),
            (_, Some(_)) => refuse(span, "a constant has no substrings"),
        }
    }

    pub(super) fn load(&self, reference: Reference) -> Expr {
        Expr {
            ty: self.unit.variables[reference.variable].ty,
            span: reference.span,
            kind: Kind::Load(reference),
        }
    }

    /// A variable, an element, a substring or a whole array.
    fn reference(&mut self, written: &Designator) -> Result<Reference> {
        let variable = self.variable(&written.name)?;
        self.qualified(variable, written)
    }

    /// What is to be given a single value.
    pub(super) fn target(&mut self, written: &Designator) -> Result<Reference> {
        let reference = self.reference(written)?;
        self.require_single(&reference).map(|()| reference)
    }

    fn qualified(&mut self, variable: VariableId, written: &Designator) -> Result<Reference> {
        let (span, declared) = (written.span, &mut self.unit.variables[variable]);
        declared.is_named = true;
        let subscripts = written.arguments.as_deref().unwrap_or_default();
        let is_whole_array = written.is_bare();
        if !is_whole_array
            && (subscripts.len() != declared.bounds.len()
                || written.arguments.is_some() && subscripts.is_empty())
        {
            return Err(self.wrong_rank(variable, span));
        }
        if written.substring.is_some() && declared.ty != Type::Character {
            return refuse(
                span,
                format!(
                    "`{}` is not CHARACTER, so it has no substrings",
                    declared.name.text
                ),
            );
        }
        let mut reference = Reference::whole(variable, span);
        reference.subscripts = subscripts
            .iter()
            .map(|it| self.integer(it))
            .collect::<Result<_>>()?;
        if let Some([first, last]) = written.substring.as_deref() {
            let first = first
                .as_ref()
                .map_or(Ok(Expr::integer(1, span)), |it| self.integer(it))?;
            let last = last.as_ref().map(|it| self.integer(it)).transpose()?;
            reference.substring = Some((first, last).into());
        }
        Ok(reference)
    }

    pub(super) fn is_whole_array(&self, reference: &Reference) -> bool {
        reference.subscripts.len() < self.unit.variables[reference.variable].bounds.len()
    }

    fn require_single(&self, reference: &Reference) -> Result<()> {
        match self.is_whole_array(reference) {
            true => Err(self.wrong_rank(reference.variable, reference.span)),
            false => Ok(()),
        }
    }

    pub(super) fn wrong_rank(&self, variable: VariableId, span: Span) -> Diagnostic {
        let variable = &self.unit.variables[variable];
        let name = &variable.name.text;
        match variable.bounds.len() {
            0 => Diagnostic::new(span, format!("`{name}` is not an array"))
                .help("declare its bounds; a statement function must come before the executable statements"),
            1 => Diagnostic::new(span, format!("`{name}` needs one subscript")),
            rank => Diagnostic::new(span, format!("`{name}` needs {rank} subscripts")),
        }
    }
}

pub fn mismatch(found: &Expr, wanted: &str) -> Diagnostic {
    Diagnostic::new(
        found.span,
        format!("expected {wanted}, but this is {}", found.ty.name()),
    )
}
