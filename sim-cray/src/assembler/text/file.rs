//! The files that are read, and how their lines make statements.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sim_core::{Includes, Source};

use crate::assembler::line::{Quotes, excerpt, is_comment, without_comment};
use crate::assembler::problem::limit;
use crate::assembler::{Place, Problem};

const MAX_CONTINUATIONS: usize = 200;

/// The last columns of a card are for its number in the deck.
const CARD_COLUMNS: usize = 80;
const TEXT_COLUMNS: usize = 72;
/// In the old format, a field that starts after this column is comment.
const LAST_FIELD_COLUMN: usize = 34;

/// The rules for the columns of a line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    New,
    /// Those of CAL's first version.
    Old,
}

/// The first file, and those that it has included.
pub struct Files {
    includes: Option<Arc<dyn Includes>>,
    sources: Vec<Source>,
    /// The first line of each, by path.
    starts: FxHashMap<String, Place>,
}

impl Files {
    pub fn new(source: Source, includes: Option<Arc<dyn Includes>>) -> (Self, Cursor) {
        let mut files = Self {
            includes,
            sources: Vec::new(),
            starts: FxHashMap::default(),
        };
        let cursor = files.open(source);
        (files, cursor)
    }

    /// Opens the file that the line `from` calls `name`.
    pub fn include(&mut self, from: &Place, name: &str) -> Result<Cursor, Problem> {
        let found = match &self.includes {
            Some(includes) => (includes.find(from.path(), name)).map_err(|error| error.to_string()),
            None => Err("this source has no files beside it".to_owned()),
        };
        let name = excerpt(name);
        Ok(self.open(found.map_err(|cause| Problem::NoInclude { name, cause })?))
    }

    fn open(&mut self, mut source: Source) -> Cursor {
        let start = self.starts.entry(source.path.clone()).or_insert_with(|| {
            if source.text.contains('\r') {
                source.text = source.text.replace("\r\n", "\n").replace('\r', "\n");
            }
            let start = Place::start_of(&source.path, self.sources.len());
            self.sources.push(source);
            start
        });
        // Editors add a byte-order mark, and old tools a closing control-Z.
        let text = self.sources[start.source()]
            .text
            .trim_end_matches(['\u{1a}', '\n']);
        Cursor {
            next: start.clone(),
            offset: text.len() - text.trim_start_matches('\u{feff}').len(),
            end: text.len(),
        }
    }

    pub fn into_sources(self) -> Vec<Source> {
        self.sources
    }
}

/// The part of a file that is still to be read.
pub struct Cursor {
    next: Place,
    offset: usize,
    end: usize,
}

impl Cursor {
    pub fn place(&self) -> &Place {
        &self.next
    }

    pub fn length(&self) -> usize {
        self.end - self.offset
    }

    fn rest<'f>(&self, files: &'f Files) -> &'f str {
        &files.sources[self.next.source()].text[self.offset..self.end]
    }

    fn line<'f>(&mut self, files: &'f Files) -> Option<(&'f str, Place)> {
        let line = self.rest(files).lines().next()?;
        self.offset = self.end.min(self.offset + line.len() + 1);
        let after = self.next.at(self.next.line() + 1);
        Some((line, std::mem::replace(&mut self.next, after)))
    }

    /// The next statement with its continuations, and its first line. Comments are passed over.
    pub fn statement(
        &mut self,
        files: &Files,
        format: Format,
    ) -> Option<(Result<String, Problem>, Place)> {
        loop {
            let (line, place) = self.line(files)?;
            let text = match format {
                Format::New => line,
                Format::Old => old_statement(line),
            };
            if !is_comment(text) {
                return Some((self.continued(text, line, files, format), place));
            }
        }
    }

    /// Adds to `text`, which was read from `line`, the lines that continue it.
    fn continued<'f>(
        &mut self,
        text: &str,
        mut line: &'f str,
        files: &'f Files,
        format: Format,
    ) -> Result<String, Problem> {
        let mut text = text.to_owned();
        let mut count = 0;
        while let Some((kept, added)) = continuation(&text, line, self.rest(files), format) {
            count += 1;
            limit(count, MAX_CONTINUATIONS, "continuation lines")?;
            text.truncate(kept);
            text.push_str(added);
            line = self.line(files).map_or("", |(line, _)| line);
        }
        Ok(text)
    }
}

/// If the next line continues a statement, how much of the statement stays and what is added to it.
/// `line` is the statement's latest line, and `rest` all that follows.
fn continuation<'f>(
    text: &str,
    line: &str,
    rest: &'f str,
    format: Format,
) -> Option<(usize, &'f str)> {
    if !text.contains('^') && !rest.starts_with(',') {
        return None;
    }
    let next = rest.lines().next()?;
    let next = if format == Format::Old {
        columns(next, TEXT_COLUMNS)
    } else {
        next
    };
    let fields = without_comment(text);
    if let Some(kept) = fields.strip_suffix('^') {
        return Some((kept.len(), next.trim_start()));
    }
    // A comma in column 1 is a slip, unless it follows a full card or a list that is not finished.
    let added = next.strip_prefix(',')?;
    let mut quotes = Quotes::default();
    let is_in_string = fields.chars().fold(false, |_, c| quotes.encloses(c));
    if fields.ends_with(',') && !is_in_string {
        return Some((fields.len(), added.trim_start()));
    }
    let margin = match format {
        Format::New => line.len() - columns(line, TEXT_COLUMNS).len(),
        Format::Old => 0,
    };
    let on_card = text.get(..text.len().saturating_sub(margin))?;
    let is_full_card = (TEXT_COLUMNS..=CARD_COLUMNS).contains(&line.chars().count());
    (is_full_card && without_comment(on_card) == on_card).then_some((on_card.len(), added))
}

fn columns(line: &str, count: usize) -> &str {
    let end = line.char_indices().nth(count);
    &line[..end.map_or(line.len(), |(index, _)| index)]
}

/// The part of a line that the old format reads. A label may start in column 2.
fn old_statement(line: &str) -> &str {
    let (fields, mut quotes) = (columns(line, LAST_FIELD_COLUMN), Quotes::default());
    let is_in_field = |character| quotes.encloses(character) || character != ' ';
    let text = match fields.chars().map(is_in_field).last() {
        Some(true) => columns(line, TEXT_COLUMNS),
        _ => fields,
    };
    text.strip_prefix(' ').unwrap_or(text)
}
