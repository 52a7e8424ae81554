//! Micros, which are named strings, and the editing that puts them into a line.
//!
//! Cray's editing drops every `_`. Here names may have that character, so until `EDIT ON` one is
//! dropped only next to an argument or a micro.

use std::borrow::Cow;

use super::budget::Budget;
use super::scoped::Scoped;
use super::{JOIN, Line};
use crate::assembler::Problem;
use crate::assembler::line::{excerpt, is_name, split_name, unenclosed, without_comment};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Editing {
    Off,
    #[default]
    Sparing,
    On,
}

#[derive(Default)]
pub struct Micros {
    strings: Scoped<String>,
    /// Each manner that `EDIT` has set, and `EDIT *` has not taken back.
    editing: Vec<Editing>,
}

impl Micros {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.strings.get(name).map(String::as_str)
    }

    pub fn define(&mut self, name: &str, string: String) {
        self.strings.insert(name.to_owned(), string);
    }

    pub fn make_global(&mut self) {
        self.strings.make_global();
    }

    pub fn end_module(&mut self) {
        self.strings.end_module();
    }

    /// `EDIT operand`
    pub fn change_editing(&mut self, operand: &str) -> Result<(), Problem> {
        match operand {
            "" => self.editing.push(Editing::default()),
            "ON" => self.editing.push(Editing::On),
            "OFF" => self.editing.push(Editing::Off),
            "*" => _ = self.editing.pop(),
            _ => return Err(Problem::usage("EDIT", "ON, OFF or *")),
        }
        Ok(())
    }

    /// Replaces each `"NAME"` that is a micro, and closes up the joins.
    pub fn edit<'l>(
        &self,
        line: &'l Line,
        qualifier: &str,
        budget: &mut Budget,
    ) -> Result<Cow<'l, str>, Problem> {
        let editing = self.editing.last().copied().unwrap_or_default();
        // A plain source may have any text in its strings, so Cray's own micros are kept from it.
        let is_plain = editing != Editing::On && !line.is_expanded;
        if is_plain && self.strings.is_empty() {
            return Ok(line.text.as_str().into());
        }
        if editing == Editing::Off {
            return Ok(line.text.replace(JOIN, "_").into());
        }
        let is_join = |character| character == JOIN || (character == '_' && editing == Editing::On);
        let text = line.text.replace(is_join, "");
        let micro = |name: &str| {
            let name = name.to_ascii_uppercase();
            (self.get(&name)).or(predefined(&name, qualifier).filter(|_| !is_plain))
        };
        let (mut edited, mut rest) = (String::new(), text.as_str());
        while let Some((before, after)) = rest.split_once('"') {
            let found = quoted_name(after).and_then(|(name, after)| Some((micro(name)?, after)));
            if let Some((string, after)) = found {
                budget.spend_characters(string.len())?;
                edited.extend([before.strip_suffix('_').unwrap_or(before), string]);
                rest = after.strip_prefix('_').unwrap_or(after);
            } else {
                edited.extend([before, "\""]);
                rest = after;
            }
        }
        Ok((edited + rest).into())
    }
}

fn predefined<'q>(name: &str, qualifier: &'q str) -> Option<&'q str> {
    Some(match name {
        "$MIC" => "\"",
        "$CNC" => "_",
        "$CMNT" => ";",
        "$APP" => "^",
        "$QUAL" => qualifier,
        _ => return None,
    })
}

/// Reads a name and its closing `"`.
fn quoted_name(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = split_name(text);
    Some((name, rest.strip_prefix('"')?)).filter(|_| is_name(name))
}

/// A better account of a line that could not be read, if it still has a `"NAME"` in it.
pub fn unknown_micro(text: &str) -> Option<Problem> {
    let (index, _) = unenclosed(without_comment(text)).find(|&(_, character)| character == '"')?;
    Some(Problem::NoMicro(excerpt(
        quoted_name(&text[index + 1..])?.0,
    )))
}
