//! The record in hand. Each statement has its own, so those of different CPUs never mix.

use crate::condition::{Condition, Result};

pub(super) struct Record {
    bytes: Vec<u8>,
    /// The next position, from 0. It may be past the last byte.
    pub column: usize,
    longest: usize,
}

impl Record {
    pub fn new(longest: usize) -> Self {
        Self {
            bytes: Vec::new(),
            column: 0,
            longest,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.column = 0;
    }

    /// Starts at the beginning of a record that has been read.
    pub fn load(&mut self, bytes: impl ExactSizeIterator<Item = u8>) -> Result<()> {
        self.clear();
        self.put(bytes)?;
        self.column = 0;
        Ok(())
    }

    /// Writes over what is there. Positions that were skipped become blanks (13.5.3).
    pub fn put(&mut self, bytes: impl ExactSizeIterator<Item = u8>) -> Result<()> {
        let end = self.column.saturating_add(bytes.len());
        if end > self.longest {
            return Err(Condition::LongRecord(self.longest));
        }
        self.bytes.resize(end.max(self.bytes.len()), b' ');
        for (place, byte) in self.bytes[self.column..].iter_mut().zip(bytes) {
            *place = byte;
        }
        self.column = end;
        Ok(())
    }

    /// What is left to read.
    pub fn rest(&self) -> &[u8] {
        self.bytes.get(self.column..).unwrap_or_default()
    }

    pub fn skip(&mut self, width: usize) {
        self.column = self.column.saturating_add(width);
    }

    /// As much of the next field as the record has.
    pub fn take(&mut self, width: usize) -> &[u8] {
        let start = self.column;
        self.skip(width);
        let [start, end] = [start, self.column].map(|column| column.min(self.bytes.len()));
        &self.bytes[start..end]
    }

    /// The same, but a comma ends the field early, and is passed.
    pub fn take_to_comma(&mut self, width: usize) -> &[u8] {
        match self.rest().iter().take(width).position(|&c| c == b',') {
            Some(comma) => &self.take(comma + 1)[..comma],
            None => self.take(width),
        }
    }

    pub fn take_exactly(&mut self, length: usize) -> Result<&[u8]> {
        match self.rest().len() >= length {
            true => Ok(self.take(length)),
            false => Err(Condition::ShortRecord(self.bytes.len())),
        }
    }
}
