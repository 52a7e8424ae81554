//! Strings: UTF-8, with one byte in each word.

use crate::adapters::Copied;
use crate::fmt::{self, Display, Formatter};
use crate::intrinsics::{as_str, subslice};
use crate::marker::Integer;
use crate::num::ParseIntError;
use crate::range::Bounds;
use crate::slice::Iter;

pub type Bytes<'a> = Copied<Iter<'a, u8>>;

impl str {
    #[intrinsic(length)]
    pub fn len(&self) -> usize {}
    #[intrinsic(identity)]
    pub fn as_bytes(&self) -> &[u8] {}
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
    pub fn is_ascii(&self) -> bool {
        self.as_bytes().is_ascii()
    }
    pub fn eq_ignore_ascii_case(&self, other: &str) -> bool {
        self.as_bytes().eq_ignore_ascii_case(other.as_bytes())
    }
    pub fn is_char_boundary(&self, at: usize) -> bool {
        self.as_bytes()
            .get(at)
            .map_or(at == self.len(), |&byte| !continues(byte))
    }
    #[outline]
    pub fn get<R: Bounds>(&self, range: R) -> Option<&str> {
        let (start, end) = range.ends(self.len());
        let is_sound = start <= end && self.is_char_boundary(start) && self.is_char_boundary(end);
        if is_sound {
            Some(self.part(start, end))
        } else {
            None
        }
    }
    pub fn split_at(&self, middle: usize) -> (&str, &str) {
        (&self[..middle], self.rest(middle))
    }
    fn part(&self, start: usize, end: usize) -> &str {
        as_str(subslice(self.as_bytes(), start, end - start))
    }
    fn rest(&self, start: usize) -> &str {
        self.part(start, self.len())
    }

    pub fn bytes(&self) -> Bytes {
        Copied(self.as_bytes().iter())
    }
    pub fn chars(&self) -> Chars {
        Chars(self.as_bytes().iter())
    }
    pub fn char_indices(&self) -> CharIndices {
        CharIndices(self.chars())
    }
    pub fn split<P: Pattern>(&self, separator: P) -> Split<P> {
        Split {
            rest: Some(self),
            separator,
        }
    }
    pub fn splitn<P: Pattern>(&self, mut count: usize, separator: P) -> impl Iterator<Item = &str> {
        let mut parts = self.split(separator);
        crate::iter::from_fn(move || {
            count = count.checked_sub(1)?;
            if count == 0 { parts.rest } else { parts.next() }
        })
    }
    pub fn rsplit<P: Pattern>(&self, separator: P) -> impl Iterator<Item = &str> {
        self.split(separator).rev()
    }
    pub fn split_whitespace(&self) -> SplitWhitespace {
        SplitWhitespace(self)
    }
    pub fn split_ascii_whitespace(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.split(|it: char| it.is_ascii_whitespace())
            .filter(|word| !word.is_empty())
    }
    pub fn lines(&self) -> Lines {
        Lines(self)
    }
    pub fn matches<P: Pattern>(&self, mut pattern: P) -> impl Iterator<Item = &str> {
        self.match_indices(pattern).map(|(_, found)| found)
    }
    pub fn match_indices<P: Pattern>(&self, mut pattern: P) -> impl Iterator<Item = (usize, &str)> {
        let mut from = 0;
        crate::iter::from_fn(move || {
            let (start, end) = search(self.rest(from), &mut pattern)?;
            let found = (from + start, self.part(from + start, from + end));
            from += advancing(start, end);
            Some(found)
        })
    }

    pub fn starts_with<P: Pattern>(&self, mut pattern: P) -> bool {
        pattern.prefix_of(self).is_some()
    }
    pub fn ends_with<P: Pattern>(&self, mut pattern: P) -> bool {
        pattern.suffix_of(self).is_some()
    }
    pub fn strip_prefix<P: Pattern>(&self, mut pattern: P) -> Option<&str> {
        Some(self.rest(pattern.prefix_of(self)?))
    }
    pub fn strip_suffix<P: Pattern>(&self, mut pattern: P) -> Option<&str> {
        Some(self.part(0, self.len() - pattern.suffix_of(self)?))
    }
    pub fn contains<P: Pattern>(&self, pattern: P) -> bool {
        self.find(pattern).is_some()
    }
    pub fn find<P: Pattern>(&self, mut pattern: P) -> Option<usize> {
        Some(search(self, &mut pattern)?.0)
    }
    pub fn rfind<P: Pattern>(&self, mut pattern: P) -> Option<usize> {
        Some(search_back(self, &mut pattern)?.0)
    }
    pub fn split_once<P: Pattern>(&self, mut separator: P) -> Option<(&str, &str)> {
        let (start, end) = search(self, &mut separator)?;
        Some((self.part(0, start), self.rest(end)))
    }
    pub fn rsplit_once<P: Pattern>(&self, mut separator: P) -> Option<(&str, &str)> {
        let (start, end) = search_back(self, &mut separator)?;
        Some((self.part(0, start), self.rest(end)))
    }

