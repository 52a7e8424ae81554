//! List-directed input (13.6.1).

use std::mem::take;

use sim_cray::Memory;

use super::Host;
use super::channel::Channel;
use super::record::Record;
use crate::condition::{Condition, Interruption, Result, excerpt, within};
use crate::edit::input::{self, bad};
use crate::format::Radix;
use crate::guest::Element;
use crate::limits;
use crate::real::{saturated, split_digits};
use crate::request::Item;
use crate::unit::Blanks;

/// The scanner. All its state is here, since a value may be cut by a wait for the next line.
#[derive(Default)]
pub(super) struct ListInput {
    /// The latest value, without any quotes, and how many more items it is for.
    text: Vec<u8>,
    kind: Kind,
    uses: i64,
    /// Whether the rest of that value is still to be scanned.
    is_open: bool,
    /// Whether the next comma ends that value, and so does not make a null one.
    awaits_comma: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Null,
    Bare,
    Quoted(u8),
    Bracketed,
}

impl ListInput {
    pub fn read(
        &mut self,
        element: Element,
        channel: &mut Channel,
        host: &mut Host,
    ) -> Result<(), Interruption> {
        while self.is_open || self.uses == 0 {
            let record = &mut channel.record;
            match record.rest().first() {
                None => channel.advance(host)?,
                Some(_) if self.is_open => self.continue_value(record)?,
                Some(&next) => self.scan(next, element.item, record)?,
            }
        }
        self.uses -= 1;
        host.meter
            .charge(self.text.len().max(element.span.length))?;
        Ok(self.assign(element, host.memory)?)
    }

    /// Takes a separator, or the start of a value.
    fn scan(&mut self, next: u8, item: Item, record: &mut Record) -> Result<()> {
        if !is_separator(next) {
            return self.begin_value(item, record);
        }
        record.skip(1);
        match next {
            b',' if !take(&mut self.awaits_comma) => self.start(Kind::Null, 1),
            b'/' => self.start(Kind::Null, i64::MAX),
            _ => {}
        }
        Ok(())
    }

    fn begin_value(&mut self, item: Item, record: &mut Record) -> Result<()> {
        let mut uses = 1;
        if let (digits @ [_, ..], [b'*', ..]) = split_digits(record.rest()) {
            uses = saturated(digits);
            if uses == 0 {
                return Err(bad(digits, "a repeat count"));
            }
            record.skip(digits.len() + 1);
        }
        let (kind, length) = match *bare(record.rest()) {
            [] => (Kind::Null, 0),
            [quote @ (b'\'' | b'"'), ..] => (Kind::Quoted(quote), 1),
            [b'(', ..] if item == Item::Complex => (Kind::Bracketed, 1),
            ref text => (Kind::Bare, text.len()),
        };
        self.start(kind, uses);
        self.awaits_comma = true;
        match (kind, record.take(length)) {
            (Kind::Quoted(_), _) => Ok(()),
            (_, text) => self.append(text),
        }
    }

    fn start(&mut self, kind: Kind, uses: i64) {
        self.text.clear();
        (self.kind, self.uses) = (kind, uses);
        self.is_open = matches!(kind, Kind::Quoted(_) | Kind::Bracketed);
    }

    /// Takes more of a string or a complex constant, either of which may go over records.
    fn continue_value(&mut self, record: &mut Record) -> Result<()> {
        let (taken, kept, is_closed) = match (self.kind, record.rest()) {
            (Kind::Quoted(quote), &[first, second, ..]) if [first, second] == [quote; 2] => {
                (2, &[quote][..], false)
            }
            (Kind::Quoted(quote), &[first, ..]) if first == quote => (1, &[][..], true),
            (Kind::Bracketed, [b')', ..]) => (1, &b")"[..], true),
            // The end of a record is a blank, except in a string.
            (Kind::Bracketed, &[last]) => (1, &[last, b' '][..], false),
            (_, rest) => (1, &rest[..1], false),
        };
        self.append(kept)?;
        record.skip(taken);
        self.is_open = !is_closed;
        if is_closed && let excess @ [_, ..] = bare(record.rest()) {
            return Err(bad(excess, "a separator"));
        }
        Ok(())
    }

    fn append(&mut self, text: &[u8]) -> Result<()> {
        within(
            self.text.len() + text.len(),
            limits::TEXT,
            "characters in a value",
        )?;
        self.text.extend(text);
        Ok(())
    }

    fn assign(&self, element: Element, memory: &mut Memory) -> Result<()> {
        let (text, span) = (&self.text[..], element.span);
        match (self.kind, element.item) {
            (Kind::Null, _) => {}
            (_, Item::Character) => span.assign(memory, text),
            (Kind::Quoted(_), _) => return Err(Condition::Quoted(excerpt(text), element.item)),
            (_, Item::Integer | Item::Boolean) => {
                span.set_word(memory, input::integer(text, Radix::Decimal, Blanks::Null)?);
            }
            (_, Item::Real | Item::Double) => {
                element.set_words(memory, input::real_constant(text, element.precision())?);
            }
            (_, Item::Logical) => span.set_word(memory, input::logical(text)?),
            (_, Item::Complex) => {
                let texts = split_complex(text).ok_or_else(|| bad(text, "a complex number"))?;
                for (part, text) in element.parts().into_iter().zip(texts) {
                    part.set_words(
                        memory,
                        input::real_constant(text.trim_ascii(), part.precision())?,
                    );
                }
            }
        }
        Ok(())
    }
}

fn is_separator(character: u8) -> bool {
    matches!(character, b' ' | b'\t' | b',' | b'/')
}

/// What comes before the first separator.
fn bare(text: &[u8]) -> &[u8] {
    text.split(|&c| is_separator(c)).next().unwrap_or_default()
}

fn split_complex(text: &[u8]) -> Option<[&[u8]; 2]> {
    let inside = text.strip_prefix(b"(")?.strip_suffix(b")")?;
    let comma = inside.iter().position(|&character| character == b',')?;
    Some([&inside[..comma], &inside[comma + 1..]])
}
