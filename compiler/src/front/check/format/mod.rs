//! `print!` and `write!`, as a call into the library's `fmt` for each piece of the format string.

mod template;

use template::{Argument, Count, Field, Piece};

use super::Checker;
use super::macros::string_literal;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::tree::{ExprId, Kind, LocalId};
use crate::front::types::Type;
use crate::source::Span;

/// One use of a formatting macro, as it is being turned into statements.
struct Expansion {
    /// Any name of each argument, and the variable that refers to its value.
    arguments: Vec<(Option<String>, LocalId)>,
    /// The formatter that `write!` was given.
    outer: Option<LocalId>,
    statements: Vec<ExprId>,
    /// The place of the format string.
    template: proc_macro2::Span,
    span: Span,
}

impl Checker<'_, '_> {
    /// Prints fixed text.
    pub(super) fn print(&mut self, text: String, span: Span) -> Result<ExprId> {
        check_ascii(&text, span)?;
        Ok(self.add(Kind::Print(text), Type::Unit, span))
    }

    pub(super) fn print_macro(&mut self, call: &syn::Macro, ends_line: bool) -> Result<ExprId> {
        self.solver.declarations.style.uses_print_macros = true;
        let (written, span) = (self.macro_arguments(call)?, self.span(&call.path));
        let statements = self.scoped(|this| this.expand(None, &written, ends_line, span))?;
        Ok(self.add(Kind::block(statements, None), Type::Unit, span))
    }

    pub(super) fn write_macro(&mut self, call: &syn::Macro, ends_line: bool) -> Result<ExprId> {
        let (written, span) = (self.macro_arguments(call)?, self.span(&call.path));
        let Some((outer, written)) = written.split_first() else {
            return Err(Diagnostic::new(span, "`write!` needs a formatter"));
        };
        let outer = self.expression(outer)?;
        let outer = self.dereferenced(outer);
        if self
            .known_type(outer)?
            .library_arguments("Formatter")
            .is_none()
        {
            let what = "writers other than `fmt::Formatter`";
            return Err(Diagnostic::outside_subset(
                self.span_of(outer),
                what,
                "use `print!`",
            ));
        }
        let (outer, mut statements) = (self.borrow(outer, false, span)?, Vec::new());
        let outer = self.keep(outer, false, &mut statements);
        statements.extend(self.scoped(|this| this.expand(Some(outer), written, ends_line, span))?);
        let done = self.library_call("fmt::done", Vec::new(), span)?;
        Ok(self.preceded(statements, done))
    }

    fn expand(
        &mut self,
        outer: Option<LocalId>,
        written: &[syn::Expr],
        ends_line: bool,
        span: Span,
    ) -> Result<Vec<ExprId>> {
        let empty = syn::LitStr::new("", proc_macro2::Span::call_site());
        let literal = written.first().map_or(Some(&empty), string_literal);
        let literal =
            literal.ok_or_else(|| Diagnostic::new(span, "the format must be a string literal"))?;
        let text = literal.value() + if ends_line { "\n" } else { "" };
        check_ascii(&text, span)?;
        let pieces = template::parse(&text).ok_or_else(|| {
            Diagnostic::new(self.span(literal), "this format string is malformed")
                .help("write `{}`, `{name:>5}`, `{:04x}` or `{:?}`, and `{{` for a brace")
        })?;
        let mut expansion = Expansion {
            arguments: Vec::new(),
            outer,
            statements: Vec::new(),
            template: literal.span(),
            span,
        };
        // Every argument is evaluated before anything is printed.
        for argument in written.iter().skip(1) {
            let (name, value) = match argument {
                syn::Expr::Assign(named) if let syn::Expr::Path(name) = &*named.left => (
                    name.path.get_ident().map(ToString::to_string),
                    &*named.right,
                ),
                value => (None, value),
            };
            let value = self.expression(value)?;
            let reference = self.borrow(value, false, self.span_of(value))?;
            let kept = self.keep(reference, false, &mut expansion.statements);
            expansion.arguments.push((name, kept));
        }
        for piece in pieces {
            let statement = match (piece, outer) {
                (Piece::Text(text), None) => self.print(text, span)?,
                (Piece::Text(text), Some(outer)) => {
                    let arguments = vec![self.read(outer, span), self.text(&text, span)];
                    self.library_call("fmt::write_text", arguments, span)?
                }
                (Piece::Field(field), _) => self.format_field(&field, &expansion)?,
            };
            expansion.statements.push(statement);
        }
        Ok(expansion.statements)
    }

    fn format_field(&mut self, field: &Field, expansion: &Expansion) -> Result<ExprId> {
        let value = self.format_argument(&field.argument, expansion)?;
        let span = self.span_of(value);
        if field.is_plain() && expansion.outer.is_none() {
            return self.library_call("fmt::Display::print_plainly", vec![value], span);
        }
        let mut options = vec![
            self.add(Kind::Literal(u32::from(field.fill).into()), Type::U8, span),
            self.add(Kind::Literal(field.flags), Type::U8, span),
            self.format_count(&field.width, expansion)?,
            self.format_count(&field.precision, expansion)?,
        ];
        options.extend(expansion.outer.map(|outer| self.read(outer, span)));
        let function = expansion
            .outer
            .map_or("fmt::formatter", |_| "fmt::inner_formatter");
        let formatter = self.library_call(function, options, span)?;
        let formatter = self.borrow(formatter, true, span)?;
        let method = format!("fmt::{}::fmt", field.style);
        let outcome = self.library_call(&method, vec![value, formatter], span)?;
        self.library_call("fmt::succeed", vec![outcome], span)
    }

    fn format_count(&mut self, count: &Count, expansion: &Expansion) -> Result<ExprId> {
        match count {
            Count::Literal(count) => {
                Ok(self.add(Kind::Literal(*count as i128), Type::USIZE, expansion.span))
            }
            Count::Argument(argument) => {
                let reference = self.format_argument(argument, expansion)?;
                Ok(self.dereferenced(reference))
            }
        }
    }

    /// A reference to an argument, or to the variable or constant that the format string names.
    fn format_argument(&mut self, argument: &Argument, expansion: &Expansion) -> Result<ExprId> {
        let given = match argument {
            Argument::Position(position) => expansion.arguments.get(*position),
            Argument::Name(name) => expansion
                .arguments
                .iter()
                .find(|it| it.0.as_ref() == Some(name)),
        };
        if let Some(&(_, local)) = given {
            return Ok(self.read(local, self.body.locals[local].span));
        }
        let name = match argument {
            Argument::Name(name) => syn::LitStr::new(name, expansion.template)
                .parse::<syn::Path>()
                .ok(),
            Argument::Position(_) => None,
        };
        let missing = || {
            Diagnostic::new(
                expansion.span,
                "the format string has a field with no argument",
            )
        };
        let value = self.path(None, &name.ok_or_else(missing)?)?;
        self.borrow(value, false, self.span_of(value))
    }
}

fn check_ascii(text: &str, span: Span) -> Result<()> {
    match text.chars().find(|character| !character.is_ascii()) {
        Some(other) => Err(Diagnostic::new(
            span,
            format!("the console prints only ASCII, and `{other}` is not"),
        )),
        None => Ok(()),
    }
}
