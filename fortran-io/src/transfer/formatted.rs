//! Transfer under a format (13.3 and 13.5).

use std::iter::repeat_n;
use std::sync::Arc;

use super::channel::Channel;
use super::record::Record;
use super::{Direction, Host};
use crate::condition::{Condition, Interruption, Result};
use crate::edit::{Modes, input, output};
use crate::format::{Control, Descriptor, Format, Notation, Radix, Step};
use crate::guest::{Element, WORD};
use crate::request::Item;
use crate::unit::Blanks;

pub(super) struct Formatted {
    control: Control,
    modes: Modes,
    /// False once there has been a `$`.
    ends_line: bool,
}

impl Formatted {
    pub fn new(format: Arc<Format>, blanks: Blanks) -> Self {
        Self {
            control: Control::new(format),
            modes: Modes {
                blanks,
                ..Modes::default()
            },
            ends_line: true,
        }
    }

    pub fn transfer(
        &mut self,
        element: Element,
        channel: &mut Channel,
        host: &mut Host,
    ) -> Result<(), Interruption> {
        let descriptor = loop {
            match *self.control.step() {
                Step::Edit(descriptor) => break suited(descriptor, element.item)?,
                Step::End if !self.control.can_revert() => Err(Condition::NoDescriptor)?,
                _ => self.obey(channel, host)?,
            }
        };
        self.control.pass();
        Ok(match channel.direction {
            Direction::Input => self.read(descriptor, element, &mut channel.record, host),
            Direction::Output => self.write(descriptor, element, &mut channel.record, host),
        }?)
    }

    /// Goes on as far as it can without an item, and says whether the last line is to be ended.
    pub fn finish(&mut self, channel: &mut Channel, host: &mut Host) -> Result<bool, Interruption> {
        while !matches!(self.control.step(), Step::Edit(_) | Step::Colon | Step::End) {
            self.obey(channel, host)?;
        }
        Ok(self.ends_line)
    }

    /// Takes a step that needs no item.
    fn obey(&mut self, channel: &mut Channel, host: &mut Host) -> Result<(), Interruption> {
        let record = &mut channel.record;
        match *self.control.step() {
            Step::Literal(_) if channel.direction == Direction::Input => {
                return Err(Condition::OnlyForOutput("a string").into());
            }
            Step::Literal(ref text) => {
                host.meter.charge(text.len())?;
                record.put(text.iter().copied())?;
            }
            Step::Tab(column) => record.column = column,
            Step::Left(distance) => record.column = record.column.saturating_sub(distance),
            Step::Right(distance) => record.skip(distance),
            Step::Slash | Step::End => channel.advance(host)?,
            Step::Dollar => self.ends_line = false,
            Step::Plus(has_plus) => self.modes.has_plus = has_plus,
            Step::Scale(scale) => self.modes.scale = scale,
            Step::Blanks(blanks) => self.modes.blanks = blanks,
            Step::Edit(_) | Step::Colon | Step::Open(_) | Step::Close => {}
        }
        self.control.pass();
        Ok(host.meter.charge(1)?)
    }

    fn read(
        &self,
        descriptor: Descriptor,
        element: Element,
        record: &mut Record,
        host: &mut Host,
    ) -> Result<()> {
        let (variable, modes) = (element.characters(), self.modes);
        let width = match descriptor {
            Descriptor::Text(width) => width.unwrap_or(variable.length),
            _ => (descriptor.width()).ok_or(Condition::OnlyForOutput("a width of 0"))?,
        };
        host.meter.charge(width.max(variable.length))?;
        let word = match descriptor {
            Descriptor::Integer { radix, .. } => {
                input::integer(record.take_to_comma(width), radix, modes.blanks)?
            }
            Descriptor::Real(field) => {
                let text = record.take_to_comma(width);
                let words = input::real(text, field.places, modes, element.precision())?;
                element.set_words(host.memory, words);
                return Ok(());
            }
            Descriptor::Logical(_) => input::logical(record.take_to_comma(width))?,
            Descriptor::RightText(_) => {
                let field = record.take(width);
                let filled = field.iter().chain(repeat_n(&b' ', width - field.len()));
                filled.fold(0, |word, &character| word << 8 | u64::from(character))
            }
            // A field that is too wide gives its last characters (13.5.11).
            Descriptor::Text(_) => {
                record.skip(width.saturating_sub(variable.length));
                variable.assign(host.memory, record.take(width.min(variable.length)));
                if element.item == Item::Character {
                    return Ok(());
                }
                variable.word(host.memory)
            }
        };
        element.set_words(host.memory, [word, 0]);
        Ok(())
    }

    fn write(
        &self,
        descriptor: Descriptor,
        element: Element,
        record: &mut Record,
        host: &mut Host,
    ) -> Result<()> {
        let (variable, modes) = (element.characters(), self.modes);
        let word = || variable.word(host.memory);
        let width = descriptor.width();
        let shown = match descriptor {
            Descriptor::Integer { radix, digits, .. } => {
                Some(output::integer(word(), radix, digits, modes))
            }
            Descriptor::Real(field) => output::real(element.words(host.memory), field, modes)?,
            Descriptor::Logical(_) => Some(output::logical(word())),
            Descriptor::RightText(width) => {
                Some(word().to_be_bytes()[WORD.saturating_sub(width)..].to_vec())
            }
            // A variable may be as long as memory, so it goes straight to the record.
            Descriptor::Text(width) => {
                let width = width.unwrap_or(variable.length);
                host.meter.charge(width)?;
                record.put(repeat_n(b' ', width.saturating_sub(variable.length)))?;
                return record.put(variable.bytes(host.memory).take(width));
            }
        };
        (host.meter).charge(shown.as_ref().map(Vec::len).max(width).unwrap_or(1))?;
        record.put(output::justified(shown, width.unwrap_or(0)).into_iter())
    }
}

/// The descriptor that edits an item. `G` takes any type, as it has since Fortran 90.
fn suited(descriptor: Descriptor, item: Item) -> Result<Descriptor> {
    use Descriptor::{Integer, Logical, Real, RightText, Text};
    let suits = match (descriptor, item) {
        (Real(field), _) if field.notation == Notation::General => {
            return Ok(match item {
                Item::Integer => Integer {
                    radix: Radix::Decimal,
                    width: field.width,
                    digits: 1,
                },
                Item::Logical => Logical(field.width),
                Item::Character => Text(Some(field.width)),
                Item::Real | Item::Double | Item::Complex | Item::Boolean => descriptor,
            });
        }
        (Text(_), _) | (_, Item::Boolean) => true,
        (_, Item::Character) => false,
        (RightText(_), _) => true,
        (Integer { radix, .. }, _) => radix != Radix::Decimal || item == Item::Integer,
        (Real(_), _) => matches!(item, Item::Real | Item::Double),
        (Logical(_), _) => item == Item::Logical,
    };
    match suits {
        true => Ok(descriptor),
        false => Err(Condition::Mismatch(descriptor, item)),
    }
}
