//! Calls of functions, methods, constructors and closures.

use super::path::Named;
use super::{Checker, Hint};
use crate::diagnostic::{Diagnostic, Result};
use crate::front::declarations::Brackets;
use crate::front::tree::{Callee, ExprId, Instance, Kind};
use crate::front::types::Type;
use crate::source::Span;

/// The written arguments of one call.
#[derive(Clone, Copy)]
struct Arguments<'a> {
    written: &'a [&'a syn::Expr],
    /// The whole call.
    span: Span,
    hint: Hint<'a>,
}

impl Checker<'_, '_> {
    pub(super) fn call(&mut self, syntax: &syn::ExprCall, hint: Hint) -> Result<ExprId> {
        let span = self
            .start_of(&syntax.func)
            .to(self.span(&syntax.paren_token.span.close()));
        let written = &Vec::from_iter(&syntax.args);
        let arguments = Arguments {
            written,
            span,
            hint,
        };
        let callee = match &*syntax.func {
            syn::Expr::Path(path) => self.named(path.qself.as_ref(), &path.path)?,
            other => Named::Value(self.expression(other)?),
        };
        match callee {
            Named::Function(instance) => self.call_function(instance, None, arguments),
            Named::Value(callee) => self.call_value(callee, arguments),
            Named::Constructor(ty, position)
                if self.brackets(&ty, position)? == Brackets::Round =>
            {
                let types = self.field_types(&ty, position, span)?;
                let fields = self.arguments(arguments, &types, &ty)?;
                let variant = self.variant(&ty, position)?;
                Ok(self.add(Kind::construct(variant, fields), ty, span))
            }
            Named::Constructor(..) => Err(Diagnostic::new(span, "this is not a function")),
        }
    }

    pub(super) fn method_call(&mut self, syntax: &syn::ExprMethodCall) -> Result<ExprId> {
        let receiver = self.expression(&syntax.receiver)?;
        let span = self
            .span(&syntax.method)
            .to(self.span(&syntax.paren_token.span.close()));
        let (method, inherited, receiver) =
            self.method(receiver, &syntax.method.to_string(), span)?;
        let segment = syn::PathSegment {
            ident: syntax.method.clone(),
            arguments: (syntax.turbofish.clone())
                .map_or(syn::PathArguments::None, syn::PathArguments::AngleBracketed),
        };
        let instance = self.instance(method, inherited, &segment, span)?;
        let arguments = Arguments {
            written: &Vec::from_iter(&syntax.args),
            span,
            hint: None,
        };
        self.call_function(instance, Some(receiver), arguments)
    }

    /// A call that the compiler writes, of a function or a trait's method in the library.
    pub(super) fn library_call(
        &mut self,
        path: &str,
        values: Vec<ExprId>,
        span: Span,
    ) -> Result<ExprId> {
        let item = self.solver.declarations.modules.library_item(path);
        let arguments = self.solver.fresh_arguments(item).into();
        let instance = Instance { item, arguments };
        let (parameters, result) = self.signature(&instance, span)?;
        let values = values.into_iter().zip(&parameters).map(|(value, ty)| {
            match self.solver.inference.unify(&self.type_of(value), ty) {
                true => Ok(value),
                false => self.coerce(value, ty),
            }
        });
        let values = values.collect::<Result<_>>()?;
        self.solver
            .require_bounds(item, &instance.arguments, span)?;
        self.solve();
        Ok(self.add(Kind::Call(Callee::Function(instance), values), result, span))
    }

    fn signature(&mut self, instance: &Instance, span: Span) -> Result<(Vec<Type>, Type)> {
        let signature = self.solver.declarations.signature(instance.item)?;
        let mut here = |ty| self.solver.instantiated(ty, &instance.arguments, span);
        Ok((
            signature.parameters.iter().map(&mut here).collect(),
            here(&signature.result),
        ))
    }

