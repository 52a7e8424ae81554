//! Headings and specification statements.

use std::rc::Rc;

use sim_core::Constant;

use super::symbol::{Declared, Meaning};
use super::{Checker, intrinsic, refuse};
use crate::diagnostic::{Diagnostic, Result};
use crate::fortran::files::UnitText;
use crate::fortran::syntax::{
    self, CommonList, Declaration, Declarator, Heading, Kind, Length, TypeSpec,
};
use crate::fortran::tree::{
    self, Common, Expr, Name, Operator, Role, Type, UnitKind, VariableId, truth,
};
use crate::source::Span;

/// The most characters in a variable.
const LONGEST_TEXT: i64 = 1 << 24;

impl Checker<'_, '_> {
    /// The first pass, which learns all that the unit says about its names.
    pub(super) fn declare(&mut self, statement: &syntax::Statement, is_first: bool) -> Result<()> {
        match &statement.kind {
            Kind::Program(_) | Kind::BlockData | Kind::Subroutine(_) | Kind::Function(..)
                if !is_first =>
            {
                refuse(statement.span, "the unit before this one has no `END`")
            }
            Kind::Entry(_) if matches!(self.unit.kind, UnitKind::Program | UnitKind::BlockData) => {
                refuse(
                    statement.span,
                    "only a subroutine or a function can have an `ENTRY`",
                )
            }
            Kind::Subroutine(heading) | Kind::Function(_, heading) | Kind::Entry(heading) => {
                self.heading(heading)
            }
            Kind::Declaration(declaration) => self.declaration(declaration),
            _ => Ok(()),
        }
    }

    fn heading(&mut self, Heading { name, dummies }: &Heading) -> Result<()> {
        if self.unit.kind == UnitKind::Function {
            self.symbol(name).role = Role::Result;
        }
        let named = Vec::from_iter(dummies.iter().flatten());
        for (count, dummy) in named.iter().enumerate() {
            let is_repeated = named[..count].iter().any(|it| it.text == dummy.text);
            if is_repeated || self.symbol(dummy).role == Role::Result {
                return refuse(
                    dummy.span,
                    format!("`{}` is in the heading already", dummy.text),
                );
            }
            self.symbol(dummy).role = Role::Dummy;
        }
        Ok(())
    }

    fn declaration(&mut self, declaration: &Declaration) -> Result<()> {
        match declaration {
            Declaration::ImplicitNone => self.implicit = [None; 26],
            Declaration::Implicit(rules) => {
                for (spec, ranges) in rules {
                    let declared = self.declared(spec.ty, spec.length.as_ref())?;
                    for letter in ranges.iter().cloned().flatten() {
                        self.implicit[usize::from(letter - b'A')] = Some(declared);
                    }
                }
            }
            Declaration::Type(spec, declarators, _) => {
                for declarator in declarators {
                    self.recover(|it| it.give_bounds(declarator));
                    self.recover(|it| {
                        it.give_type(&declarator.name, spec, declarator.length.as_ref())
                    });
                }
            }
            Declaration::Dimension(declarators) => {
                declarators.iter().try_for_each(|it| self.give_bounds(it))?;
            }
            Declaration::Common { lists, .. } => {
                let mut members = lists.iter().flat_map(|list| &list.members);
                members.try_for_each(|it| self.give_bounds(it))?;
            }
            Declaration::Parameter(definitions) => {
                for (name, value) in definitions {
                    let constant = self.recover(|it| it.parameter(name, value));
                    self.define(name, constant.map_or(Meaning::Faulty, Meaning::Constant))?;
                }
            }
            Declaration::External(names) => names
                .iter()
                .try_for_each(|it| self.define(it, Meaning::External))?,
            Declaration::Intrinsic(names) => {
                for name in names {
                    if intrinsic::named(&name.text).is_none() {
                        return refuse(name.span, format!("there is no intrinsic `{}`", name.text));
                    }
                    self.define(name, Meaning::Intrinsic)?;
                }
            }
            Declaration::Save(names) => names
                .iter()
                .for_each(|name| self.symbol(name).is_saved = true),
            Declaration::SaveAll => self.saves_all = true,
            Declaration::Equivalence(_) => {}
        }
        Ok(())
    }

    /// What a type of the source stands for.
    pub(super) fn in_program(&self, ty: Type) -> Type {
        match ty {
            Type::Double => self.context.double,
            _ => ty,
        }
    }

    /// As on the Cray, the length of a number changes nothing, but `REAL*16` is double precision.
    fn declared(&mut self, ty: Type, length: Option<&Length>) -> Result<Declared> {
        let ty = self.in_program(ty);
        let written = match length {
            None => return Ok(Declared::of(ty)),
            Some(Length::Assumed) => return Ok(Declared { ty, length: None }),
            Some(Length::Given(written)) => written,
        };
        match (ty, self.constant_integer(written)?) {
            (Type::Character, length @ 1..=LONGEST_TEXT) => Ok(Declared {
                ty,
                length: Some(length as u32),
            }),
            (Type::Character, _) => refuse(
                written.span,
                format!("a length is from 1 to {LONGEST_TEXT}"),
            ),
            (Type::Real, 16) => Ok(Declared::of(Type::Double)),
            _ => Ok(Declared::of(ty)),
        }
    }

