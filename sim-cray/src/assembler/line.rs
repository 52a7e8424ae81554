//! Splits a source line into its fields, and knows what a name is.

use super::Problem;

/// The fields of a line, in upper case outside strings. Any may be empty.
#[derive(Debug, Default)]
pub(super) struct Fields<'t> {
    pub label: String,
    pub result: String,
    pub operand: String,
    /// All the rest as it was written, with the blanks before it.
    pub comment: &'t str,
}

impl<'t> Fields<'t> {
    pub fn split(line: &'t str) -> Result<Self, Problem> {
        if line.trim_start().starts_with('*') && !starts_with_store(line) {
            return Ok(Self::default());
        }
        let (label, rest) = field(line)?;
        let (result, rest) = field(rest.trim_start())?;
        // What follows these is free text, which may well hold a lone quote.
        let (operand, comment) = match takes_no_operand(&result) || is_listing_control(&result) {
            true => (String::new(), rest),
            false => field(rest.trim_start())?,
        };
        Ok(Self {
            label,
            result,
            operand,
            comment,
        })
    }
}

/// An indented `*` begins a comment too, unless it is the current address in `*+2,A1 S1`.
fn starts_with_store(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    !line.starts_with('*') && first.contains(',')
}

pub(super) fn takes_no_operand(result: &str) -> bool {
    const NAMES: [&str; 17] = [
        "ERR", "PASS", "EX", "CIPI", "CCI", "ECI", "DCI", "EFI", "DFI", "ERI", "DRI", "DBM", "EBM",
        "CMR", "END", "ABS", "ALIGN",
    ];
    NAMES.contains(&result)
}

pub(super) fn is_listing_control(result: &str) -> bool {
    ["TITLE", "SUBTITLE", "COMMENT", "LIST", "EJECT", "SPACE"].contains(&result)
}

/// Takes text up to a blank or `;` that is outside a string.
fn field(text: &str) -> Result<(String, &str), Problem> {
    let mut field = String::new();
    let mut quoted = false;
    for (index, character) in text.char_indices() {
        if !quoted && (character.is_whitespace() || character == ';') {
            return Ok((field, &text[index..]));
        }
        if character == '\'' && (quoted || !ends_with_radix(&field)) {
            quoted = !quoted;
        }
        field.push(match quoted {
            true => character,
            false => character.to_ascii_uppercase(),
        });
    }
    match quoted {
        true => Err(Problem::OpenString),
        false => Ok((field, "")),
    }
}

/// The quote of `O'17` opens no string.
fn ends_with_radix(field: &str) -> bool {
    field.ends_with(['O', 'D', 'X'])
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '$' | '%' | '@' | '_')
}

/// Splits off the leading letters and digits.
pub(super) fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_name_character(c)).unwrap_or(text.len()))
}

/// Whether an instruction could read this name as a register.
pub(super) fn is_register(name: &str) -> bool {
    let prefix = name.trim_end_matches(|c| ('0'..='7').contains(&c));
    match name.len() - prefix.len() {
        0 => matches!(prefix, "SB" | "SM" | "VL" | "VM" | "RT" | "CI"),
        1 | 2 if matches!(prefix, "B" | "T" | "SM") => true,
        1 => matches!(
            prefix,
            "A" | "S" | "V" | "SB" | "ST" | "SR" | "PS" | "QS" | "ZS"
        ),
        _ => false,
    }
}

pub(super) fn check_name(name: &str) -> Result<(), Problem> {
    let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
    if !starts_well || !name.chars().all(is_name_character) {
        Err(Problem::BadName(excerpt(name)))
    } else if is_register(name) {
        Err(Problem::ReservedName(name.to_owned()))
    } else {
        Ok(())
    }
}

/// Source text made fit for a message: short, and with no control characters.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let printable = |c: char| if c.is_control() { '?' } else { c };
    let mut excerpt: String = text.chars().take(LONGEST).map(printable).collect();
    if text.chars().nth(LONGEST).is_some() {
        excerpt.push_str("...");
    }
    excerpt
}
