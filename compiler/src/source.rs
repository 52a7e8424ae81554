//! Source text, and places in it.

use std::ops::Range;

/// One file of a [`SourceMap`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u16);

/// A range of bytes in one source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
    /// Whether the instruction with this span serves only a run-time check.
    pub is_check: bool,
    /// Whether the instruction with this span marks a statement in a debug build.
    pub is_statement: bool,
}

impl Span {
    pub const NOWHERE: Self = Self {
        file: FileId(0),
        start: 0,
        end: 0,
        is_check: false,
        is_statement: false,
    };

    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self {
            file,
            start: bytes.start as u32,
            end: bytes.end as u32,
            is_check: false,
            is_statement: false,
        }
    }

    pub fn for_check(self) -> Self {
        Self {
            is_check: true,
            ..self
        }
    }

    pub fn for_statement(self) -> Self {
        Self {
            is_statement: true,
            ..self
        }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Self) -> Self {
        Self {
            end: last.end.max(self.end),
            ..self
        }
    }
}

/// The line on which a span starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    pub path: &'a str,
    /// The line's number, counted from 1.
    pub number: usize,
    /// The line without its indentation. It may hold any character but a line end.
    pub text: &'a str,
}

impl Line<'_> {
    /// The file's own name, and its folder's too if that alone would say nothing. Output uses this,
    /// so that it is the same wherever the source lies.
    pub fn file_name(&self) -> String {
        match self.path.rsplit(['/', '\\']).take(2).collect::<Vec<_>>()[..] {
            ["mod.rs", folder] => format!("{folder}/mod.rs"),
            [file, _] => file.to_owned(),
            _ => self.path.to_owned(),
        }
    }
}

/// Every file that a compilation has read.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<File>,
}

#[derive(Debug)]
struct File {
    path: String,
    text: String,
    line_starts: Vec<usize>,
}

impl SourceMap {
    pub fn add(&mut self, path: &str, text: &str) -> FileId {
        if let Some(known) = self.find(path).filter(|&known| self.text(known) == text) {
            return known;
        }
        let after_line_ends = text.match_indices('\n').map(|(at, _)| at + 1);
        self.files.push(File {
            path: path.to_owned(),
            text: text.to_owned(),
            line_starts: std::iter::once(0).chain(after_line_ends).collect(),
        });
        FileId(self.files.len() as u16 - 1)
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        let place = self.files.iter().position(|file| file.path == path)?;
        Some(FileId(place as u16))
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.file(file).text
    }

    pub fn snippet(&self, span: Span) -> &str {
        &self.text(span.file)[span.bytes()]
    }

    /// The number of the line on which `span` starts, counted from 1.
    pub fn line_number(&self, span: Span) -> usize {
        let starts = &self.file(span.file).line_starts;
        starts.partition_point(|&start| start <= span.bytes().start)
    }

    pub fn line(&self, span: Span) -> Line<'_> {
        let (file, number) = (self.file(span.file), self.line_number(span));
        let rest = &file.text[file.line_starts[number - 1]..];
        let text = rest.lines().next().unwrap_or_default().trim();
        Line {
            path: &file.path,
            number,
            text,
        }
    }

    /// The text of a line, counted from 1, without the blanks around it.
    pub fn span_of_line(&self, id: FileId, number: usize) -> Span {
        let File {
            text, line_starts, ..
        } = self.file(id);
        let start = line_starts[number.clamp(1, line_starts.len()) - 1];
        let line = text[start..].lines().next().unwrap_or_default().trim_end();
        Span::new(
            id,
            start + line.len() - line.trim_start().len()..start + line.len(),
        )
    }

    fn file(&self, file: FileId) -> &File {
        &self.files[usize::from(file.0)]
    }
}
