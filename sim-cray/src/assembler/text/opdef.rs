//! The prototype of an opdef, which is a macro that is called by its shape, as an instruction is.
//!
//! In a prototype such as `S.I S.J/@N`, `S.I` stands for any S register and `@N` for any
//! expression.

use super::Sequence;
use crate::assembler::Problem;
use crate::assembler::expression::{Expression, Scope};
use crate::assembler::line::{Fields, Head, is_register, split_name};
use crate::isa::File;

/// The letters that may stand before a register, as in `*FS1` and `PV1`.
const REGISTER_PREFIXES: [char; 7] = ['F', 'H', 'R', 'I', 'P', 'Q', 'Z'];

enum Token {
    Text(String),
    Register(File),
    Expression,
}

/// The result field and the operand field.
pub struct Pattern([Vec<Token>; 2]);

impl Pattern {
    /// Reads a prototype, and declares its names.
    pub fn parse(head: &Head, sequence: &mut Sequence) -> Result<Self, Problem> {
        let result = tokens(head.written_result, sequence)?;
        Ok(Self([result, tokens(head.arguments().0, sequence)?]))
    }

    /// The argument of each parameter, if the statement has this shape.
    pub fn bind(&self, fields: &Fields, scope: Scope) -> Option<Vec<String>> {
        let [result, operand] = &self.0;
        let mut arguments = Vec::new();
        bind_field(result, &fields.result, scope, &mut arguments)?;
        bind_field(operand, &fields.operand, scope, &mut arguments)?;
        Some(arguments)
    }
}

fn tokens(mut text: &str, sequence: &mut Sequence) -> Result<Vec<Token>, Problem> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let (name, rest) = split_name(text);
        let word = name.to_ascii_uppercase();
        let files = File::ALL
            .into_iter()
            .filter(|file| word.ends_with(file.prefix()));
        let file = files.max_by_key(|file| file.prefix().len());
        text = if first == '@' {
            sequence.declare(name)?;
            tokens.push(Token::Expression);
            rest
        } else if let (Some(file), Some(rest)) = (file, rest.strip_prefix('.')) {
            let (parameter, rest) = split_name(rest);
            sequence.declare(parameter)?;
            tokens.extend([Token::Text(word), Token::Register(file)]);
            rest
        } else {
            let (fixed, rest) = text.split_at(name.len().max(first.len_utf8()));
            tokens.push(Token::Text(fixed.to_ascii_uppercase()));
            rest
        };
    }
    Ok(tokens)
}

fn bind_field(
    tokens: &[Token],
    mut text: &str,
    scope: Scope,
    arguments: &mut Vec<String>,
) -> Option<()> {
    for (index, token) in tokens.iter().enumerate() {
        let (argument, rest) = match token {
            Token::Text(fixed) => {
                text = text.strip_prefix(fixed.as_str())?;
                continue;
            }
            Token::Register(file) => register_number(*file, text, scope)?,
            Token::Expression => expression(text, tokens.get(index + 1), scope)?,
        };
        arguments.push(argument);
        text = rest;
    }
    text.is_empty().then_some(())
}

/// Gives text that stands for the same number after `B.`, whatever the base.
fn register_number<'t>(file: File, text: &'t str, scope: Scope) -> Option<(String, &'t str)> {
    if let Some(text) = text.strip_prefix('.') {
        let (_, rest) = Expression::parse_element(text, scope).ok()?;
        return Some((text[..text.len() - rest.len()].to_owned(), rest));
    }
    let (digits, rest) = split_name(text);
    match u16::from_str_radix(digits, 8)
        .ok()
        .filter(|&n| n < file.size())?
    {
        number @ ..8 => Some((number.to_string(), rest)),
        number => Some((format!("O'{number:o}"), rest)),
    }
}

/// An expression gives up its last operator if the prototype has that next, as in `@N*S.J`.
fn expression<'t>(text: &'t str, next: Option<&Token>, scope: Scope) -> Option<(String, &'t str)> {
    let fixed = match next {
        Some(Token::Text(fixed)) => Some(fixed.as_str()),
        _ => None,
    };
    let longest = Expression::parse(text, scope).ok().map(|(_, rest)| rest);
    let length = match longest.filter(|rest| rest.starts_with(fixed.unwrap_or_default())) {
        Some(rest) => text.len() - rest.len(),
        None => (text.rfind(fixed?))
            .filter(|&end| Expression::parse_all(&text[..end], scope).is_ok())?,
    };
    let (argument, rest) = text.split_at(length);
    let unprefixed = split_name(argument).0.strip_prefix(REGISTER_PREFIXES);
    (!unprefixed.is_some_and(is_register)).then(|| (argument.to_owned(), rest))
}
