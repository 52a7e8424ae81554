//! The lines of a script, however it was saved.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use crate::text::{Charset, decode_source};

/// The most that is read in search of a line's end.
const MOST_BYTES: u64 = 16 << 20;

/// Reads a file or a pipe a line at a time, so that a program can hold a conversation through it.
pub struct Script<R> {
    reader: R,
    lines: VecDeque<String>,
}

impl<R: BufRead> Script<R> {
    /// The text may be UTF-8, UTF-16 or Latin-1, with any line ends.
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            lines: VecDeque::new(),
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        let mut bytes = Vec::new();
        let mut reader = (&mut self.reader).take(MOST_BYTES);
        reader.read_until(b'\n', &mut bytes)?;
        // UTF-16 cannot be split at a byte, so it is read whole.
        if Charset::of(&bytes).0 != Charset::UTF_8 {
            reader.read_to_end(&mut bytes)?;
        }
        if reader.limit() == 0 {
            let cause = format!("this is no script: it goes on for {} MiB", MOST_BYTES >> 20);
            return Err(io::Error::other(cause));
        }
        let text = decode_source(&bytes).replace(['\u{200b}', '\u{1a}'], "");
        self.lines.extend(text.lines().map(str::to_owned));
        Ok(())
    }
}

impl<R: BufRead> Iterator for Script<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.lines.is_empty()
            && let Err(error) = self.refill()
        {
            return Some(Err(error));
        }
        self.lines.pop_front().map(Ok)
    }
}
