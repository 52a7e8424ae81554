//! From a file's bytes to plain text, however it was saved.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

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

/// How a file stores its characters: as its byte order mark says, or else in UTF-8.
///
/// PGN's standard is Latin-1 and most programs write UTF-8, so a collection often holds both. The
/// bytes that are not UTF-8 therefore stand for what they do in Windows-1252, Latin-1's superset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charset(&'static Encoding);

impl Charset {
    /// The charset of a `str`, and of every file but one in UTF-16.
    pub const UTF_8: Self = Self(UTF_8);

    /// The charset of a file that begins with `bytes`, and the length of its byte order mark.
    pub fn of(bytes: &[u8]) -> (Self, usize) {
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        (Self(encoding), mark)
    }

    /// Text as such a file stores it.
    pub fn encode(self, text: &str) -> Vec<u8> {
        // The library has no encoder for UTF-16.
        if self.0 == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.0 == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into()
        }
    }

    /// Decodes a part of a file as [`decode`] does the whole.
    pub fn decode(self, bytes: &[u8]) -> String {
        let characters = self.decode_characters(bytes);
        characters.chars().filter_map(normalizer()).collect()
    }

    /// Decodes a part of a file, and leaves its line ends and spaces as they are.
    pub fn decode_characters(self, bytes: &[u8]) -> String {
        let mut text = String::with_capacity(bytes.len());
        self.for_each_run(bytes, |run, _| text.push_str(run));
        text
    }

    /// Turns rising offsets in the [decoded](Self::decode) text into offsets in `bytes`.
    pub fn byte_offsets(self, bytes: &[u8], in_text: &[usize]) -> Vec<usize> {
        let (mut offsets, mut normalize) = (Vec::new(), normalizer());
        let (mut read, mut decoded) = (0, 0);
        self.for_each_run(bytes, |run, width| {
            for character in run.chars() {
                if let Some(plain) = normalize(character) {
                    while in_text.get(offsets.len()) == Some(&decoded) {
                        offsets.push(read);
                    }
                    decoded += plain.len_utf8();
                }
                read += width(character);
            }
        });
        offsets.resize(in_text.len(), bytes.len());
        offsets
    }

    /// Visits the text run by run, with the number of bytes that a character of the run took.
    fn for_each_run(self, bytes: &[u8], mut visit: impl FnMut(&str, fn(char) -> usize)) {
        if self != Self::UTF_8 {
            let text = self.0.decode_without_bom_handling(bytes).0;
            return visit(&text, |character| 2 * character.len_utf16());
        }
        for chunk in bytes.utf8_chunks() {
            let latin = WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
            visit(chunk.valid(), char::len_utf8);
            visit(&latin, |_| 1);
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
    fn utf8_and_latin1_may_share_a_line() {
        assert_eq!(decode(b"R\xc3\xa9ti - Gr\xfcnfeld"), "Réti - Grünfeld");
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
        for encoding in [UTF_8, UTF_16LE, UTF_16BE] {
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
