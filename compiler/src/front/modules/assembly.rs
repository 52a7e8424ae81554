//! The modules of assembly: those of `global_asm!`, and those that the package links.

use syn::punctuated::Punctuated;

use super::Modules;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::attributes;
use crate::front::parse::span;
use crate::source::FileId;

pub fn is_global_asm(item: &syn::ItemMacro) -> bool {
    (item.mac.path.segments.last()).is_some_and(|last| last.ident == "global_asm")
}

impl Modules<'_> {
    /// A file that is both included and given to the package is linked once.
    pub(super) fn add_assembly(&mut self, path: &str, text: &str) {
        if !self
            .assembly
            .iter()
            .any(|&file| self.sources.text(file) == text)
        {
            self.assembly.push(self.sources.add(path, text));
        }
    }

    /// Each `include_str!` is a module, and so are the literals together.
    pub(super) fn global_asm(&mut self, file: FileId, item: &syn::ItemMacro) -> Result<()> {
        attributes::check(file, &item.attrs)?;
        let refusal = |place| {
            Diagnostic::new(
                place,
                "`global_asm!` takes only string literals and `include_str!`",
            )
            .help("pass values as arguments, or set a symbol with -D")
        };
        let arguments =
            (item.mac).parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated);
        // Blank lines keep each literal at its own line of the Rust file.
        let (mut inline, mut lines) = (String::new(), 1);
        for argument in arguments.map_err(|_| refusal(span(file, &item.mac.path)))? {
            let place = span(file, &argument);
            match argument {
                syn::Expr::Lit(syn::ExprLit {
                    lit: syn::Lit::Str(text),
                    ..
                }) => {
                    let gap = self.sources.line_number(place).saturating_sub(lines);
                    let text = "\n".repeat(gap) + &text.value() + "\n";
                    lines += text.matches('\n').count();
                    inline += &text;
                }
                syn::Expr::Macro(call)
                    if call.mac.path.is_ident("include_str")
                        && let Ok(path) = call.mac.parse_body::<syn::LitStr>() =>
                {
                    let (path, text) = self.include_source(&path.value(), place)?;
                    self.add_assembly(&path, &text);
                }
                syn::Expr::Call(_) if self.sources.snippet(place) == "options(raw)" => {}
                _ => return Err(refusal(place)),
            }
        }
        if !inline.is_empty() {
            let path = self.sources.line(span(file, item)).path.to_owned();
            self.add_assembly(&path, &inline);
        }
        Ok(())
    }
}
