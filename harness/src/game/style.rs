//! Writing text as a file already has it.

use encoding_rs::WINDOWS_1252;

use crate::text::Charset;

/// A file's encoding and line end.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The encoding.
    pub charset: Charset,
    has_latin1: bool,
    line_end: &'static str,
}

impl Style {
    /// The style of `sample`, which is from a file in `charset` and may stop within a character.
    pub fn of(charset: Charset, sample: &[u8]) -> Self {
        let text = charset.decode_characters(sample);
        let is_not_utf8 = str::from_utf8(sample).is_err_and(|error| error.error_len().is_some());
        Self {
            charset,
            has_latin1: charset == Charset::UTF_8 && is_not_utf8,
            line_end: match text.find('\n') {
                Some(at) if text[..at].ends_with('\r') => "\r\n",
                None if text.contains('\r') => "\r",
                _ => "\n",
            },
        }
    }

    /// The style of a file that begins with `head`.
    pub fn of_file(head: &[u8]) -> Self {
        Self::of(Charset::of(head).0, head)
    }

    /// Text with this encoding and line end. What would not read back from Latin-1 stays UTF-8.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = text.replace('\n', self.line_end);
        (self
            .has_latin1
            .then(|| WINDOWS_1252.encode(&text).0.into_owned()))
        .filter(|bytes| self.charset.decode_characters(bytes) == text)
        .unwrap_or_else(|| self.charset.encode(&text))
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
