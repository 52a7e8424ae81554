//! The tags, main-line words and comments of a PGN file. Variations go no further than here.

use std::ops::Range;

use super::MAX_VARIATION_DEPTH;
use crate::chess::problem::Problem;
use crate::chess::text::{excerpt, is_quote};

pub(super) enum Kind<'a> {
    Tag {
        name: &'a str,
        value: String,
    },
    Word,
    /// In braces, or from `;` or `%` to the end of the line.
    Comment,
    /// A whole variation, or a numeric glyph such as `$1`.
    Aside,
    /// Something that is not PGN. The tokens after it are those of the next line or the next game.
    Damage(Problem),
}

/// A stretch of a file's text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span<'a> {
    pub text: &'a str,
    /// Its offset in the file's text.
    pub start: usize,
    /// The line on which it begins.
    pub line: usize,
}

impl Span<'_> {
    pub(crate) fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

#[derive(Clone)]
pub(super) struct Tokens<'a> {
    rest: &'a str,
    offset: usize,
    pub(super) line: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (Kind<'a>, Span<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let first = self.peek()?;
        let (text, start, line) = (self.rest, self.offset, self.line);
        let kind = match first {
            ';' | '%' | '{' => self.skip_comment().map(|()| Kind::Comment),
            '(' => self.skip_variation().map(|()| Kind::Aside),
            '}' => Err(self.stray("`}` closes no comment")),
            ')' => Err(self.stray("`)` closes no variation")),
            '[' => self.tag(),
            _ if self.word().starts_with('$') => Ok(Kind::Aside),
            _ => Ok(Kind::Word),
        };
        let text = &text[..self.offset - start];
        Some((
            kind.unwrap_or_else(Kind::Damage),
            Span { text, start, line },
        ))
    }
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            rest: text,
            offset: 0,
            line: 1,
        }
    }

    /// What follows any white space.
    pub(super) fn ahead(&mut self) -> &'a str {
        self.advance(self.rest.len() - self.rest.trim_start().len());
        self.rest
    }

    fn peek(&mut self) -> Option<char> {
        self.ahead().chars().next()
    }

    pub(super) fn skip_line(&mut self) {
        self.advance(self.rest.find('\n').unwrap_or(self.rest.len()));
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.offset += length;
        self.rest = rest;
        taken
    }

    fn stray(&mut self, cause: &str) -> Problem {
        self.advance(1);
        Problem::new(self.line, cause)
    }

    fn skip_comment(&mut self) -> Result<(), Problem> {
        if !self.rest.starts_with('{') {
            self.skip_line();
            return Ok(());
        }
        // A comment that lost its brace would otherwise swallow games up to the next comment's.
        let mut next_game = None;
        for (at, mark) in self.rest.match_indices(['{', '}', '\n']) {
            match mark {
                "}" => {
                    self.advance(at + 1);
                    return Ok(());
                }
                "{" if next_game.is_some() => break,
                "\n" if next_game.is_none() && begins_with_tag(&self.rest[at + 1..]) => {
                    next_game = Some(at);
                }
                _ => {}
            }
        }
        let problem = Problem::new(self.line, "this comment is never closed");
        self.advance(next_game.unwrap_or(self.rest.len()));
        Err(problem)
    }

    fn skip_variation(&mut self) -> Result<(), Problem> {
        let (line, mut depth) = (self.line, 0);
        loop {
            match self.peek() {
                None | Some('[') => {
                    return Err(Problem::new(line, "this variation is never closed"));
                }
                Some(';' | '%' | '{') => self.skip_comment()?,
                Some('}') => return Err(self.stray("`}` closes no comment")),
                Some('(') if depth == MAX_VARIATION_DEPTH => {
                    let cause = format!("variations nest more than {MAX_VARIATION_DEPTH} deep");
                    return Err(self.stray(&cause));
                }
                Some(bracket @ ('(' | ')')) => {
                    self.advance(1);
                    depth = if bracket == '(' { depth + 1 } else { depth - 1 };
                    if depth == 0 {
                        return Ok(());
                    }
                }
                Some(_) => drop(self.word()),
            }
        }
    }

    fn word(&mut self) -> &'a str {
        let mut characters = self.rest.char_indices().skip(1);
        let end = characters.find(|(_, character)| " \n{}()[;$*".contains(*character));
        let mut end = end.map_or(self.rest.len(), |(end, _)| end);
        // An old way to write a promotion, which looks like a variation.
        if let [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..] = self.rest.as_bytes()[end..] {
            end += 3;
        }
        self.advance(end)
    }

    fn tag(&mut self) -> Result<Kind<'a>, Problem> {
        let Some((name, value, after)) = split_tag(self.rest) else {
            let line = self.rest.lines().next().unwrap_or_default();
            self.skip_line();
            let cause = format!("`{}` is not a tag like [Name \"value\"]", excerpt(line));
            return Err(Problem::new(self.line, cause));
        };
        self.advance(self.rest.len() - after.len());
        Ok(Kind::Tag { name, value })
    }
}

pub(crate) fn begins_with_tag(line: &str) -> bool {
    split_tag_name(line.trim_start_matches(' ')).is_some()
}

/// A tag's name, and what follows its opening quote. Exports have names such as `WhiteKind:`,
/// `Time-Control` and `White Elo`.
fn split_tag_name(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?.trim_start();
    let end = text.find(|character| is_quote(character) || "[]{}\n".contains(character))?;
    let (name, rest) = text.split_at(end);
    let rest = rest.trim_start().strip_prefix(is_quote)?;
    let is_name = name.starts_with(|first: char| first.is_alphanumeric() || first == '_');
    is_name.then_some((name.trim_end_matches([' ', ':', '=']), rest))
}

/// A tag's name and value, and the text after it. People leave quotes in a value unescaped, so it
/// ends only at a quote that a bracket follows.
fn split_tag(text: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = split_tag_name(text)?;
    let mut value = String::new();
    let mut characters = rest.chars();
    loop {
        let character = characters.next().filter(|&next| next != '\n')?;
        let rest = characters.as_str();
        let ends_line = |text: &str| text.starts_with("\"]\n");
        if character == '\\' && rest.starts_with(['"', '\\']) && !ends_line(rest) {
            value.extend(characters.next());
        } else if is_quote(character)
            && let Some(after) = rest.trim_start().strip_prefix(']')
        {
            return Some((name, value, after));
        } else {
            value.push(character);
        }
    }
}
