//! Dividing a PGN file into its games without playing their moves, so that damage stays in the game
//! that has it and every game keeps its number.

use std::ops::Range;

use super::tokens::{Kind, Span, Tokens, begins_with_tag};
use super::words::{self, is_movetext, without_move_number};
use crate::chess::problem::{Notes, Problem};
use crate::chess::text::{excerpt, untypeset};
use crate::chess::{MoveError, Position};

const MAX_TAGS: usize = 1_000;

/// One tag pair.
#[derive(Debug)]
pub(crate) struct Tag<'a> {
    pub name: &'a str,
    pub value: String,
    pub span: Span<'a>,
}

/// The text of one game, in its parts.
#[derive(Debug, Default)]
pub(crate) struct Section<'a> {
    /// Its place among the games of the file, from 1.
    pub number: usize,
    /// From its first tag to its result.
    pub range: Range<usize>,
    pub tags: Vec<Tag<'a>>,
    /// The comments on the main line, with their braces or `;`.
    pub comments: Vec<Span<'a>>,
    /// Variations and numeric glyphs.
    pub asides: Vec<Span<'a>>,
    /// The word that ends the movetext, and the result that it gives.
    pub terminator: Option<(Span<'a>, String)>,
    /// The other words of the main line.
    pub(super) words: Vec<Span<'a>>,
    pub(super) damage: Option<Problem>,
    pub(super) lines: Range<usize>,
}

impl<'a> Section<'a> {
    /// The last tag of this name, which may be in any case.
    pub(crate) fn find_tag(&self, name: &str) -> Option<&Tag<'a>> {
        (self.tags.iter()).rfind(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        self.find_tag(name).map(|tag| tag.value.as_str())
    }

    /// The result after the moves, or else that of the `Result` tag.
    pub(crate) fn result(&self) -> String {
        match &self.terminator {
            Some((_, result)) => result.clone(),
            None => self.declared_result(),
        }
    }

    pub(crate) fn declared_result(&self) -> String {
        words::declared_result(&untypeset(self.tag("Result").unwrap_or_default()))
    }

    /// What is wrong with its brackets, braces or tags.
    pub(crate) fn damage(&self) -> Option<&str> {
        self.damage.as_ref().map(|problem| problem.cause.as_str())
    }

    fn is_blank(&self) -> bool {
        self.tags.is_empty() && self.words.is_empty() && self.damage.is_none()
    }

    /// Whether a tag of this name begins the next game.
    fn is_ended_by(&self, name: &str) -> bool {
        let starts_again = self.tags.first().is_some_and(|first| first.name == name);
        let is_complete = || self.damage.is_some() || self.tag(name).is_some();
        !self.words.is_empty() || starts_again || (name == "Event" && is_complete())
    }

    /// Whether it is a title that begins like a game, such as `1. e4 for beginners`.
    fn is_title(&self) -> bool {
        let mut first_words = self.words.iter().take(4);
        self.tags.is_empty() && first_words.any(|word| !is_movetext(&untypeset(word.text)))
    }

    fn cover(&mut self, span: Span) {
        if self.is_blank() {
            (self.range.start, self.lines.start) = (span.start, span.line);
        }
        (self.range.end, self.lines.end) = (span.range().end, span.line + 1);
    }
}

/// The games of a file, in order.
pub(crate) struct Sections<'a> {
    tokens: Tokens<'a>,
    count: usize,
    /// The lines of text that were found between games.
    pub(super) notes: Notes,
}

impl<'a> Iterator for Sections<'a> {
    type Item = Section<'a>;

    fn next(&mut self) -> Option<Section<'a>> {
        while !self.tokens.ahead().is_empty() {
            let mut section = self.read();
            let is_before_tags = section.terminator.is_none() && !self.tokens.ahead().is_empty();
            if is_before_tags && section.is_title() {
                section.lines.for_each(|line| self.notes.skip_text(line));
            } else if !section.is_blank() {
                self.count += 1;
                section.number = self.count;
                return Some(section);
            }
        }
        None
    }
}

