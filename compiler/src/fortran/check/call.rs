//! References to functions, and `CALL`.

use std::rc::Rc;

use super::symbol::Meaning;
use super::{Checker, intrinsic, refuse};
use crate::diagnostic::{Diagnostic, Result};
use crate::fortran::library::{self, Service};
use crate::fortran::syntax::{self, Designator, Form};
use crate::fortran::tree::{
    Action, Argument, Call, Callee, Expr, Kind, Name, Operator, Reference, Role, Type,
};
use crate::source::Span;

impl Checker<'_, '_> {
    /// A name with arguments that is not an array.
    pub(super) fn function(
        &mut self,
        name: &Name,
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Result<Expr> {
        let is_defined = self.context.directory.defined(&name.text).is_some();
        let symbol = self.symbol(name);
        let built_in = match (symbol.meaning.clone(), symbol.role) {
            (Meaning::Faulty, _) => return Err(Diagnostic::CONSEQUENCE),
            (Meaning::Formula(formula), _) => return self.expand(name, &formula, arguments, span),
            (_, Role::Dummy | Role::Result) => None,
            (Meaning::Intrinsic, _) => intrinsic::named(&name.text),
            (Meaning::External, _) if is_defined => None,
            _ if is_defined => intrinsic::standard(&name.text),
            _ if let ("LOC", [variable]) = (&*name.text, arguments) => {
                let variable = self.value_or_array(variable)?;
                return self.location(variable);
            }
            _ if let Some(service) = library::function(&name.text) => {
                return self.service(service, name, arguments, span);
            }
            _ => intrinsic::named(&name.text),
        };
        if let Some(built_in) = built_in {
            let arguments = self.expressions(arguments)?;
            return self.intrinsic(built_in, name, arguments, span);
        }
        let (callee, declared) = (self.callee(name)?, self.type_of(name)?);
        let Some(result_length) = declared.length else {
            return refuse(
                name.span,
                "the caller of a function must declare its length",
            );
        };
        let call = Call {
            callee,
            arguments: self.arguments(arguments)?,
            gives: Some(declared.ty),
            result_length,
            span,
        };
        Ok(self.record(call, declared.ty))
    }

    pub(super) fn call(&mut self, written: &Designator) -> Result<Action> {
        let (name, span) = (&written.name, written.span);
        let (mut arguments, mut returns) = (Vec::new(), Vec::new());
        for argument in written.arguments.iter().flatten() {
            match argument.form {
                Form::Label(label) => {
                    returns.push((returns.len() as i64 + 1, self.destination(label)?));
                }
                _ => arguments.push(argument.clone()),
            }
        }
        let is_own = self.context.directory.defined(&name.text).is_some()
            || self.symbol(name).role != Role::Local;
        let value = match library::subroutine(&name.text).filter(|_| !is_own) {
            Some(service) => self.service(service, name, &arguments, span)?,
            None if !is_own && &*name.text == "TSKSTART" => self.task(&arguments, span)?,
            None if !is_own && &*name.text == "EXIT" => return Ok(Self::stop(Rc::default(), span)),
            None => {
                let call = Call::new(self.callee(name)?, self.arguments(&arguments)?, span);
                self.record(call, Type::Integer)
            }
        };
        Ok(match returns.is_empty() {
            true => Action::Evaluate(value),
            false => Action::Switch(value, returns),
        })
    }

    fn record(&mut self, call: Call, ty: Type) -> Expr {
        let (span, call) = (call.span, Rc::new(call));
        self.unit.calls.push(Rc::clone(&call));
        let kind = Kind::Call(call);
        Expr { kind, ty, span }
    }

    fn callee(&mut self, name: &Name) -> Result<Callee> {
        if self
            .unit
            .entries
            .iter()
            .any(|entry| entry.name.text == name.text)
            && self.symbol(name).role != Role::Dummy
        {
            return refuse(
                name.span,
                format!(
                    "`{}` calls itself, and Fortran 77 has no recursion",
                    name.text
                ),
            );
        }
        let symbol = self.symbol(name);
        match (symbol.meaning.clone(), symbol.role) {
            (Meaning::Variable(id), _) if self.unit.variables[id].role == Role::Procedure => {
                Ok(Callee::Dummy(id))
            }
            (Meaning::Undecided | Meaning::External, Role::Dummy) => {
                Ok(Callee::Dummy(self.dummy_procedure(name)))
            }
            (Meaning::Variable(id), Role::Dummy) => Err(self.wrong_rank(id, name.span)),
            (Meaning::Constant(_), _) => {
                refuse(name.span, format!("`{}` is a constant", name.text))
            }
            _ => Ok(Callee::Procedure(self.context.directory.named(name))),
        }
    }

    fn arguments(&mut self, written: &[syntax::Expr]) -> Result<Vec<Argument>> {
        written.iter().map(|it| self.argument(it)).collect()
    }

    fn argument(&mut self, written: &syntax::Expr) -> Result<Argument> {
        let is_bound = |name: &&Name| self.bindings.iter().any(|it| it.0 == name.text);
        if let Some(name) = written.as_name().filter(|name| !is_bound(name)) {
            let symbol = self.symbol(name);
            match (symbol.meaning.clone(), symbol.role) {
                (Meaning::Intrinsic, _) => {
                    return Ok(Argument::Procedure(self.context.directory.intrinsic(name)));
                }
                (Meaning::External, Role::Local) => {
                    return Ok(Argument::Procedure(self.context.directory.named(name)));
                }
                (Meaning::External | Meaning::Variable(_), Role::Dummy) => {
                    let id = self.dummy(name)?;
                    let variable = self.load(Reference::whole(id, name.span));
                    if self.unit.variables[id].role == Role::Procedure {
                        return Ok(Argument::Value(variable));
                    }
                }
                _ => {}
            }
        }
        self.value_or_array(written).map(Argument::Reference)
    }

    /// Writes a statement function out.
    fn expand(
        &mut self,
        name: &Name,
        (dummies, body): &(Vec<Name>, syntax::Expr),
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Result<Expr> {
        if dummies.len() != arguments.len() {
            return refuse(
                span,
                format!("`{}` takes {} arguments", name.text, dummies.len()),
            );
        }
        let (mut assignments, mut bindings) = (Vec::new(), Vec::new());
        for (dummy, argument) in dummies.iter().zip(self.expressions(arguments)?) {
            let declared = self.type_of(dummy)?;
            let mut value = self.converted(argument, declared.ty)?;
            if value.as_word().is_none() {
                let temporary = self.temporary(declared, dummy);
                let bound = self.load(temporary.clone());
                assignments.push((temporary, std::mem::replace(&mut value, bound)));
            }
            bindings.push((Rc::clone(&dummy.text), value));
        }
        let outer = std::mem::replace(&mut self.bindings, bindings);
        let (declared, value) = (self.type_of(name)?, self.expression(body)?);
        self.bindings = outer;
        let mut value = self.converted(value, declared.ty)?;
        if declared.ty == Type::Character {
            let result = self.temporary(declared, name);
            let padded = self.load(result.clone());
            assignments.push((result, std::mem::replace(&mut value, padded)));
        }
        let (kind, ty) = (Kind::Let(assignments, value.into()), declared.ty);
        Ok(Expr { kind, ty, span })
    }

    /// The address of a variable, which must then stay in memory.
    pub(super) fn location(&mut self, variable: Expr) -> Result<Expr> {
        let span = variable.span;
        let Some(reference) = variable.as_reference() else {
            return refuse(span, "only a variable has an address");
        };
        self.unit.variables[reference.variable].is_located = true;
        Ok(Expr::apply(
            Operator::Location,
            Type::Integer,
            vec![variable],
            span,
        ))
    }

    /// A routine of the library that has effects. Arguments that it has no use for are optional.
    fn service(
        &mut self,
        service: &Service,
        name: &Name,
        written: &[syntax::Expr],
        span: Span,
    ) -> Result<Expr> {
        let Some(used) = written.get(..service.arguments) else {
            return refuse(
                span,
                format!("`{}` takes {} arguments", name.text, service.arguments),
            );
        };
        let mut arguments = Vec::new();
        for argument in used {
            arguments.push(match self.value_or_array(argument)? {
                text if text.ty == Type::Character => {
                    return refuse(text.span, "expected a number");
                }
                variable @ Expr {
                    kind: Kind::Load(_),
                    ..
                } => Argument::Value(self.location(variable)?),
                value => Argument::Reference(value),
            });
        }
        Ok(self.record(
            Call::new(Callee::Runtime(service.routine), arguments, span),
            service.gives,
        ))
    }

    /// `TSKSTART(control, procedure, arguments...)`
    fn task(&mut self, written: &[syntax::Expr], span: Span) -> Result<Expr> {
        let mut arguments = self.arguments(written)?;
        let [
            Argument::Reference(Expr {
                kind: Kind::Load(_),
                ..
            }),
            Argument::Procedure(procedure),
            ..,
        ] = arguments[..]
        else {
            return refuse(
                span,
                "`TSKSTART` takes a control array, then a subroutine that is declared EXTERNAL",
            );
        };
        arguments.remove(1);
        for argument in &arguments {
            if let Argument::Reference(Expr {
                kind: Kind::Load(variable),
                ..
            }) = argument
            {
                self.unit.variables[variable.variable].is_located = true;
            }
        }
        Ok(self.record(
            Call::new(Callee::Task(procedure), arguments, span),
            Type::Integer,
        ))
    }
}

impl Call {
    pub fn new(callee: Callee, arguments: Vec<Argument>, span: Span) -> Self {
        Self {
            callee,
            arguments,
            gives: None,
            result_length: 1,
            span,
        }
    }
}
