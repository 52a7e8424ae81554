//! Source lines in CAL's customary columns.

use std::collections::BTreeMap;

use crate::backend::{AssemblyText, printable};

/// Only this many columns of a line are read.
const COLUMNS: usize = 72;
const OPERAND_COLUMN: usize = 19;

#[derive(Default)]
pub struct Text(pub AssemblyText);

impl Text {
    pub fn line(&mut self, label: &str, result: &str, operand: &str) {
        self.noted_line(label, result, operand, "");
    }

    pub fn noted_line(&mut self, label: &str, result: &str, operand: &str, note: &str) {
        let columns = format!("{:<18} {operand:<14} ", format!("{label:<8} {result}"));
        self.0.statement(&columns, [result, operand], note);
    }

    pub fn comment(&mut self, comment: &str) {
        self.0
            .push(format!("*        {}", printable(comment)).trim_end());
    }

    pub fn heading(&mut self, title: &str) {
        self.0.heading(&format!("*\n* {}\n*", printable(title)));
    }

    /// Writes data: small words in decimal, and bit patterns in hexadecimal.
    pub fn words(&mut self, label: &str, words: &[i64]) {
        let spell = |word: &i64| match word.unsigned_abs() < 1 << 24 {
            true => word.to_string(),
            false => format!("X'{word:016X}"),
        };
        self.constants(label, words.iter().map(spell));
    }

    /// Writes `length` words, which are zero but for those that are given by their offsets.
    pub fn sparse_words(&mut self, label: &str, words: &BTreeMap<u32, i64>, length: u32) {
        self.line(label, "BSS", "0");
        let words = Vec::from_iter(words.iter().map(|(&at, &word)| (at, word)));
        let mut next = 0;
        for run in words.chunk_by(|one, other| one.0 + 1 == other.0) {
            if run[0].0 > next {
                self.line("", "BSS", &(run[0].0 - next).to_string());
            }
            self.words("", &Vec::from_iter(run.iter().map(|&(_, word)| word)));
            next = run[0].0 + run.len() as u32;
        }
        if length > next {
            self.line("", "BSS", &(length - next).to_string());
        }
    }

    /// Writes `CON` lines, with as many expressions to a line as fit.
    pub fn constants(&mut self, mut label: &str, words: impl Iterator<Item = String>) {
        let mut list = String::new();
        for word in words {
            if OPERAND_COLUMN + list.len() + word.len() > COLUMNS {
                self.line(
                    std::mem::take(&mut label),
                    "CON",
                    std::mem::take(&mut list).trim_end_matches(','),
                );
            }
            list = list + &word + ",";
        }
        if list.is_empty() {
            self.line(label, "BSS", "0");
        } else {
            self.line(label, "CON", list.trim_end_matches(','));
        }
    }
}