    pub fn trim(&self) -> &str {
        self.trim_start().trim_end()
    }
    pub fn trim_start(&self) -> &str {
        self.trim_start_matches(char::is_whitespace)
    }
    pub fn trim_end(&self) -> &str {
        self.trim_end_matches(char::is_whitespace)
    }
    pub fn trim_matches<P: Pattern>(&self, pattern: P) -> &str {
        self.trim_start_matches(pattern).trim_end_matches(pattern)
    }
    #[outline]
    pub fn trim_start_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        let mut rest = self;
        while let Some(length @ 1..) = pattern.prefix_of(rest) {
            rest = rest.rest(length);
        }
        rest
    }
    #[outline]
    pub fn trim_end_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        let mut rest = self;
        while let Some(length @ 1..) = pattern.suffix_of(rest) {
            rest = rest.part(0, rest.len() - length);
        }
        rest
    }

    /// In Rust this gives a `String`. Here it gives something that can only be printed.
    pub fn repeat(&self, count: usize) -> Repeated {
        Repeated { text: self, count }
    }

    pub fn parse<T: FromStr>(&self) -> Result<T, T::Err> {
        T::from_str(self)
    }
}

#[derive(Clone)]
pub struct Repeated<'a> {
    text: &'a str,
    count: usize,
}

impl Display for Repeated<'_> {
    #[outline]
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        assert!(
            f.precision().is_none(),
            "a repeated string takes no precision"
        );
        let after = f.fill_before(self.text.len() * self.count, fmt::LEFT);
        (0..self.count).for_each(|_| fmt::write_text(f, self.text));
        Ok(fmt::print_many(f.fill, after))
    }
}

pub trait FromStr {
    type Err;
    fn from_str(text: &str) -> Result<Self, Self::Err>;
}

impl<T: Integer> FromStr for T {
    type Err = ParseIntError;
    fn from_str(text: &str) -> Result<T, ParseIntError> {
        T::from_str_radix(text, 10)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseBoolError;

impl FromStr for bool {
    type Err = ParseBoolError;
    fn from_str(text: &str) -> Result<bool, ParseBoolError> {
        match text {
            "true" => Ok(true),
            "false" => Ok(false),
            _ => Err(ParseBoolError),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Utf8Error {
    valid_up_to: usize,
}

#[outline]
pub fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
    let mut rest = bytes;
    loop {
        rest = match rest {
            [] => return Ok(as_str(bytes)),
            [0..0x80, rest @ ..] => rest,
            [0xe0, 0..0xa0, ..]
            | [0xed, 0xa0..=0xff, ..]
            | [0xf0, 0..0x90, ..]
            | [0xf4, 0x90..=0xff, ..] => {
                break;
            }
            [0xc2..0xe0, 0x80..0xc0, rest @ ..] => rest,
            [0xe0..0xf0, 0x80..0xc0, 0x80..0xc0, rest @ ..] => rest,
            [0xf0..0xf5, 0x80..0xc0, 0x80..0xc0, 0x80..0xc0, rest @ ..] => rest,
            _ => break,
        };
    }
    Err(Utf8Error {
        valid_up_to: bytes.len() - rest.len(),
    })
}

/// Whether a byte is not the first of its character.
fn continues(byte: u8) -> bool {
    matches!(byte, 0x80..0xc0)
}

/// The character of several bytes that starts at `at`, and its length.
#[outline]
fn decode(bytes: &[u8], at: usize) -> (char, usize) {
    let (length, bits) = match bytes[at] {
        first @ ..0xe0 => (2, first - 0xc0),
        first @ ..0xf0 => (3, first - 0xe0),
        first => (4, first - 0xf0),
    };
    let mut code = bits as u32;
    for next in at + 1..at + length {
        code = code << 6 | (bytes[next] & 0x3f) as u32;
    }
    (code as char, length)
}

#[derive(Clone)]
pub struct Chars<'a>(Iter<'a, u8>);

impl<'a> Chars<'a> {
    pub fn as_str(&self) -> &'a str {
        as_str(self.0.as_slice())
    }
}
impl Iterator for Chars<'_> {
    type Item = char;
    fn next(&mut self) -> Option<char> {
        let first = *self.0.next()?;
        if first < 0x80 {
            return Some(first as char);
        }
        let (character, length) = decode(self.0.slice, self.0.front - 1);
        self.0.front += length - 1;
        Some(character)
    }
}
impl DoubleEndedIterator for Chars<'_> {
    fn next_back(&mut self) -> Option<char> {
        let first = *self.0.rfind(|&&byte| !continues(byte))?;
        Some(if first < 0x80 {
            first as char
        } else {
            decode(self.0.slice, self.0.back).0
        })
    }
}

#[derive(Clone)]
pub struct CharIndices<'a>(Chars<'a>);

impl Iterator for CharIndices<'_> {
    type Item = (usize, char);
    fn next(&mut self) -> Option<(usize, char)> {
        Some((self.0.0.front, self.0.next()?))
    }
}
impl DoubleEndedIterator for CharIndices<'_> {
    fn next_back(&mut self) -> Option<(usize, char)> {
        let character = self.0.next_back()?;
        Some((self.0.0.back, character))
    }
}

