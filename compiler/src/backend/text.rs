//! Assembly text, and the entries of the line table that are recorded as it is written.

use std::sync::Arc;

use crate::ir::{Id, ProbeId};
use crate::line_table::{LineEntry, SourceLine};
use crate::source::{FileId, Line, SourceMap, Span};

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

/// The line on which `span` starts, as the line table has it.
pub fn source_line(span: Span, sources: &SourceMap) -> SourceLine {
    let line = sources.line(span);
    SourceLine::new(line.path, line.number, line.text)
}

impl SourceLine {
    /// The line of this number in the file at `path`.
    pub fn new(path: &str, number: usize, whole: &str) -> Self {
        let mut text: String = whole.chars().take(WIDEST_TEXT).collect();
        if text.len() < whole.len() {
            text.push_str("...");
        }
        let line = Line {
            path,
            number,
            text: whole,
        };
        Self {
            file: printable(&line.file_name()),
            number,
            text: printable(&text),
        }
    }
}

#[derive(Default)]
pub struct AssemblyText {
    pub text: String,
    line_count: usize,
    /// In the order of the text. The assembler has yet to supply their code and addresses.
    entries: Vec<LineEntry>,
    /// The source line of the instructions being written.
    source: Option<Arc<SourceLine>>,
    position: Option<(FileId, usize)>,
}

impl AssemblyText {
    /// Writes lines that get no entry in the line table.
    pub fn push(&mut self, lines: &str) {
        self.text += lines;
        self.text.push('\n');
        self.line_count += 1 + lines.matches('\n').count();
    }

    /// Writes a heading, after which no source line applies.
    pub fn heading(&mut self, lines: &str) {
        self.push(lines);
        (self.source, self.position) = (None, None);
    }

    /// Writes one statement. `columns` is its label and its `fields`, laid out up to the remark.
    pub fn statement(&mut self, columns: &str, fields: [&str; 2], remark: &str) {
        let remark = printable(remark);
        let mark = if remark.is_empty() { "" } else { "; " };
        self.push(format!("{columns}{mark}{remark}").trim_end());
        self.record(&fields, &remark);
    }

    /// Writes the runtime's hand-written assembly, in which only a label starts in the first
    /// column.
    pub fn verbatim(&mut self, lines: &str) {
        for line in lines.lines() {
            self.push(line);
            let (code, remark) = line.split_once(';').unwrap_or((line, ""));
            let fields = code.split(' ').skip(1).filter(|field| !field.is_empty());
            self.record(&Vec::from_iter(fields), remark);
        }
    }

    fn record(&mut self, fields: &[&str], remark: &str) {
        self.entries.push(LineEntry {
            text: fields.join(" ").trim().into(),
            remark: remark.trim().into(),
            assembly_line: self.line_count,
            source: self.source.clone(),
            ..LineEntry::default()
        });
    }

    /// Says whether the last statement serves only a check.
    pub fn mark_check(&mut self, is_check: bool) {
        if let Some(entry) = self.entries.last_mut() {
            entry.is_check = is_check;
        }
    }

    /// Says whether the last instruction marks the start of a statement of the source.
    pub fn mark_statement(&mut self, is_statement: bool) {
        if let Some(entry) = self.entries.last_mut() {
            entry.is_statement = is_statement;
        }
    }

    /// Says that the last instruction is a probe.
    pub fn mark_probe(&mut self, probe: ProbeId) {
        if let Some(entry) = self.entries.last_mut() {
            entry.probe = Some(probe.index());
        }
    }

    /// Credits what follows to the line of `span`. If that is a change, returns the comment to put
    /// above it: `board.rs:12  let x = y;`.
    pub fn set_source(&mut self, span: Span, sources: &SourceMap) -> Option<String> {
        let position = (span.file, sources.line_number(span));
        if self.position.replace(position) == Some(position) {
            return None;
        }
        let line = self.source.insert(Arc::new(source_line(span, sources)));
        Some(format!("{}:{}  {}", line.file, line.number, line.text))
    }

    /// The line table's entries, given the line, address and code of each instruction, in line order.
    pub fn take_entries(
        &mut self,
        assembled: impl Iterator<Item = (usize, u32, sim_core::Code)>,
    ) -> Vec<LineEntry> {
        let mut assembled = assembled.peekable();
        let mut entries = std::mem::take(&mut self.entries);
        entries.retain_mut(|entry| {
            // The words of linked modules have no entries here.
            while assembled
                .next_if(|&(line, ..)| line < entry.assembly_line)
                .is_some()
            {}
            let found = assembled.next_if(|&(line, ..)| line == entry.assembly_line);
            found
                .map(|(_, address, code)| (entry.address, entry.code) = (address, code))
                .is_some()
        });
        entries.sort_unstable_by_key(|entry| entry.address);
        entries
    }

    /// The line that an assembler's error names.
    pub fn line(&self, number: usize) -> &str {
        self.text
            .lines()
            .nth(number.saturating_sub(1))
            .unwrap_or_default()
            .trim()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_quoted_once_and_harmlessly() {
        let mut sources = SourceMap::default();
        let file = sources.add("src/a.rs", "x\n  y\t= \u{e9}\u{c};\n");
        let mut text = AssemblyText::default();
        let first = text.set_source(Span::new(file, 4..5), &sources);
        assert_eq!(first.as_deref(), Some("a.rs:2  y = ??;"));
        assert_eq!(text.set_source(Span::new(file, 6..7), &sources), None);
        let module = Span::new(sources.add("src/board/mod.rs", "x"), 0..1);
        assert_eq!(sources.line(module).file_name(), "board/mod.rs");
    }
}
