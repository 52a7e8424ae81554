//! A table in plain text.

use std::fmt;

/// Columns of text, as wide as their contents.
#[derive(Clone, Debug)]
pub struct Table {
    right_aligned: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with these headings. One that begins with `>` is aligned to the right.
    pub fn new(headings: &[&str]) -> Self {
        let plain = |heading: &&str| heading.trim_start_matches('>').to_owned();
        Self {
            right_aligned: headings.iter().map(|h| h.starts_with('>')).collect(),
            rows: vec![headings.iter().map(plain).collect()],
        }
    }

    /// Adds a row, with a cell under each heading.
    pub fn push(&mut self, row: impl IntoIterator<Item = String>) {
        self.rows.push(row.into_iter().collect());
    }
}

/// A column with nothing under its heading is left out.
impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |rows: &[Vec<String>], column: usize| {
            let widths = rows.iter().map(|row| row[column].chars().count());
            widths.max().unwrap_or(0)
        };
        let columns: Vec<(usize, usize)> = (0..self.right_aligned.len())
            .filter(|&column| widest(&self.rows[1..], column) > 0)
            .map(|column| (column, widest(&self.rows, column).min(u16::MAX.into())))
            .collect();
        for row in &self.rows {
            let cell = |&(column, width): &(usize, usize)| match self.right_aligned[column] {
                true => format!("{:>width$}", row[column]),
                false => format!("{:width$}", row[column]),
            };
            let cells: Vec<String> = columns.iter().map(cell).collect();
            writeln!(formatter, "{}", cells.join("  ").trim_end())?;
        }
        Ok(())
    }
}
