//! Tells a comment from the rest of an operand that a blank has cut off.
//!
//! In CAL all that follows the operand is comment, so `S1 S2 + S3` would copy S2. Prose may begin
//! with a sign too, as in `S1 -1    -1 means none`, so both the words and the spacing count.

use super::line::{Fields, is_register, split_name};

const OPERATORS: [char; 10] = ['+', '-', '*', '/', '&', '!', '\\', '<', '>', ','];
/// Prose does not begin with one of these and a register, as it may with a dash or a star.
const PLAIN_OPERATORS: [char; 5] = ['+', '&', '!', '\\', ','];

/// Text after so many blanks is in a column of its own.
const GAP: &str = "  ";
/// After so many, `-1` or `+SIDE` is a remark on what a register now holds, as period source has
/// it.
const WIDE_GAP: &str = "    ";

/// The first term of a comment that reads as part of the statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Register,
    Constant,
    /// It is prose after all, unless the program defines this name.
    Name(String),
}

/// Gives nothing for an ordinary comment.
pub(super) fn continuation(fields: &Fields) -> Option<Term> {
    let (result, operand) = (&fields.result, &fields.operand);
    let comment = fields.comment.split(';').next()?;
    if operand.is_empty() || comment.trim().is_empty() || result == "IDENT" {
        return None;
    }
    let is_adjacent = (comment.strip_prefix(' ')).is_some_and(|c| !c.starts_with([' ', '\t']));
    let comment = comment.trim().replace('\t', GAP).to_ascii_uppercase();

    if let Some(after) = comment.strip_prefix(OPERATORS) {
        let (first, rest) = term(after)?;
        let is_signed_value =
            first != Term::Register && comment.starts_with(['+', '-']) && !after.starts_with(' ');
        if is_signed_value && fields.comment.starts_with(WIDE_GAP) {
            return None;
        }
        let is_plain = first == Term::Register && comment.starts_with(PLAIN_OPERATORS);
        return (is_adjacent || is_plain || is_operand_to_its_end(rest)).then_some(first);
    }
    let column = comment.split(GAP).next()?;
    let (first, rest) = term(column)?;
    let is_whole = rest.trim().is_empty();
    let is_missed = match first {
        // `S1 X, A1` and `X, A1 S1`
        Term::Register if operand.ends_with(',') || result.ends_with(',') => {
            is_adjacent || is_whole
        }
        // `S1 S2 S3` and `CON 1 2 3`
        Term::Register | Term::Constant => is_adjacent && column.split(' ').all(is_value),
        Term::Name(_) => false,
    };
    is_missed.then_some(first)
}

fn is_value(word: &str) -> bool {
    matches!(
        term(word),
        Some((Term::Register | Term::Constant, "" | ","))
    )
}

/// Whether nothing but operators and their terms is left in this column.
fn is_operand_to_its_end(mut rest: &str) -> bool {
    while let Some((_, after)) = rest.trim_start().strip_prefix(OPERATORS).and_then(term) {
        rest = after;
    }
    rest.is_empty() || rest.starts_with(GAP)
}

/// Reads one term, with its prefixes and brackets.
fn term(text: &str) -> Option<(Term, &str)> {
    let text = text.trim_start_matches([' ', '#', '(', '=']);
    let text = (text.strip_prefix('-').filter(|rest| !rest.starts_with(' '))).unwrap_or(text);
    let text = (["W.", "P."].iter().find_map(|p| text.strip_prefix(p))).unwrap_or(text);
    let (name, rest) = split_name(text);
    // The letter of `*FS3`, which may stand apart.
    let qualified = text.strip_prefix(['F', 'H', 'R', 'I']);
    let qualified = qualified.map(|text| split_name(text.trim_start()));
    let (term, rest) = match (name, qualified) {
        (_, Some((register, rest))) if is_register(register) => (Term::Register, rest),
        _ if is_register(name) || name == "TS" => (Term::Register, rest),
        ("A" | "B" | "S" | "T" | "V", _) if rest.starts_with('.') => {
            (Term::Register, split_name(&rest[1..]).1)
        }
        ("O" | "D" | "X", _) if rest.starts_with('\'') => {
            (Term::Constant, split_name(&rest[1..]).1)
        }
        ("", _) => {
            let (_, justified) = rest.strip_prefix('\'')?.split_once('\'')?;
            (Term::Constant, split_name(justified).1)
        }
        _ if name.bytes().all(|byte| byte.is_ascii_digit()) => {
            let fraction = rest.strip_prefix('.').map(|rest| split_name(rest).1);
            (Term::Constant, fraction.unwrap_or(rest))
        }
        _ => (Term::Name(name.to_owned()), rest),
    };
    Some((term, rest.trim_start_matches(')')))
}
