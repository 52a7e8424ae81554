//! A table, and its form as plain text.

use std::fmt;

use itertools::Itertools;

/// Cells of text under headings.
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) columns: Vec<Column>,
    pub(super) rows: Vec<Vec<String>>,
}

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub heading: String,
    pub is_number: bool,
}

impl Table {
    /// A table with a cell under each heading in each row. A column whose heading begins with `>`
    /// is aligned to the right.
    pub fn of<Row: IntoIterator<Item = String>>(
        headings: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let column = |heading: &str| Column {
            heading: heading.strip_prefix('>').unwrap_or(heading).to_owned(),
            is_number: heading.starts_with('>'),
        };
        Self {
            columns: headings.iter().map(|h| column(h.as_ref())).collect(),
            rows: rows.into_iter().map(Vec::from_iter).collect(),
        }
    }
}

/// Each column is as wide as its contents. One with nothing under its heading is left out.
impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings = self.columns.iter().map(|c| c.heading.clone()).collect_vec();
        let shown = (0..headings.len()).filter_map(|n| {
            let widths = self.rows.iter().map(|row| row[n].chars().count());
            let widest = widths.max().filter(|&widest| widest > 0)?;
            Some((
                n,
                widest.max(headings[n].chars().count()).min(u16::MAX.into()),
            ))
        });
        let shown = shown.collect_vec();
        for row in [&headings].into_iter().chain(&self.rows) {
            let cell = |&(n, width): &(usize, usize)| match self.columns[n].is_number {
                true => format!("{:>width$}", row[n]),
                false => format!("{:width$}", row[n]),
            };
            writeln!(
                formatter,
                "{}",
                shown.iter().map(cell).join("  ").trim_end()
            )?;
        }
        Ok(())
    }
}
