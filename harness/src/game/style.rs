//! Writing text as a file already has it.

use crate::text::Charset;

/// A file's encoding and line end.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The encoding.
    pub charset: Charset,
    line_end: &'static str,
}

impl Style {
    /// That of `sample`, which is from a file in `charset` and may stop within a character.
    pub fn of(charset: Charset, sample: &[u8]) -> Self {
        let text = charset.decode_characters(sample);
        Self {
            charset,
            line_end: match text.find('\n') {
                Some(at) if text[..at].ends_with('\r') => "\r\n",
                None if text.contains('\r') => "\r",
                _ => "\n",
            },
        }
    }

    /// That of a file which begins with `head`. Only ASCII is sure to be written as the file has it.
    pub fn of_file(head: &[u8]) -> Self {
        Self::of(Charset::of(head).0, head)
    }

    /// Text with this encoding and line end.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        self.charset.encode(&text.replace('\n', self.line_end))
    }

    /// One character of white space that ends a line.
    pub fn blank(&self) -> Vec<u8> {
        self.charset
            .encode(&self.line_end[self.line_end.len() - 1..])
    }

    /// What must follow a file that ends with `tail` for a blank line to come before the next game.
    /// The tail starts on a character.
    pub fn separator(&self, tail: &[u8]) -> Vec<u8> {
        let unit = self.blank().len();
        // A write that was cut short may have left part of a character.
        let mut separator = vec![0; tail.len().next_multiple_of(unit) - tail.len()];
        let text = self.charset.decode(tail);
        let line_ends = text.len() - text.trim_end_matches('\n').len();
        if !text.is_empty() {
            separator.extend(self.encode(&"\n".repeat(2_usize.saturating_sub(line_ends))));
        }
        separator
    }
}