    fn call_function(
        &mut self,
        instance: Instance,
        receiver: Option<ExprId>,
        arguments: Arguments,
    ) -> Result<ExprId> {
        let span = arguments.span;
        if self
            .solver
            .declarations
            .item(instance.item)
            .name
            .is("print")
            && let [syn::Expr::Lit(literal)] = arguments.written
            && let syn::Lit::Str(text) = &literal.lit
        {
            return self.print(text.value(), span);
        }
        let (parameters, result) = self.signature(&instance, span)?;
        let receiver = receiver.map(|receiver| self.coerce(receiver, &parameters[0]));
        let mut values = Vec::from_iter(receiver.transpose()?);
        values.extend(self.arguments(arguments, &parameters[values.len()..], &result)?);
        Ok(self.add(Kind::Call(Callee::Function(instance), values), result, span))
    }

    fn call_value(&mut self, callee: ExprId, arguments: Arguments) -> Result<ExprId> {
        let (callee, span) = (self.dereferenced(callee), arguments.span);
        let parameters = Vec::from_iter(arguments.written.iter().map(|_| self.anything()));
        let types = [self.known_type(callee)?, Type::tuple(parameters.clone())];
        let output = self
            .solver
            .declarations
            .modules
            .library_item("ops::Fn::Output");
        let is_callable =
            (self.solver).is_possible(|it| it.require_bounds(output, &types, span).is_ok());
        if !is_callable {
            let (ty, count) = (self.describe(callee), parameters.len());
            let plural = if count == 1 { "" } else { "s" };
            return Err(Diagnostic::new(
                span,
                format!("{ty} cannot be called with {count} argument{plural}"),
            ));
        }
        let name = self.solver.declarations.item(output).name.clone();
        let result = self
            .solver
            .normalised(&Type::Projection(name, types.into()), span);
        let callee = self.borrow(callee, false, span)?;
        let values = self.arguments(arguments, &parameters, &result)?;
        Ok(self.add(Kind::CallValue(callee, values), result, span))
    }

    /// Checks each argument against its type. Closures go last, when most is known of what they
    /// will be given.
    fn arguments(
        &mut self,
        arguments: Arguments,
        types: &[Type],
        result: &Type,
    ) -> Result<Vec<ExprId>> {
        let (given, wanted) = (arguments.written.len(), types.len());
        if given != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format!("this takes {wanted} argument{plural}, not {given}");
            return Err(Diagnostic::new(arguments.span, message));
        }
        let hints = self.solver.probe(|it| {
            arguments.hint.map(|hint| it.inference.unify(result, hint));
            Vec::from_iter(types.iter().map(|ty| it.inference.resolved(ty)))
        });
        let mut values = vec![None; given];
        for are_closures in [false, true] {
            for (position, &written) in arguments.written.iter().enumerate() {
                if matches!(written, syn::Expr::Closure(_)) == are_closures {
                    self.solve();
                    values[position] =
                        Some(self.argument(written, &types[position], &hints[position]));
                }
            }
        }
        self.solve();
        Ok(values.into_iter().flatten().collect())
    }

    /// `hint` is what `ty` would be if the call's result had the type that its context hints at.
    fn argument(&mut self, written: &syn::Expr, ty: &Type, hint: &Type) -> ExprId {
        self.recovering(ty, |this| {
            let hint = if this.solver.inference.is_open(hint) {
                ty
            } else {
                hint
            };
            let mut value = this.hinted(written, Some(hint))?;
            if this.solver.inference.is_open(ty) && this.is_converted_to(value, hint) {
                value = this.coerce(value, hint)?;
            }
            this.coerce(value, ty)
        })
    }

    /// Whether a value can have the hinted type only by becoming a slice or a function pointer.
    fn is_converted_to(&self, value: ExprId, hint: &Type) -> bool {
        let referent = |ty: &Type| ty.referent().map(|to| self.shallow(to));
        let (found, hint) = (self.type_of(value), self.shallow(hint));
        match (referent(&found), referent(&hint)) {
            (Some(found), Some(hint)) => matches!((found, hint), (Type::Array(..), Type::Slice(_))),
            _ => matches!(hint, Type::Pointer(..)),
        }
    }
}
