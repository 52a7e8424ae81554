//! From a file's bytes to plain text, however it was saved.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The byte order mark of a UTF-8 file that was joined to a Windows-1252 one. It would hide a tag.
const JOINED_MARK: &str = "ï»¿";

/// Decodes a file, with `\n` for every line end and a blank for every other kind of space.
pub fn decode(bytes: &[u8]) -> String {
    let (charset, mark) = Charset::of(bytes);
    charset.decode(&bytes[mark..])
}

/// Decodes a program, a script or JSON, with `\n` for every line end. Tabs and control codes stay.
pub fn decode_source(bytes: &[u8]) -> String {
    let (charset, mark) = Charset::of(bytes);
    (charset.decode_characters(&bytes[mark..]))
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        // Files that are joined keep their byte order marks.
        .replace('\u{feff}', "")
        // Web pages indent their listings with no-break spaces.
        .replace('\u{a0}', " ")
}

/// How a file stores its characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charset(&'static Encoding);

impl Charset {
    /// That of a `str`.
    pub const UTF_8: Self = Self(UTF_8);

    /// That of a file, and the length of its byte order mark. The beginning of a file is enough
    /// only to tell how the file stores ASCII.
    pub fn of(bytes: &[u8]) -> (Self, usize) {
        // PGN's standard says Latin-1. A statistical detector takes `½-½` in it for Japanese.
        let unmarked = || str::from_utf8(bytes).map_or(WINDOWS_1252, |_| UTF_8);
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(), 0));
        (Self(encoding), mark)
    }

    /// Whether a line ends with the byte `\n`, as it does not in UTF-16.
    pub fn is_ascii_compatible(self) -> bool {
        self.0.is_ascii_compatible()
    }

    /// Text as such a file stores it. A character that it lacks is written as in HTML: `&#1052;`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        // The library has no encoder for UTF-16.
        if self.0 == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.0 == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.0.encode(text).0.into_owned()
        }
    }

    /// Decodes a part of a file as [`decode`] does the whole.
    pub fn decode(self, bytes: &[u8]) -> String {
        let characters = self.decode_characters(bytes);
        characters.chars().filter_map(normalizer()).collect()
    }

    /// Decodes a part of a file, and leaves its line ends and spaces as they are.
    pub fn decode_characters(self, bytes: &[u8]) -> Cow<'_, str> {
        let text = self.0.decode_without_bom_handling(bytes).0;
        match self.0 == WINDOWS_1252 {
            true => text.replace(JOINED_MARK, "\u{feff}").into(),
            false => text,
        }
    }

    /// Turns rising offsets in the [decoded](Self::decode) text into offsets in `bytes`.
    pub fn byte_offsets(self, bytes: &[u8], in_text: &[usize]) -> Vec<usize> {
        let (mut offsets, mut decoded, mut normalize) = (Vec::new(), 0, normalizer());
        self.for_each_character(bytes, |offset, character| {
            if let Some(character) = normalize(character) {
                while in_text.get(offsets.len()) == Some(&decoded) {
                    offsets.push(offset);
                }
                decoded += character.len_utf8();
            }
        });
        offsets.resize(in_text.len(), bytes.len());
        offsets
    }

    /// Visits each character with its offset, which is found by decoding a byte at a time.
    fn for_each_character(self, bytes: &[u8], mut visit: impl FnMut(usize, char)) {
        let mut decoder = self.0.new_decoder_without_bom_handling();
        let (mut start, mut end, mut output) = (0, 0, String::with_capacity(16));
        while let Some(byte) = bytes.get(end..=end) {
            if self.0 == WINDOWS_1252 && bytes[end..].starts_with("\u{feff}".as_bytes()) {
                visit(start, '\u{feff}');
                (start, end) = (end + 3, end + 3);
                continue;
            }
            let is_last = end + 1 == bytes.len();
            let (result, read) =
                decoder.decode_to_string_without_replacement(byte, &mut output, is_last);
            end += read;
            if let DecoderResult::Malformed(_, read_ahead) = result {
                output.push(char::REPLACEMENT_CHARACTER);
                end -= usize::from(read_ahead);
                decoder = self.0.new_decoder_without_bom_handling();
            }
            if !output.is_empty() {
                output.drain(..).for_each(|each| visit(start, each));
                start = end;
            }
        }
    }
}

/// Maps each character of a text in turn to its plain form, if it has one.
fn normalizer() -> impl FnMut(char) -> Option<char> {
    let mut previous = '\0';
    move |character| match (std::mem::replace(&mut previous, character), character) {
        (_, ' '..='~') => Some(character),
        ('\r', '\n') => None,
        (_, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}') => Some('\n'),
        // Invisible marks: of byte order (files get joined), direction and hyphenation.
        (_, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}') => None,
        _ if character.is_whitespace() || character.is_control() => Some(' '),
        _ => Some(character),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn western_text_reads_alike_in_utf8_and_windows_1252() {
        let words = "Réti Héron Weißstorch Muñoz Ståhlberg Þór “Zoë” It’s ½ ½–½ 0–0 e4×d5 ± µs £5";
        let draws = "½-½ ".repeat(20);
        for word in words.split(' ').chain([words, &draws]) {
            for text in [
                format!("[White \"{word}\"]\n\n1. e4 {{{word}}} *\n"),
                format!("8/8/8/8/8/8/8/K1k5 w - - id \"{word}\";\n"),
                format!("{{\"title\": \"{word}\"}}"),
                format!("HALT ; {word}"),
            ] {
                assert_eq!(decode(&WINDOWS_1252.encode(&text).0), text);
                assert_eq!(decode_source(text.as_bytes()), text);
            }
        }
    }

    #[test]
    fn the_mark_of_a_joined_file_is_dropped() {
        let bytes = b"\xe9\r\n\xef\xbb\xbf[FEN";
        assert_eq!([decode(bytes), decode_source(bytes)], ["é\n[FEN"; 2]);
        assert_eq!(Charset::of(bytes).0.byte_offsets(bytes, &[3, 4]), [6, 7]);
    }

    #[test]
    fn offsets_are_exact_after_any_bytes() {
        let alphabet = [
            0, b'\r', b'a', 0x81, 0xa0, 0xad, 0xc3, 0xd8, 0xdc, 0xe2, 0xf0,
        ];
        for encoding in [UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252] {
            let charset = Charset(encoding);
            for number in 0..alphabet.len().pow(4) {
                let junk = [0, 1, 2, 3]
                    .map(|place| alphabet[number / alphabet.len().pow(place) % alphabet.len()]);
                let word = charset.encode("123");
                let bytes = [&junk[..], &word, &junk[..3]].concat();
                let at = charset.decode(&bytes).find("123").unwrap();
                assert_eq!(
                    charset.byte_offsets(&bytes, &[at, at + 2]),
                    [4, 4 + word.len() / 3 * 2],
                    "{encoding:?} {junk:x?}"
                );
            }
        }
    }
}
