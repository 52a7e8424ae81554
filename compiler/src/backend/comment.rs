//! Rust source as assembly comments.

use crate::source::{FileId, SourceMap, Span};

/// Longer lines are cut, so that a table written on one line is not repeated in full.
const WIDEST_TEXT: usize = 100;

/// `text` in printable ASCII, so that nothing in it can end a comment or upset an assembler.
pub fn printable(text: &str) -> String {
    let harmless = |character| match character {
        ' '..='~' => character,
        '\t' => ' ',
        _ => '?',
    };
    text.chars().map(harmless).collect()
}

/// Supplies the Rust line to put above an instruction, whenever it changes.
pub struct LineComments<'a> {
    sources: &'a SourceMap,
    last: Option<(FileId, usize)>,
}

impl<'a> LineComments<'a> {
    pub fn new(sources: &'a SourceMap) -> Self {
        Self {
            sources,
            last: None,
        }
    }

    /// `board.rs:12  let x = y;`, unless that line was also the last one asked for.
    pub fn before(&mut self, span: Span) -> Option<String> {
        let line = self.sources.line(span);
        let place = Some((span.file, line.number));
        if std::mem::replace(&mut self.last, place) == place {
            return None;
        }
        let mut text: String = line.text.chars().take(WIDEST_TEXT).collect();
        if text.len() < line.text.len() {
            text.push_str("...");
        }
        let file = line.file_name();
        Some(printable(&format!("{file}:{}  {text}", line.number)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_quoted_once_and_harmlessly() {
        let mut sources = SourceMap::default();
        let file = sources.add("src/a.rs", "x\n  y\t= \u{e9}\u{c};\n");
        let mut comments = LineComments::new(&sources);
        let first = comments.before(Span::new(file, 4..5));
        assert_eq!(first.as_deref(), Some("a.rs:2  y = ??;"));
        assert_eq!(comments.before(Span::new(file, 6..7)), None);
        let module = Span::new(sources.add("src/board/mod.rs", "x"), 0..1);
        assert_eq!(sources.line(module).file_name(), "board/mod.rs");
    }
}
