//! Text to syntax trees, within limits that keep every later recursion inside its stack.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::spanned::Spanned;

use crate::diagnostic::{Diagnostic, Diagnostics, MOST_ERRORS, Result};
use crate::source::{FileId, SourceMap, Span};

const MAX_FILE_BYTES: usize = 4 << 20;
const MAX_REPARSED_BYTES: usize = 16 << 20;
const MAX_BRACKET_DEPTH: usize = 256;
/// The most tokens in a statement. An expression can be as deep as it has tokens, even with no
/// brackets.
const MAX_STATEMENT_TOKENS: usize = 2000;

/// The stack that the compiler needs for the deepest source that it accepts. Ordinary source
/// touches few of its pages.
pub const STACK_BYTES: usize = 256 << 20;

pub fn file(
    path: &str,
    text: &str,
    sources: &mut SourceMap,
) -> Result<(FileId, syn::File), Diagnostics> {
    if text.len() > MAX_FILE_BYTES {
        let start = Span::new(sources.add(path, ""), 0..0);
        let megabytes = MAX_FILE_BYTES >> 20;
        let message = format!("the file is larger than {megabytes} MB");
        return Err(Diagnostic::new(start, message).into());
    }
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let file = sources.add(path, &text);
    let tokens = text.parse::<TokenStream>().map_err(|error| {
        Diagnostic::new(
            Span::new(file, error.span().byte_range()),
            "unmatched bracket, quote or comment, or a character that Rust does not use",
        )
    })?;
    check_depth(file, tokens.clone(), 0, 0)?;
    match syn::parse2(tokens.clone()) {
        Ok(tree) => Ok((file, tree)),
        Err(first) => Err(syntax_errors(file, &text, tokens, first)),
    }
}

/// Parses a module of the core library, which is known to be sound.
pub fn library(path: &str, text: &str, sources: &mut SourceMap) -> (FileId, syn::File) {
    let tree = syn::parse_str(text).unwrap_or_else(|error| unreachable!("{path}: {error}"));
    (sources.add(path, text), tree)
}

/// Finds all the syntax errors. syn stops at its first, so the faulty statement is cut out and the
/// rest parsed again.
fn syntax_errors(
    file: FileId,
    text: &str,
    mut tokens: TokenStream,
    mut error: syn::Error,
) -> Diagnostics {
    let mut errors = Diagnostics::default();
    // Each try reads the whole file again.
    let tries = (MAX_REPARSED_BYTES / text.len()).clamp(1, MOST_ERRORS + 1);
    for _ in 0..tries {
        let (bytes, end) = (error.span().byte_range(), text.trim_end().len());
        let place = if bytes.is_empty() { end..end } else { bytes };
        errors.push(Diagnostic::new(
            Span::new(file, place.clone()),
            error.to_string(),
        ));
        let Some(rest) = without_statement_at(&tokens, place.start) else {
            break;
        };
        tokens = rest;
        match syn::parse2::<syn::File>(tokens.clone()) {
            Ok(_) => break,
            Err(next) => error = next,
        }
    }
    errors
}

/// The tokens without the innermost statement or item that holds `byte`, or else their last one.
fn without_statement_at(tokens: &TokenStream, byte: usize) -> Option<TokenStream> {
    let mut tokens = Vec::from_iter(tokens.clone());
    let after = tokens.partition_point(|token| token.span().byte_range().end <= byte);
    if let Some(TokenTree::Group(group)) = tokens.get_mut(after)
        && group.delimiter() == Delimiter::Brace
        && group.span().byte_range().start < byte
        && let Some(inner) = without_statement_at(&group.stream(), byte)
    {
        let span = group.span();
        *group = Group::new(Delimiter::Brace, inner);
        group.set_span(span);
    } else {
        let at = after.min(tokens.len().checked_sub(1)?);
        let is_start = |&place: &usize| match &tokens[place - 1] {
            TokenTree::Punct(mark) => mark.as_char() == ';',
            TokenTree::Group(group) => {
                group.delimiter() == Delimiter::Brace && starts_after_block(&tokens[place])
            }
            _ => false,
        };
        let start = (1..=at).rfind(is_start).unwrap_or(0);
        let end = (at + 1..tokens.len())
            .find(is_start)
            .unwrap_or(tokens.len());
        tokens.drain(start..end);
    }
    Some(tokens.into_iter().collect())
}

/// Whether a token that follows a block begins a new statement.
fn starts_after_block(token: &TokenTree) -> bool {
    match token {
        TokenTree::Ident(word) => word != "else" && word != "as",
        TokenTree::Punct(mark) => mark.as_char() == '#',
        TokenTree::Literal(_) => true,
        TokenTree::Group(_) => false,
    }
}

pub fn span(file: FileId, syntax: &impl Spanned) -> Span {
    Span::new(file, syntax.span().byte_range())
}

/// Enforces the limits on nesting. `enclosing` counts the tokens of the unfinished statements
/// around this group.
fn check_depth(file: FileId, tokens: TokenStream, brackets: usize, enclosing: usize) -> Result<()> {
    let mut pending = enclosing;
    // A comma ends an expression, except within generic arguments and closure parameters.
    let mut after_comma = enclosing;
    let mut after_block = false;
    for token in tokens {
        let is_semicolon = matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ';');
        if is_semicolon || after_block && starts_after_block(&token) {
            (pending, after_comma) = (enclosing, enclosing);
        }
        pending += 1;
        after_block = false;
        let refuse = |message: String| {
            let place = Span::new(file, token.span().byte_range());
            Err(Diagnostic::new(place, message).help("name its parts with `let`, or as functions"))
        };
        match &token {
            _ if pending > MAX_STATEMENT_TOKENS => {
                return refuse(format!(
                    "a statement has more than {MAX_STATEMENT_TOKENS} tokens"
                ));
            }
            TokenTree::Group(_) if brackets == MAX_BRACKET_DEPTH => {
                return refuse(format!(
                    "brackets are nested more than {MAX_BRACKET_DEPTH} deep"
                ));
            }
            TokenTree::Group(group) => {
                after_block = group.delimiter() == Delimiter::Brace;
                check_depth(file, group.stream(), brackets + 1, pending)?;
            }
            TokenTree::Punct(mark) if mark.as_char() == ',' => pending = after_comma,
            TokenTree::Punct(mark) if matches!(mark.as_char(), '<' | '|') => after_comma += 1,
            _ => {}
        }
    }
    Ok(())
}
