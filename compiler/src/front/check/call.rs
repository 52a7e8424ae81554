//! Calls of functions, methods, constructors and the few macros.

use super::Checker;
use super::expression::no_member;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::modules::{ItemId, Namespace, Syntax};
use crate::front::resolve::{Builtin, Definition};
use crate::front::tree::{ExprId, Kind, Operation};
use crate::front::types::Type;
use crate::ir::Condition;
use crate::source::Span;

/// The written arguments of one call.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub written: &'a [&'a syn::Expr],
    /// The whole call.
    pub span: Span,
}

impl<'a> Arguments<'a> {
    pub fn check_count(self, wanted: usize) -> Result<()> {
        let given = self.written.len();
        if given == wanted {
            return Ok(());
        }
        let plural = if wanted == 1 { "" } else { "s" };
        Err(Diagnostic::new(
            self.span,
            format!("this takes {wanted} argument{plural}, not {given}"),
        ))
    }

    pub fn only(self) -> Result<&'a syn::Expr> {
        self.check_count(1)?;
        Ok(self.written[0])
    }
}

impl Checker<'_, '_> {
    pub(super) fn call(&mut self, syntax: &syn::ExprCall) -> Result<ExprId> {
        let span = self
            .span(&syntax.func)
            .to(self.span(&syntax.paren_token.span.close()));
        let arguments = Arguments {
            written: &syntax.args.iter().collect::<Vec<_>>(),
            span,
        };
        let syn::Expr::Path(syn::ExprPath {
            path, qself: None, ..
        }) = &*syntax.func
        else {
            return Err(Diagnostic::outside_subset(
                span,
                "indirect calls",
                "call a function by name",
            ));
        };
        match self
            .declarations
            .modules
            .resolve(self.scope, path, Namespace::Values)?
        {
            (Definition::Item(item), None) => self.call_item(item, None, arguments),
            (table @ Definition::Builtin(Builtin::Table), None) => {
                let literal = self.table_literal(arguments.only()?, span)?;
                let generics = &path.segments[path.segments.len() - 1].arguments;
                if generics.is_none() {
                    return Ok(literal);
                }
                let ty = self
                    .declarations
                    .named_type(self.scope, table, Some(generics), span)?;
                self.coerce(literal, &ty)
            }
            (Definition::Builtin(builtin), None) => self.builtin_function(builtin, arguments),
            (owner, Some(member)) => {
                let generics = &path.segments[path.segments.len() - 2].arguments;
                let owner = match owner {
                    Definition::Builtin(Builtin::Table | Builtin::Default)
                        if generics.is_none() =>
                    {
                        self.inference.anything()
                    }
                    _ => self
                        .declarations
                        .named_type(self.scope, owner, Some(generics), span)?,
                };
                self.call_member(owner, &member, arguments)
            }
            _ => Err(Diagnostic::new(span, "this is not a function")),
        }
    }

    pub(super) fn method_call(&mut self, syntax: &syn::ExprMethodCall) -> Result<ExprId> {
        let receiver = self.operand(&syntax.receiver)?;
        if let Some(generics) = &syntax.turbofish {
            let rewrite = "give the type to a variable or an argument instead";
            return Err(Diagnostic::outside_subset(
                self.span(generics),
                "generics",
                rewrite,
            ));
        }
        let span = self
            .span(&syntax.method)
            .to(self.span(&syntax.paren_token.span.close()));
        let arguments = Arguments {
            written: &syntax.args.iter().collect::<Vec<_>>(),
            span,
        };
        let (owner, name) = (self.type_of(receiver), syntax.method.to_string());
        match self.associated(&owner, &name) {
            Some(method) => self.call_item(method, Some(receiver), arguments),
            None => self.builtin_method(receiver, &name, arguments),
        }
    }

    pub(super) fn macro_call(&mut self, call: &syn::Macro) -> Result<ExprId> {
        let span = self.span(&call.path);
        let name = call
            .path
            .get_ident()
            .map(ToString::to_string)
            .unwrap_or_default();
        let is_debug = name.starts_with("debug_");
        let rewrite = match name.as_str() {
            "matches" => return self.matches_macro(call),
            "assert" | "debug_assert" => return self.assertion(call, None, is_debug),
            "assert_eq" | "debug_assert_eq" => {
                return self.assertion(call, Some(Condition::Equal), is_debug);
            }
            "assert_ne" | "debug_assert_ne" => {
                return self.assertion(call, Some(Condition::NotEqual), is_debug);
            }
            "panic" | "todo" | "unimplemented" => return self.panic(call, false),
            "unreachable" => return self.panic(call, true),
            "print" | "println" | "eprintln" => "call `print(\"text\\n\")` and `print_number(n)`",
            "vec" => "write `Table([..])`",
            _ => "write out what it expands to",
        };
        Err(Diagnostic::outside_subset(
            span,
            format!("macros such as `{name}!`"),
            rewrite,
        ))
    }

    pub(super) fn arguments(
        &mut self,
        arguments: Arguments,
        types: &[Type],
    ) -> Result<Vec<ExprId>> {
        arguments.check_count(types.len())?;
        arguments
            .written
            .iter()
            .zip(types)
            .map(|(value, ty)| self.expect(value, ty))
            .collect()
    }

    fn call_member(&mut self, owner: Type, name: &str, arguments: Arguments) -> Result<ExprId> {
        let span = arguments.span;
        if let Some(function) = self.associated(&owner, name) {
            return self.call_item(function, None, arguments);
        }
        match (&owner, name) {
            (_, "default") => {
                arguments.check_count(0)?;
                Ok(self.add(Kind::Zeros, owner, span))
            }
            (Type::Integer(_), "from") => {
                let value = self.expression(arguments.only()?)?;
                self.convert(value, owner, span)
            }
            (Type::Integer(_), _) if let [receiver, written @ ..] = arguments.written => {
                let receiver = self.expect(receiver, &owner)?;
                self.builtin_method(receiver, name, Arguments { written, span })
            }
            (Type::Lanes, "new") => {
                let count = self.arguments(arguments, &[self.index_type()])?;
                Ok(self.add(Kind::Builtin(Operation::NewLanes, count), owner, span))
            }
            _ => Err(no_member(&owner, name, span)),
        }
    }

    fn call_item(
        &mut self,
        item: ItemId,
        receiver: Option<ExprId>,
        arguments: Arguments,
    ) -> Result<ExprId> {
        let span = arguments.span;
        if let Syntax::Struct(_) = &*self.declarations.item(item).syntax {
            let ty = self.struct_of(item, span)?;
            let types: Vec<_> = ty.fields.iter().map(|field| field.ty.clone()).collect();
            let fields = self
                .arguments(arguments, &types)?
                .into_iter()
                .enumerate()
                .collect();
            return self.struct_value(ty, fields, None, span);
        }
        let signature = self.declarations.signature(item)?;
        let mut values = Vec::new();
        if let Some(receiver) = receiver {
            if !signature.is_method {
                return Err(Diagnostic::new(span, "this function does not take `self`"));
            }
            let receiver = match signature.parameters[0] {
                Type::Reference { is_mutable, .. } => self.borrow(receiver, is_mutable, span)?,
                _ => receiver,
            };
            values.push(self.coerce(receiver, &signature.parameters[0])?);
        }
        values.extend(self.arguments(arguments, &signature.parameters[values.len()..])?);
        Ok(self.add(Kind::Call(item, values), signature.result.clone(), span))
    }
}
