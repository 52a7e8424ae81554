//! Character constants: `'AB'`, `E'AB'L`, `'AB'5R`.

use super::Base;
use super::number::split_digits;
use crate::assembler::Problem;
use crate::assembler::line::{delimited, excerpt};
use crate::assembler::problem::within;

/// The most characters that a string may be filled out to by its count.
const MAX_COUNT: u64 = 256;

/// EBCDIC (code page 37) for the printable characters of ASCII.
#[rustfmt::skip]
const EBCDIC: [u8; 95] = [
    0x40, 0x5a, 0x7f, 0x7b, 0x5b, 0x6c, 0x50, 0x7d, 0x4d, 0x5d, 0x5c, 0x4e, 0x6b, 0x60, 0x4b, 0x61,
    0xf0, 0xf1, 0xf2, 0xf3, 0xf4, 0xf5, 0xf6, 0xf7, 0xf8, 0xf9, 0x7a, 0x5e, 0x4c, 0x7e, 0x6e, 0x6f,
    0x7c, 0xc1, 0xc2, 0xc3, 0xc4, 0xc5, 0xc6, 0xc7, 0xc8, 0xc9, 0xd1, 0xd2, 0xd3, 0xd4, 0xd5, 0xd6,
    0xd7, 0xd8, 0xd9, 0xe2, 0xe3, 0xe4, 0xe5, 0xe6, 0xe7, 0xe8, 0xe9, 0xba, 0xe0, 0xbb, 0xb0, 0x6d,
    0x79, 0x81, 0x82, 0x83, 0x84, 0x85, 0x86, 0x87, 0x88, 0x89, 0x91, 0x92, 0x93, 0x94, 0x95, 0x96,
    0x97, 0x98, 0x99, 0xa2, 0xa3, 0xa4, 0xa5, 0xa6, 0xa7, 0xa8, 0xa9, 0xc0, 0x4f, 0xd0, 0xa1,
];

/// Control Data's display code, in order.
const DISPLAY_CODE: &str = r#":ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-*/()$= ,.#[]%"_!&'?<>@\^;"#;

#[derive(Clone, Copy)]
enum CharacterSet {
    Ascii,
    Ebcdic,
    Display,
}

impl CharacterSet {
    fn encode(self, character: char) -> Result<u8, Problem> {
        let code = match self {
            _ if !character.is_ascii() => return Err(Problem::BadString),
            Self::Ascii => Some(character as u8),
            Self::Ebcdic => (character as usize)
                .checked_sub(usize::from(b' '))
                .and_then(|index| EBCDIC.get(index).copied()),
            Self::Display => (DISPLAY_CODE.find(character.to_ascii_uppercase())).map(|i| i as u8),
        };
        code.ok_or(Problem::BadCharacter(character))
    }
}

/// A string, with a byte to a character.
pub struct Characters {
    /// With the closing zero, if `Z` asks for one.
    bytes: Vec<u8>,
    filler: u8,
    is_right_justified: bool,
    /// The characters that it is to take. Otherwise it takes whole words.
    count: Option<usize>,
}

impl Characters {
    /// Reads a string from the front of `text`, if there is one.
    pub fn parse(text: &str, base: Base) -> Result<Option<(Self, &str)>, Problem> {
        Self::read(text, base, false)
    }

    /// As [`Self::parse`], for `DATA`, where a count of `*` is the string's own length.
    pub fn parse_item(text: &str, base: Base) -> Result<Option<(Self, &str)>, Problem> {
        Self::read(text, base, true)
    }

    fn read(text: &str, base: Base, takes_star: bool) -> Result<Option<(Self, &str)>, Problem> {
        let (set, quoted) = match text.as_bytes() {
            [b'\'', ..] => (CharacterSet::Ascii, text),
            [b'A', b'\'', ..] => (CharacterSet::Ascii, &text[1..]),
            [b'E', b'\'', ..] => (CharacterSet::Ebcdic, &text[1..]),
            [b'C', b'\'', ..] => (CharacterSet::Display, &text[1..]),
            _ => return Ok(None),
        };
        let (string, rest) = delimited(quoted)?;
        let bytes: Result<Vec<_>, _> = string.chars().map(|c| set.encode(c)).collect();
        let mut bytes = bytes?;

        let after_star = rest.strip_prefix('*').filter(|_| takes_star);
        let (count, rest) =
            after_star.map_or_else(|| count(rest, base), |rest| Ok((None, rest)))?;
        let suffix = rest.chars().next().filter(|c| "HLRZ".contains(*c));
        let closing_zeros = usize::from(suffix == Some('Z'));
        bytes.truncate(count.map_or(usize::MAX, |count| count - closing_zeros));
        bytes.resize(bytes.len() + closing_zeros, 0);
        let characters = Self {
            count: count.or(after_star.map(|_| bytes.len())),
            bytes,
            filler: match suffix {
                None | Some('H') => set.encode(' ')?,
                _ => 0,
            },
            is_right_justified: suffix == Some('R'),
        };
        Ok(Some((characters, &rest[usize::from(suffix.is_some())..])))
    }

    fn filled(&self, length: usize) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        bytes.resize(length, self.filler);
        if self.is_right_justified {
            bytes.rotate_right(length - self.bytes.len());
        }
        bytes
    }

    /// Its characters, as many as it takes, in fields of up to a word. Each comes with its width.
    pub fn fields(&self) -> Vec<(u64, u64)> {
        let whole_words = self.bytes.len().max(1).next_multiple_of(8);
        let bytes = self.filled(self.count.unwrap_or(whole_words));
        let field = |bytes: &[u8]| (pack(bytes), 8 * bytes.len() as u64);
        bytes.chunks(8).map(field).collect()
    }

    /// The words of a literal, of which the last may end in zeros.
    pub fn words(&self) -> Vec<u64> {
        let fields = self.fields().into_iter();
        fields.map(|(bits, width)| bits << (64 - width)).collect()
    }

    /// Its value in an expression.
    pub fn value(&self) -> Result<u64, Problem> {
        match self.fields()[..] {
            [(bits, _)] => Ok(bits),
            _ => Err(Problem::BadString),
        }
    }

    /// Its value when justified in a field, if that is a number of characters that can hold it.
    pub fn value_in(&self, width: u64) -> Option<u64> {
        let length = (width / 8) as usize;
        let fits = self.count.is_none() && width.is_multiple_of(8) && self.bytes.len() <= length;
        fits.then(|| pack(&self.filled(length)))
    }
}

fn count(text: &str, base: Base) -> Result<(Option<usize>, &str), Problem> {
    let (digits, rest) = split_digits(text, 10);
    if digits.is_empty() {
        return Ok((None, text));
    }
    let count = i64::from_str_radix(digits, base.for_counts().radix());
    let count = count.map_err(|_| Problem::BadNumber(excerpt(digits)))?;
    Ok((Some(within(count, 1, MAX_COUNT)? as usize), rest))
}

fn pack(bytes: &[u8]) -> u64 {
    (bytes.iter()).fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}
