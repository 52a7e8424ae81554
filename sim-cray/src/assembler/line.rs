//! Splits a source line into its fields, and knows what a name is.

use super::Problem;
use super::directive::{Directive, LayoutOp};

/// A line up to its operand, whose form depends on the operation.
#[derive(Debug, Default)]
pub(super) struct Head<'t> {
    pub label: String,
    pub result: String,
    /// The same two in the case in which they were written.
    pub written_label: &'t str,
    pub written_result: &'t str,
    /// All that follows the result field, as it was written.
    pub rest: &'t str,
}

/// The fields of a line, in upper case outside strings. Any may be empty.
#[derive(Debug, Default)]
pub(super) struct Fields<'t> {
    pub label: String,
    pub result: String,
    pub operand: String,
    /// All the rest as it was written, with the blanks before it.
    pub comment: &'t str,
}

impl<'t> Head<'t> {
    pub fn split(line: &'t str) -> Result<Self, Problem> {
        if is_comment(line) {
            return Ok(Self::default());
        }
        let (label, rest) = field(line)?;
        let after_label = rest.trim_start();
        let (result, rest) = field(after_label)?;
        Ok(Self {
            written_label: &line[..label.len()],
            written_result: &after_label[..result.len()],
            label,
            result,
            rest,
        })
    }

    pub fn into_fields(self) -> Result<Fields<'t>, Problem> {
        let (operand, comment) = match self.has_operand() {
            true => field(self.rest.trim_start())?,
            false => (String::new(), self.rest),
        };
        Ok(Fields {
            label: self.label,
            result: self.result,
            operand,
            comment,
        })
    }

    /// What follows the other operations is free text, which may well hold a lone quote.
    fn has_operand(&self) -> bool {
        let listing = Some(Directive::Layout(LayoutOp::Listing));
        !takes_no_operand(&self.result) && Directive::named(&self.result) != listing
    }

    /// The operand as a list of arguments, in which brackets may hold blanks, and the comment.
    pub fn arguments(&self) -> (&'t str, &'t str) {
        let text = self.rest.trim_start();
        let end = unenclosed(text).find(|&(_, character)| ends_field(character));
        text.split_at(end.map_or(text.len(), |(index, _)| index))
    }
}

/// Whether a line has no statement. An indented `*` begins a comment too, unless it is the current
/// address in `*+2,A1 S1`.
pub(super) fn is_comment(line: &str) -> bool {
    let text = line.trim_start();
    match text.chars().next() {
        None | Some(';') => true,
        Some('*') => {
            let first = text.split_whitespace().next().unwrap_or_default();
            line.starts_with('*') || !first.contains(',')
        }
        Some(_) => false,
    }
}

/// A line up to the end of its last field.
pub(super) fn without_comment(line: &str) -> &str {
    let comment = match Head::split(line) {
        Ok(head) if head.has_operand() => head.arguments().1,
        Ok(head) => head.rest,
        Err(_) => "",
    };
    &line[..line.len() - comment.len()]
}

pub(super) fn takes_no_operand(result: &str) -> bool {
    const NAMES: [&str; 17] = [
        "ERR", "PASS", "EX", "CIPI", "CCI", "ECI", "DCI", "EFI", "DFI", "ERI", "DRI", "DBM", "EBM",
        "CMR", "END", "ABS", "ALIGN",
    ];
    NAMES.contains(&result)
}

/// Takes text up to a blank or `;` that is outside a string.
pub(super) fn field(text: &str) -> Result<(String, &str), Problem> {
    let (mut field, mut quotes) = (String::new(), Quotes::default());
    for (index, character) in text.char_indices() {
        if quotes.encloses(character) {
            field.push(character);
        } else if ends_field(character) {
            return Ok((field, &text[index..]));
        } else {
            field.push(character.to_ascii_uppercase());
        }
    }
    match quotes.is_open {
        true => Err(Problem::OpenString),
        false => Ok((field, "")),
    }
}

fn ends_field(character: char) -> bool {
    character.is_whitespace() || character == ';'
}

/// Follows the strings of a line, a character at a time.
#[derive(Default)]
pub(super) struct Quotes {
    is_open: bool,
    /// The quote of `O'17` opens no string.
    follows_radix: bool,
}

impl Quotes {
    /// Takes the next character, and says whether a string is open after it.
    pub fn encloses(&mut self, character: char) -> bool {
        self.is_open ^= character == '\'' && (self.is_open || !self.follows_radix);
        self.follows_radix = matches!(character, 'O' | 'D' | 'X' | 'o' | 'd' | 'x');
        self.is_open
    }
}

/// The characters that no string or bracket is open after, with their offsets.
pub(super) fn unenclosed(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quotes, mut depth) = (Quotes::default(), 0_usize);
    text.char_indices().filter(move |&(_, character)| {
        match character {
            _ if quotes.encloses(character) => return false,
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}

/// Reads a string whose delimiter is the first character. A doubled delimiter stands for one.
pub(super) fn delimited(text: &str) -> Result<(String, &str), Problem> {
    let mut characters = text.chars();
    let delimiter = characters.next().ok_or(Problem::OpenString)?;
    let (mut string, mut rest) = (String::new(), characters.as_str());
    loop {
        let (part, after) = rest.split_once(delimiter).ok_or(Problem::OpenString)?;
        string.push_str(part);
        match after.strip_prefix(delimiter) {
            Some(after) => rest = after,
            None => return Ok((string, after)),
        }
        string.push(delimiter);
    }
}

/// As [`delimited`], where the string may be left out to mean an empty one.
pub(super) fn optional_delimited(text: &str) -> Result<(String, &str), Problem> {
    match text.starts_with(|first| first != ',' && !ends_field(first)) {
        true => delimited(text),
        false => Ok((String::new(), text)),
    }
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

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_character)
}

/// Checks the name of a symbol.
pub(super) fn check_name(name: &str) -> Result<(), Problem> {
    if !is_name(name) {
        Err(Problem::BadName(excerpt(name)))
    } else if is_register(name) {
        Err(Problem::ReservedName(name.to_owned()))
    } else {
        Ok(())
    }
}

/// Whether the label of `ERROR` or `ERRIF` is one of Cray's codes for a mere warning.
pub(super) fn is_warning(code: &str) -> bool {
    matches!(code.as_bytes(), [b'W'] | [b'W' | b'Y', b'1'..=b'9'])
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
