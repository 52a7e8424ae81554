//! Fixed form: from the lines of a file to the text of each statement.

use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::source::{FileId, Span};

/// Columns 7 to 72. A short line is padded, since a string may go on to the next.
pub const WIDTH: usize = 66;
/// Stands for any character that is not ASCII.
pub const FOREIGN: u8 = 0xff;

const LABEL_COLUMNS: usize = 5;
const SEQUENCE_COLUMNS: usize = 8;
const MOST_CONTINUATIONS: usize = 999;

/// The initial line of a statement, and its continuations.
pub struct Cards {
    pub label: Option<(u32, Span)>,
    /// A byte for each column.
    pub text: Vec<u8>,
    /// Where in the file each column starts and ends.
    extents: Vec<(u32, u32)>,
    file: FileId,
}

pub enum Line {
    Statement(Cards),
    /// What follows `CDIR$`, in capitals.
    Directive(String, Span),
}

impl Cards {
    /// The source of the columns from `start` up to `end`.
    pub fn span(&self, start: usize, end: usize) -> Span {
        let last = self.extents.len() - 1;
        let from = self.extents[start.min(last)].0;
        let to = self.extents[end.saturating_sub(1).min(last)].1.max(from);
        Span::new(self.file, from as usize..to as usize)
    }

    fn add(&mut self, card: &Card) {
        let columns = card.body.char_indices().take(WIDTH);
        for (at, character) in columns {
            let start = card.body_start + at;
            let byte = u8::try_from(character).ok().filter(u8::is_ascii);
            self.text.push(byte.unwrap_or(FOREIGN));
            (self.extents).push((start as u32, (start + character.len_utf8()) as u32));
        }
        let end = (card.body_start + card.body.len()) as u32;
        let width = self.text.len().max(1).next_multiple_of(WIDTH);
        self.text.resize(width, b' ');
        self.extents.resize(width, (end, end));
    }
}

/// One line that is not a comment.
struct Card<'t> {
    label: &'t str,
    is_continuation: bool,
    body: &'t str,
    body_start: usize,
}

impl<'t> Card<'t> {
    /// A tab may stand for the rest of the first six columns, and a digit after it for the sixth.
    fn split(line: &'t str, start: usize) -> Self {
        let mut columns = line.char_indices().take(LABEL_COLUMNS + 1);
        let tab = columns.clone().find(|&(_, character)| character == '\t');
        let (label_end, is_continuation, body) = match (tab, columns.nth(LABEL_COLUMNS)) {
            (Some((at, _)), _) => {
                let continues = line[at + 1..].starts_with(|it| matches!(it, '1'..='9'));
                (at, continues, at + 1 + usize::from(continues))
            }
            (None, Some((at, mark))) => (at, !matches!(mark, ' ' | '0'), at + mark.len_utf8()),
            (None, None) => (line.len(), false, line.len()),
        };
        Self {
            label: &line[..label_end],
            is_continuation,
            body: &line[body..],
            body_start: start + body,
        }
    }

    /// What lies past column 72, unless it passes for a sequence number or a comment.
    fn overflow(&self) -> Option<std::ops::Range<usize>> {
        let (at, _) = self.body.char_indices().nth(WIDTH)?;
        let tail = self.body[at..].trim_end();
        let is_plain = |it: char| it.is_ascii_alphanumeric() || " ._".contains(it);
        let is_sequence = tail.len() <= SEQUENCE_COLUMNS && tail.chars().all(is_plain);
        let start = self.body_start + at;
        (!is_sequence && !self.body.contains('!')).then_some(start..start + tail.len())
    }
}

fn is_comment(line: &str) -> bool {
    let mut columns = line.chars().take(LABEL_COLUMNS + 1 + WIDTH).enumerate();
    match columns.find(|(_, character)| !character.is_whitespace()) {
        Some((0, 'C' | 'c' | 'D' | 'd' | '*')) | None => true,
        Some((column, first)) => first == '!' && column != LABEL_COLUMNS,
    }
}

fn directive(line: &str) -> Option<String> {
    let is_marked = line.get(1..5)?.eq_ignore_ascii_case("DIR$");
    is_marked.then(|| line[5..].to_ascii_uppercase())
}

/// The statements and directives of a file. What is probably a mistake goes in `warnings`.
pub fn read(
    file: FileId,
    text: &str,
    errors: &mut Diagnostics,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Line> {
    let (mut lines, mut next) = (Vec::new(), 0);
    for line in text.split('\n') {
        let start = next;
        next += line.len() + 1;
        let span = Span::new(file, start..start + line.len());
        if is_comment(line) {
            lines.extend(directive(line).map(|words| Line::Directive(words, span)));
            continue;
        }
        let card = Card::split(line, start);
        if let Some(lost) = card.overflow() {
            let message = "this is past column 72, and so is not read";
            warnings.push(Diagnostic::new(Span::new(file, lost), message));
        }
        errors.recover(add(&mut lines, &card, span));
    }
    lines
}

fn add(lines: &mut Vec<Line>, card: &Card, line: Span) -> Result<()> {
    let start = line.bytes().start;
    let field = Span::new(line.file, start..start + card.label.len());
    let digits = card.label.replace(' ', "");
    let label = match digits.parse() {
        _ if digits.is_empty() => None,
        Ok(number @ 1..) if !card.is_continuation && !digits.starts_with('+') => {
            Some((number, field))
        }
        _ => {
            return Err(Diagnostic::new(field, "columns 1 to 5 may hold only a label")
                .help("this is fixed form: a statement starts in column 7, and a mark in column 6 continues one"));
        }
    };
    if !card.is_continuation {
        lines.push(Line::Statement(Cards {
            label,
            text: Vec::new(),
            extents: Vec::new(),
            file: line.file,
        }));
    }
    let Some(Line::Statement(cards)) = lines.last_mut() else {
        let message = "column 6 marks this as a continuation, but no statement comes before it";
        return Err(Diagnostic::new(line, message));
    };
    if cards.text.len() > MOST_CONTINUATIONS * WIDTH {
        let message = format!("a statement may have at most {MOST_CONTINUATIONS} continuations");
        return Err(Diagnostic::new(cards.span(0, WIDTH), message));
    }
    cards.add(card);
    Ok(())
}
