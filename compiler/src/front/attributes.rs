//! Attributes. One that might change what a program means is refused, never ignored.

use syn::punctuated::Punctuated;
use syn::{Attribute, Meta};

use super::parse::span;
use super::types::Integer;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Inlining;
use crate::source::FileId;

const UNDERSTOOD: &[&str] = &[
    "allow",
    "cold",
    "default",
    "deny",
    "derive",
    "doc",
    "expect",
    "forbid",
    "inline",
    "link_name",
    "must_use",
    "no_std",
    "non_exhaustive",
    "path",
    "repr",
    "rustfmt",
    "track_caller",
    "warn",
];

pub fn check(file: FileId, attributes: &[Attribute]) -> Result<()> {
    for attribute in attributes {
        let name = attribute
            .path()
            .segments
            .first()
            .map(|segment| segment.ident.to_string());
        let name = name.unwrap_or_default();
        if !UNDERSTOOD.contains(&name.as_str()) {
            return Err(Diagnostic::outside_subset(
                span(file, attribute),
                format!("`{name}` attributes"),
                "remove it; a guest program has one configuration",
            ));
        }
    }
    Ok(())
}

pub fn is_test_only(attributes: &[Attribute]) -> bool {
    has(attributes, "test") || lists(attributes, "cfg", "test")
}

pub fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes
        .iter()
        .any(|attribute| attribute.path().is_ident(name))
}

pub fn derives(attributes: &[Attribute], name: &str) -> bool {
    lists(attributes, "derive", name)
}

pub fn inlining(attributes: &[Attribute]) -> Inlining {
    if lists(attributes, "inline", "always") {
        Inlining::Always
    } else if lists(attributes, "inline", "never") {
        Inlining::Never
    } else {
        Inlining::IfWorthwhile
    }
}

/// The text of `#[name = "text"]`.
pub fn text(attributes: &[Attribute], name: &str) -> Option<String> {
    attributes
        .iter()
        .find_map(|attribute| match &attribute.meta {
            Meta::NameValue(pair) if pair.path.is_ident(name) => match &pair.value {
                syn::Expr::Lit(syn::ExprLit {
                    lit: syn::Lit::Str(path),
                    ..
                }) => Some(path.value()),
                _ => None,
            },
            _ => None,
        })
}

/// The integer named by `#[repr(..)]`.
pub fn representation(attributes: &[Attribute]) -> Option<Integer> {
    arguments(attributes, "repr").find_map(|word| Integer::named(&word))
}

/// The operation named by the library's `#[intrinsic(..)]`.
pub fn intrinsic(attributes: &[Attribute]) -> Option<String> {
    arguments(attributes, "intrinsic").next()
}

fn lists(attributes: &[Attribute], name: &str, word: &str) -> bool {
    arguments(attributes, name).any(|argument| argument == word)
}

/// The words of every `#[name(word, word)]`.
fn arguments(attributes: &[Attribute], name: &str) -> impl Iterator<Item = String> {
    attributes
        .iter()
        .filter(move |attribute| attribute.path().is_ident(name))
        .filter_map(|attribute| {
            attribute
                .parse_args_with(Punctuated::<syn::Path, syn::Token![,]>::parse_terminated)
                .ok()
        })
        .flatten()
        .filter_map(|path| Some(path.segments.last()?.ident.to_string()))
}
