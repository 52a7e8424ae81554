//! From a file's bytes to plain text, however it was saved.

use std::borrow::Cow;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes a file, with `\n` for every line end and a blank for every other kind of space.
pub fn decode(bytes: &[u8]) -> String {
    let (charset, mark) = Charset::of(bytes);
    charset.decode(&bytes[mark..])
}

/// Decodes a program, a script or JSON, with `\n` for every line end. Tabs and control codes stay.
pub fn decode_source(bytes: &[u8]) -> String {
    let (charset, mark) = Charset::of(bytes);
    (charset
        .decode_characters(&bytes[mark..])
        .replace("\r\n", "\n"))
    .replace('\r', "\n")
    .replace('\u{feff}', "")
    // Web pages indent their listings with no-break spaces.
    .replace('\u{a0}', " ")
}

/// How a file stores its characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Charset {
    /// UTF-8 or Windows-1252, line by line, because collections are joined from files in both.
    #[default]
    Bytes,
    /// UTF-16, low byte first.
    Utf16Le,
    /// UTF-16, high byte first.
    Utf16Be,
    /// UTF-32, low byte first.
    Utf32Le,
    /// UTF-32, high byte first.
    Utf32Be,
}

/// The number of bytes that a character takes in a file.
type Width = fn(char) -> usize;

impl Charset {
    /// That of a file which begins with `bytes`, and the length of its byte order mark.
    pub fn of(bytes: &[u8]) -> (Self, usize) {
        match bytes {
            [0xff, 0xfe, 0, 0, ..] => (Self::Utf32Le, 4),
            [0, 0, 0xfe, 0xff, ..] => (Self::Utf32Be, 4),
            [0xff, 0xfe, ..] => (Self::Utf16Le, 2),
            [0xfe, 0xff, ..] => (Self::Utf16Be, 2),
            [0xef, 0xbb, 0xbf, ..] => (Self::Bytes, 3),
            [1..=255, 0, 1..=255, 0, ..] => (Self::Utf16Le, 0),
            [0, 1..=255, 0, 1..=255, ..] => (Self::Utf16Be, 0),
            _ => (Self::Bytes, 0),
        }
    }

    /// Text as such a file stores it.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let code_points = text.chars().map(u32::from);
        match self {
            Self::Bytes => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Utf32Le => code_points.flat_map(u32::to_le_bytes).collect(),
            Self::Utf32Be => code_points.flat_map(u32::to_be_bytes).collect(),
        }
    }

    /// Decodes a part of a file as [`decode`] does the whole.
    pub fn decode(self, bytes: &[u8]) -> String {
        let mut text = String::with_capacity(bytes.len());
        self.for_each_character(bytes, |_, character| text.push(character));
        text
    }

    /// Decodes a part of a file, and leaves its line ends and spaces as they are.
    pub fn decode_characters(self, bytes: &[u8]) -> String {
        let mut text = String::with_capacity(bytes.len());
        self.for_each_run(bytes, |run, _| text.push_str(run));
        text
    }

    /// Turns rising offsets in the [decoded](Self::decode) text into offsets in `bytes`.
    pub fn byte_offsets(self, bytes: &[u8], in_text: &[usize]) -> Vec<usize> {
        let (mut offsets, mut decoded) = (Vec::new(), 0);
        self.for_each_character(bytes, |offset, character| {
            while in_text.get(offsets.len()) == Some(&decoded) {
                offsets.push(offset);
            }
            decoded += character.len_utf8();
        });
        offsets.resize(in_text.len(), bytes.len());
        offsets
    }

    /// Visits each character of the decoded text, with its offset in `bytes`.
    fn for_each_character(self, bytes: &[u8], mut visit: impl FnMut(usize, char)) {
        let (mut offset, mut after_return) = (0, false);
        self.for_each_run(bytes, |run, width| {
            for character in run.chars() {
                match character {
                    ' '..='~' => visit(offset, character),
                    '\n' if after_return => {}
                    '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => visit(offset, '\n'),
                    // Invisible marks: of byte order (files get joined), direction and hyphenation.
                    '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => {}
                    space if space.is_whitespace() || space.is_control() => visit(offset, ' '),
                    other => visit(offset, other),
                }
                after_return = character == '\r';
                offset += width(character);
            }
        });
    }

    /// Visits each stretch of `bytes` that is in one encoding.
    fn for_each_run(self, bytes: &[u8], mut visit: impl FnMut(&str, Width)) {
        let in_utf16: Width = |character| 2 * character.len_utf16();
        let decoded = |encoding: &'static encoding_rs::Encoding, bytes| -> Cow<str> {
            encoding.decode_without_bom_handling(bytes).0
        };
        match self {
            Self::Utf16Le => visit(&decoded(UTF_16LE, bytes), in_utf16),
            Self::Utf16Be => visit(&decoded(UTF_16BE, bytes), in_utf16),
            Self::Utf32Le => visit(&decode_utf32(bytes, u32::from_le_bytes), |_| 4),
            Self::Utf32Be => visit(&decode_utf32(bytes, u32::from_be_bytes), |_| 4),
            Self::Bytes => {
                for line in bytes.split_inclusive(|&byte| byte == b'\n') {
                    match str::from_utf8(line) {
                        Ok(valid) => visit(valid, char::len_utf8),
                        Err(_) => visit(&decoded(WINDOWS_1252, line), |_| 1),
                    }
                }
            }
        }
    }
}

fn decode_utf32(bytes: &[u8], word: fn([u8; 4]) -> u32) -> String {
    let (units, _) = bytes.as_chunks();
    units
        .iter()
        .map(|&unit| char::from_u32(word(unit)).unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}