    fn give_type(&mut self, name: &Name, spec: &TypeSpec, own: Option<&Length>) -> Result<()> {
        let declared = self.declared(spec.ty, own.or(spec.length.as_ref()))?;
        match self.symbol(name).declared.replace(declared) {
            Some(earlier) if earlier != declared => refuse(
                name.span,
                format!("`{}` already has another type", name.text),
            ),
            _ => Ok(()),
        }
    }

    fn give_bounds(&mut self, Declarator { name, bounds, .. }: &Declarator) -> Result<()> {
        let symbol = self.symbol(name);
        if bounds.is_empty() {
            return Ok(());
        }
        if !symbol.bounds.is_empty()
            || symbol.role == Role::Result
            || !matches!(symbol.meaning, Meaning::Undecided)
        {
            return refuse(
                name.span,
                format!("`{}` cannot be given bounds here", name.text),
            );
        }
        (symbol.name, symbol.bounds) = (name.clone(), bounds.clone());
        Ok(())
    }

    fn parameter(&mut self, name: &Name, written: &syntax::Expr) -> Result<Expr> {
        let (declared, mut value) = (self.type_of(name)?, self.expression(written)?);
        if let Some(given) = self
            .context
            .definitions
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(&name.text))
        {
            self.context.claimed.insert(&given.name);
            let setting = setting(given.value, declared.ty, written.span);
            value = setting.ok_or_else(|| {
                let message = format!("`{}` cannot be set to {}", name.text, given.value);
                Diagnostic::new(name.span, message)
            })?;
        }
        let mut value = self.converted(value, declared.ty)?;
        if let (tree::Kind::Text(text), Some(length)) = (&mut value.kind, declared.length) {
            let mut padded = text.to_vec();
            padded.resize(length as usize, b' ');
            *text = padded.into();
        }
        match value.bytes() {
            Some(_) => Ok(value),
            None => refuse(written.span, "this is not a constant"),
        }
    }

    /// Makes the variables that have storage whether or not a statement uses them.
    pub(super) fn settle_declarations(&mut self, text: &UnitText) {
        for statement in text {
            // A function's length may be a constant that is defined after its heading.
            if let Kind::Function(Some(spec), heading) = &statement.kind {
                self.recover(|it| it.give_type(&heading.name, spec, None));
            }
        }
        let arrays = self.symbols.values().filter(|it| !it.bounds.is_empty());
        for name in Vec::from_iter(arrays.map(|it| it.name.clone())) {
            self.recover(|it| it.variable(&name));
        }
        for statement in text {
            match &statement.kind {
                Kind::Declaration(Declaration::Common { is_task, lists }) => {
                    lists
                        .iter()
                        .for_each(|list| _ = self.recover(|it| it.common(list, *is_task)));
                }
                Kind::Declaration(Declaration::Equivalence(groups)) => {
                    for group in groups {
                        let elements =
                            self.recover(|it| group.iter().map(|one| it.element(one)).collect());
                        self.unit.equivalences.extend(elements);
                    }
                }
                _ => {}
            }
        }
    }

    /// A variable that is to be laid out with others.
    pub(super) fn own_variable(&mut self, name: &Name) -> Result<VariableId> {
        let id = self.variable(name)?;
        match self.unit.variables[id].role {
            Role::Local => Ok(id),
            _ => refuse(
                name.span,
                format!("the storage of `{}` is its caller's", name.text),
            ),
        }
    }

    fn common(&mut self, CommonList { block, members }: &CommonList, is_task: bool) -> Result<()> {
        let members = members.iter().map(|member| self.own_variable(&member.name));
        let members = members.collect::<Result<Vec<_>>>()?;
        let commons = &mut self.unit.commons;
        match commons
            .iter_mut()
            .find(|it| Rc::eq(&it.name.text, &block.text))
        {
            Some(begun) => begun.members.extend(members),
            None => commons.push(Common {
                name: block.clone(),
                is_task,
                members,
            }),
        }
        Ok(())
    }
}

/// The value that a `PARAMETER` of type `ty` is given from outside, if that suits it.
fn setting(given: Constant, ty: Type, span: Span) -> Option<Expr> {
    match (given, ty) {
        (Constant::Integer(integer), _) => Some(Expr::integer(integer.try_into().ok()?, span)),
        (_, Type::Integer) => None,
        (Constant::Bool(holds), _) => Some(Expr::word(Type::Logical, truth(holds), span)),
        // The shortest decimal is what was typed, and a double holds it better than the host does.
        (Constant::Float(real), _) => {
            let ty = if ty == Type::Double { ty } else { Type::Real };
            let size = Expr::real(&format!("{:e}", real.abs()), ty, span)?;
            Some(match real < 0.0 {
                true => Expr::apply(Operator::Negate, ty, vec![size], span),
                false => size,
            })
        }
    }
}