impl<'a> Sections<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            tokens: Tokens::new(text),
            count: 0,
            notes: Notes::default(),
        }
    }

    fn read(&mut self) -> Section<'a> {
        let mut section = Section::default();
        while section.terminator.is_none() {
            if section.is_blank() && self.is_at_prose() {
                self.notes.skip_text(self.tokens.line);
                self.tokens.skip_line();
                continue;
            }
            let before = self.tokens.clone();
            let Some((kind, span)) = self.tokens.next() else {
                break;
            };
            if matches!(kind, Kind::Tag { name, .. } if section.is_ended_by(name)) {
                self.tokens = before;
                break;
            }
            section.cover(span);
            match kind {
                Kind::Tag { .. } if section.tags.len() == MAX_TAGS => {
                    let cause = format!("there are more than {MAX_TAGS} tags");
                    section.damage.get_or_insert(Problem::new(span.line, cause));
                }
                Kind::Tag { name, value } => section.tags.push(Tag { name, value, span }),
                Kind::Word => match self.result_in(span.text, &section) {
                    Some(result) => section.terminator = Some((span, result)),
                    None => section.words.push(span),
                },
                Kind::Comment if section.is_blank() => {}
                Kind::Comment => section.comments.push(span),
                Kind::Aside => section.asides.push(span),
                Kind::Damage(problem) => drop(section.damage.get_or_insert(problem)),
            }
        }
        section
    }

    /// The result, if `word` is the one that ends `section`.
    fn result_in(&self, word: &str, section: &Section) -> Option<String> {
        if word.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return None;
        }
        let word = untypeset(word);
        if let Some(result) = words::result(&word).or(words::result(without_move_number(&word))) {
            return Some(result);
        }
        // `0-0`, `--` and `+/-` have other meanings, so the tags must agree and no move may follow.
        let is_declared = (section.tag("Result")).is_some_and(|tag| untypeset(tag.trim()) == word);
        let is_unplayed = word == "0-0" && section.words.is_empty() && section.tag("FEN").is_none();
        let is_numbered = matches!(section.words[..], [_, .., last] if last.text.ends_with('.'));
        let is_result = (is_declared || is_unplayed) && !is_numbered && !self.is_before_movetext();
        is_result.then(|| words::declared_result(&word))
    }

    fn is_before_movetext(&self) -> bool {
        let mut tokens = self.tokens.clone();
        let next = tokens.find(|(kind, _)| !matches!(kind, Kind::Comment | Kind::Aside));
        matches!(next, Some((Kind::Word, word)) if is_movetext(&untypeset(word.text)))
    }

    /// Whether a title or a note comes next, and not the start of a game.
    fn is_at_prose(&mut self) -> bool {
        let text = self.tokens.ahead();
        match text.chars().next() {
            None => false,
            Some('{') => self.count == 0 && is_open_note(text),
            Some('[') => is_bracketed_note(text),
            Some(_) => !begins_with_move(text),
        }
    }
}

/// Whether the first line opens a comment that is never closed.
fn is_open_note(text: &str) -> bool {
    matches!(Tokens::new(text).next(), Some((Kind::Damage(_), _)))
}

/// Whether the first line is a note such as `[From the club's site]`, and not a damaged tag.
fn is_bracketed_note(text: &str) -> bool {
    let mut lines = text.lines().take(2);
    let is_closed = lines.clone().next().is_some_and(|line| line.contains(']'));
    is_closed && !lines.any(begins_with_tag)
}

/// Whether text is the start of a game without tags.
fn begins_with_move(text: &str) -> bool {
    let mut words = text
        .splitn(3, [' ', '\n'])
        .map(|word| untypeset(&excerpt(word)));
    let first = words.next().unwrap_or_default();
    let second = words.next().unwrap_or_default();
    let after_number = without_move_number(&first);
    let opening = match after_number {
        "" => &second,
        attached => attached,
    };
    let is_numbered = after_number.len() < first.len() && first.contains('.');
    match Position::initial().parse_move(opening) {
        Ok(_) => true,
        // A numbered move that cannot open a game is an error, and not a title.
        Err(MoveError::Illegal(_)) => is_numbered,
        Err(_) => is_numbered && (opening.is_empty() || words::is_null_move(opening)),
    }
}