/// What can be looked for in a string. Each method gives the length of a match at one end.
trait Pattern {
    fn prefix_of(&mut self, text: &str) -> Option<usize>;
    fn suffix_of(&mut self, text: &str) -> Option<usize>;
}

impl Pattern for &str {
    fn prefix_of(&mut self, text: &str) -> Option<usize> {
        text.as_bytes()
            .starts_with(self.as_bytes())
            .then_some(self.len())
    }
    fn suffix_of(&mut self, text: &str) -> Option<usize> {
        text.as_bytes()
            .ends_with(self.as_bytes())
            .then_some(self.len())
    }
}
impl Pattern for &&str {
    fn prefix_of(&mut self, text: &str) -> Option<usize> {
        <&str>::prefix_of(&mut { **self }, text)
    }
    fn suffix_of(&mut self, text: &str) -> Option<usize> {
        <&str>::suffix_of(&mut { **self }, text)
    }
}
impl<C: Class> Pattern for C {
    fn prefix_of(&mut self, text: &str) -> Option<usize> {
        let mut rest = text.chars();
        C::has(self, rest.next()?).then_some(rest.0.front)
    }
    fn suffix_of(&mut self, text: &str) -> Option<usize> {
        let mut rest = text.chars();
        C::has(self, rest.next_back()?).then_some(text.len() - rest.0.back)
    }
}

/// A set of characters.
trait Class {
    fn has(&self, character: char) -> bool;
}
impl Class for char {
    fn has(&self, character: char) -> bool {
        *self == character
    }
}
impl<const N: usize> Class for [char; N] {
    fn has(&self, character: char) -> bool {
        self.contains(&character)
    }
}
impl<const N: usize> Class for &[char; N] {
    fn has(&self, character: char) -> bool {
        self.contains(&character)
    }
}
impl Class for &[char] {
    fn has(&self, character: char) -> bool {
        self.contains(&character)
    }
}
impl<F: FnMut(char) -> bool> Class for F {
    fn has(&self, character: char) -> bool {
        self(character)
    }
}

/// Where the first match starts and ends.
#[outline]
fn search<P: Pattern>(text: &str, pattern: &mut P) -> Option<(usize, usize)> {
    for start in 0..=text.len() {
        if text.is_char_boundary(start)
            && let Some(length) = P::prefix_of(pattern, text.rest(start))
        {
            return Some((start, start + length));
        }
    }
    None
}

/// Where the last match starts and ends.
#[outline]
fn search_back<P: Pattern>(text: &str, pattern: &mut P) -> Option<(usize, usize)> {
    for end in (0..=text.len()).rev() {
        if text.is_char_boundary(end)
            && let Some(length) = P::suffix_of(pattern, text.part(0, end))
        {
            return Some((end - length, end));
        }
    }
    None
}

/// The end of a match that a search is to go on from.
fn advancing(start: usize, end: usize) -> usize {
    assert!(start < end, "a string cannot be split at an empty pattern");
    end
}

#[derive(Clone)]
pub struct Split<'a, P> {
    rest: Option<&'a str>,
    separator: P,
}

impl<'a, P: Pattern> Iterator for Split<'a, P> {
    type Item = &'a str;
    fn next(&mut self) -> Option<&'a str> {
        let all = self.rest.take()?;
        let Some((start, end)) = search(all, &mut self.separator) else {
            return Some(all);
        };
        self.rest = Some(all.rest(advancing(start, end)));
        Some(all.part(0, start))
    }
}
impl<'a, P: Pattern> DoubleEndedIterator for Split<'a, P> {
    fn next_back(&mut self) -> Option<&'a str> {
        let all = self.rest.take()?;
        let Some((start, end)) = search_back(all, &mut self.separator) else {
            return Some(all);
        };
        self.rest = Some(all.part(0, start));
        Some(all.rest(advancing(start, end)))
    }
}

#[derive(Clone)]
pub struct SplitWhitespace<'a>(&'a str);

impl<'a> Iterator for SplitWhitespace<'a> {
    type Item = &'a str;
    #[outline]
    fn next(&mut self) -> Option<&'a str> {
        let all = self.0.trim_start();
        let (word, rest) = all.split_once(char::is_whitespace).unwrap_or((all, ""));
        self.0 = rest;
        if word.is_empty() { None } else { Some(word) }
    }
}
impl<'a> DoubleEndedIterator for SplitWhitespace<'a> {
    #[outline]
    fn next_back(&mut self) -> Option<&'a str> {
        let all = self.0.trim_end();
        let (rest, word) = all.rsplit_once(char::is_whitespace).unwrap_or(("", all));
        self.0 = rest;
        if word.is_empty() { None } else { Some(word) }
    }
}

#[derive(Clone)]
pub struct Lines<'a>(&'a str);

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;
    #[outline]
    fn next(&mut self) -> Option<&'a str> {
        let Some((line, rest)) = self.0.split_once('\n') else {
            return Some(crate::mem::take(&mut self.0)).filter(|line| !line.is_empty());
        };
        self.0 = rest;
        Some(line.strip_suffix('\r').unwrap_or(line))
    }
}
