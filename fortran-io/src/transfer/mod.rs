//! `READ` and `WRITE`: between the items of a list and records (12.9).
//!
//! Only the fetching of a record can wait for keys. Each layer keeps its progress in the
//! statement's state, so after a wait the same request can simply be made again.

mod channel;
mod formatted;
mod list_input;
mod list_output;
mod record;

use sim_cray::{Memory, Terminal};

use crate::condition::{Condition, Interruption, Result};
use crate::cost::{self, Meter};
use crate::guest::{Array, Element};
use crate::keyboard::Keyboard;
use crate::request::{Item, Keyword};
use crate::specifiers::Specifiers;
use crate::unit::{Form, Units};
use channel::Channel;
use formatted::Formatted;
use list_input::ListInput;
use list_output::ListOutput;

/// All that a statement acts on.
pub(crate) struct Host<'a> {
    pub memory: &'a mut Memory,
    pub terminal: &'a mut dyn Terminal,
    pub keyboard: &'a mut Keyboard,
    pub units: &'a mut Units,
    pub meter: &'a mut Meter,
}

impl Host<'_> {
    pub fn print(&mut self, text: &[u8], ends_line: bool) -> Result<()> {
        self.meter.charge(text.len())?;
        self.terminal.print(text);
        if ends_line {
            self.terminal.print(b"\n");
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Input,
    Output,
}

/// The state of a `READ` or `WRITE`.
pub(crate) struct Transfer {
    channel: Channel,
    editor: Editor,
    /// How many values of the item in hand have been transferred.
    done: usize,
}

enum Editor {
    Unformatted,
    Formatted(Formatted),
    ListInput(ListInput),
    ListOutput(ListOutput),
}

impl Transfer {
    /// Finds the file, and for input its first record. No record may have over `longest` bytes.
    pub fn begin(
        direction: Direction,
        given: &Specifiers,
        longest: usize,
        host: &mut Host,
    ) -> Result<Self, Interruption> {
        let form = match (given.format.is_some(), given.is_list_directed) {
            (true, true) => return Err(Condition::Misplaced(Keyword::List).into()),
            (false, false) => Form::Unformatted,
            _ => Form::Formatted,
        };
        let (mut channel, blanks) = Channel::open(direction, form, given, longest, host.units)?;
        if direction == Direction::Input {
            channel.advance(host)?;
        }
        let editor = match (&given.format, form, direction) {
            (Some(format), ..) => Editor::Formatted(Formatted::new(format.clone(), blanks)),
            (None, Form::Unformatted, _) => Editor::Unformatted,
            (None, _, Direction::Input) => Editor::ListInput(ListInput::default()),
            (None, _, Direction::Output) => Editor::ListOutput(ListOutput::default()),
        };
        Ok(Self {
            channel,
            editor,
            done: 0,
        })
    }

    pub fn transfer(&mut self, array: Array, host: &mut Host) -> Result<(), Interruption> {
        while let Some(element) = self.next_value(array) {
            let channel = &mut self.channel;
            match &mut self.editor {
                Editor::Unformatted => copy(element, channel, host.memory)?,
                Editor::Formatted(editor) => editor.transfer(element, channel, host)?,
                Editor::ListInput(editor) => editor.read(element, channel, host)?,
                Editor::ListOutput(editor) => editor.write(element, &mut channel.record, host)?,
            }
            self.done += 1;
            host.meter.charge(cost::VALUE)?;
        }
        self.done = 0;
        Ok(())
    }

    pub fn finish(&mut self, host: &mut Host) -> Result<(), Interruption> {
        let ends_line = match &mut self.editor {
            Editor::Formatted(editor) => editor.finish(&mut self.channel, host)?,
            _ => true,
        };
        if self.channel.direction == Direction::Output {
            self.channel.emit(host, ends_line)?;
        }
        Ok(())
    }

    /// To a format, a complex element is two values, and there may be a wait between them.
    fn next_value(&self, array: Array) -> Option<Element> {
        match (array.item, &self.editor) {
            (Item::Complex, Editor::Formatted(_)) => {
                Some(array.get(self.done / 2)?.parts()[self.done % 2])
            }
            _ => array.get(self.done),
        }
    }
}

/// Unformatted transfer (12.9.5.1).
fn copy(Element { span, .. }: Element, channel: &mut Channel, memory: &mut Memory) -> Result<()> {
    match channel.direction {
        Direction::Input => span.assign(memory, channel.record.take_exactly(span.length)?),
        Direction::Output => channel.record.put(span.bytes(memory))?,
    }
    Ok(())
}
