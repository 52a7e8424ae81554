//! One report, set out either for a terminal or as a page.

use textwrap::{Options, WordSeparator, WordSplitter};

use super::{Chart, Table};

/// The width of plain text.
const COLUMNS: usize = 100;

/// Somewhere to write a report: a [`Page`](super::Page) or a [`PlainText`].
pub trait Sheet {
    /// Begins a section.
    fn heading(&mut self, text: &str);

    /// Adds running text.
    fn paragraph(&mut self, text: &str);

    /// Adds names, each with its value.
    fn facts(&mut self, facts: &[(&str, String)]);

    /// Adds a table.
    fn table(&mut self, table: Table);

    /// Adds a chart, where one can be drawn.
    fn chart(&mut self, _chart: &Chart) {}

    /// Adds the chart where one can be drawn, and otherwise the table of its figures.
    fn figure(&mut self, _chart: &Chart, figures: Table) {
        self.table(figures);
    }

    /// Adds a link, where one can be followed. Only a web address becomes a link.
    fn link(&mut self, _url: &str) {}
}

/// A report for a terminal.
#[derive(Clone, Debug, Default)]
pub struct PlainText(String);

impl PlainText {
    /// The whole text.
    pub fn finish(self) -> String {
        self.0.trim_end().to_owned() + "\n"
    }

    /// Writes `lead`, and then `text` in lines that begin under its end.
    fn wrap(&mut self, lead: &str, text: &str) {
        let indent = " ".repeat(lead.chars().count());
        // Lines break only at blanks, so that a flag or an address can be copied.
        let options = Options::new(COLUMNS)
            .initial_indent(lead)
            .subsequent_indent(&indent)
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation)
            .break_words(false);
        self.0 += &textwrap::fill(text, options);
        self.0.push('\n');
    }
}

impl Sheet for PlainText {
    fn heading(&mut self, text: &str) {
        let underline = "-".repeat(text.chars().count().min(COLUMNS));
        self.0 += &format!("{text}\n{underline}\n");
    }

    fn paragraph(&mut self, text: &str) {
        self.wrap("", text);
        self.0.push('\n');
    }

    fn facts(&mut self, facts: &[(&str, String)]) {
        let widest = facts.iter().map(|(name, _)| name.chars().count()).max();
        let width = widest.unwrap_or(0).min(COLUMNS / 4);
        for (name, value) in facts {
            self.wrap(&format!("{name:width$}  "), value);
        }
        self.0.push('\n');
    }

    fn table(&mut self, table: Table) {
        self.0 += &format!("{table}\n");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_fact_continues_under_its_value_and_no_word_is_split() {
        let mut text = PlainText::default();
        let filler = "x".repeat(88);
        text.facts(&[("Run", format!("{filler} --no-optimise now"))]);
        let expected = format!("Run  {filler}\n     --no-optimise now\n");
        assert_eq!(text.finish(), expected);
    }
}
