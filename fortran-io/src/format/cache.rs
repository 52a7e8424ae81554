//! The formats that have been parsed, so that a statement in a loop need only compare its text.

use std::collections::HashMap;
use std::sync::Arc;

use sim_cray::Memory;

use super::parse::parse;
use super::{Format, FormatError};
use crate::guest::Span;

/// The bytes of text to parse before the cache is emptied.
const CAPACITY: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Formats {
    by_address: HashMap<usize, Arc<Format>>,
    parsed: usize,
}

impl Formats {
    /// The format that `text` begins with. A program may have changed it since the last time.
    pub fn get(&mut self, memory: &Memory, text: Span) -> Result<Arc<Format>, FormatError> {
        if let Some(format) = self.by_address.get(&text.address)
            && (text.bytes(memory).take(format.text.len())).eq(format.text.iter().copied())
        {
            return Ok(Arc::clone(format));
        }
        let format = Arc::new(parse(text.bytes(memory))?);
        if self.parsed > CAPACITY {
            *self = Self::default();
        }
        self.parsed += format.text.len();
        self.by_address.insert(text.address, Arc::clone(&format));
        Ok(format)
    }
}
