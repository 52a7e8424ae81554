//! From keys to lines.

use std::mem::{replace, take};

use sim_cray::{Keystroke, Terminal};

use crate::condition::{Condition, Interruption, Result};
use crate::limits;
use crate::unit::BYTE_ORDER_MARK;

/// The line that is being typed. It goes whole to the statement that is reading when it ends.
#[derive(Default)]
pub(crate) struct Keyboard {
    line: Vec<u8>,
    follows_return: bool,
    /// Whether the end of the input ended the last line, and so has yet to be reported.
    is_at_end: bool,
}

impl Keyboard {
    pub fn read_line(&mut self, terminal: &mut dyn Terminal) -> Result<Vec<u8>, Interruption> {
        if take(&mut self.is_at_end) {
            return Err(Condition::EndOfFile.into());
        }
        loop {
            let key = terminal.take_key().ok_or(Interruption::NeedsKeys)?;
            let follows_return = replace(&mut self.follows_return, key == Keystroke::Typed(b'\r'));
            match key {
                Keystroke::Typed(b'\n') if follows_return => {}
                Keystroke::Typed(b'\r' | b'\n') => return Ok(take(&mut self.line)),
                Keystroke::Typed(_) if self.line.len() == limits::TEXT => {
                    self.line.clear();
                    return Err(Condition::Limit(limits::TEXT, "characters in a line").into());
                }
                Keystroke::Typed(character) => {
                    self.line.push(character);
                    if self.line == BYTE_ORDER_MARK {
                        self.line.clear();
                    }
                }
                Keystroke::End if self.line.is_empty() => return Err(Condition::EndOfFile.into()),
                Keystroke::End => {
                    self.is_at_end = true;
                    return Ok(take(&mut self.line));
                }
            }
        }
    }
}
