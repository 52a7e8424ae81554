//! From a file's bytes to plain text, however it was saved.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes a file, with `\n` for every line end and a blank for every other kind of space.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let decoded = decode_characters(bytes);
    let mut text = String::with_capacity(decoded.len());
    let mut after_return = false;
    for character in decoded.chars() {
        match character {
            '\n' if after_return => {}
            '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => text.push('\n'),
            // Invisible marks: those of byte order (files get joined), direction and hyphenation.
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => {}
            space if space.is_whitespace() || space.is_control() => text.push(' '),
            other => text.push(other),
        }
        after_return = character == '\r';
    }
    text
}

pub(crate) fn decode_characters(bytes: &[u8]) -> String {
    let (encoding, body) = match (bytes, Encoding::for_bom(bytes)) {
        ([0xff, 0xfe, 0, 0, body @ ..], _) => return decode_utf32(body, u32::from_le_bytes),
        ([0, 0, 0xfe, 0xff, body @ ..], _) => return decode_utf32(body, u32::from_be_bytes),
        (_, Some((encoding, mark))) => (encoding, &bytes[mark..]),
        ([1..=255, 0, 1..=255, 0, ..], None) => (UTF_16LE, bytes),
        ([0, 1..=255, 0, 1..=255, ..], None) => (UTF_16BE, bytes),
        _ => (UTF_8, bytes),
    };
    if encoding != UTF_8 {
        return encoding.decode_without_bom_handling(body).0.into_owned();
    }
    // Line by line, because collections are joined from files in different encodings.
    body.split_inclusive(|&byte| byte == b'\n')
        .map(|line| match str::from_utf8(line) {
            Ok(valid) => valid.into(),
            Err(_) => WINDOWS_1252.decode_without_bom_handling(line).0,
        })
        .collect()
}

fn decode_utf32(bytes: &[u8], word: fn([u8; 4]) -> u32) -> String {
    let (units, _) = bytes.as_chunks();
    units
        .iter()
        .map(|&unit| char::from_u32(word(unit)).unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

/// Undoes what a typesetter or word processor does to notation.
pub(super) fn untypeset(word: &str) -> String {
    let mut plain = String::with_capacity(word.len());
    for character in word.chars() {
        match character {
            '\u{2010}'..='\u{2015}' | '\u{2212}' => plain.push('-'),
            '…' => plain.push_str("..."),
            '½' => plain.push_str("1/2"),
            '×' => plain.push('x'),
            '♔' | '♚' => plain.push('K'),
            '♕' | '♛' => plain.push('Q'),
            '♖' | '♜' => plain.push('R'),
            '♗' | '♝' => plain.push('B'),
            '♘' | '♞' => plain.push('N'),
            '♙' | '♟' | '\u{fe0e}' | '\u{fe0f}' => {}
            other => plain.push(other),
        }
    }
    plain
}

pub(super) fn is_quote(character: char) -> bool {
    matches!(character, '"' | '“' | '”' | '„')
}

/// Enough of some text to recognise it in a message.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}
