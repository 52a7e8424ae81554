//! A word or a vector as a chessboard. Square 0, a1, is the top bit or the first element.

use super::Debugger;
use super::expression::{Cell, count};
use crate::inspect::{Result, usage};
use crate::isa::signed;
use crate::program::SymbolKind;

const SQUARES: usize = 64;

impl Debugger<'_> {
    pub(super) fn board(&mut self, words: &[&str]) -> Result<()> {
        let squares = match words {
            [word] if word.starts_with('=') => {
                marks(self.value(&word[1..], SymbolKind::Data)?.number)
            }
            _ => {
                let given = words.get(1).map(|word| count(Some(word), 1, SQUARES));
                let mut cells = self.cells(words[0], given.transpose()?)?;
                // A V register may be longer than a board.
                if matches!(cells[0], Cell::Register(first) if first.file.elements > 1) {
                    cells.truncate(SQUARES);
                }
                self.squares(words[0], &cells)?
            }
        };
        let width = squares.iter().map(String::len).max().unwrap_or(1);
        let spaced = |cell: &dyn std::fmt::Display| format!(" {cell:>width$}");
        for (rank, squares) in squares.chunks(8).enumerate().rev() {
            let row: String = squares.iter().map(|square| spaced(square)).collect();
            self.paper.say(&format!("{} {row}", rank + 1));
        }
        let files: String = ('a'..='h').map(|file| spaced(&file)).collect();
        self.paper.say(&format!("  {files}"));
        Ok(())
    }

    fn squares(&self, place: &str, cells: &[Cell]) -> Result<Vec<String>> {
        let bits = self.bits(cells[0]);
        let values = cells.iter().map(|&cell| self.read(self.cpu, cell));
        let number = |value| match signed(value, bits) {
            0 => ".".to_owned(),
            small @ -99_999..=999_999 => small.to_string(),
            _ => "*".to_owned(),
        };
        match cells.len() {
            SQUARES => Ok(values.map(number).collect()),
            // One word of a Cray, or four of a Nova.
            count if count * bits as usize == SQUARES => Ok(marks(
                values.fold(0, |set, word| set.unbounded_shl(bits) | word),
            )),
            _ => usage(format!(
                "`{place}` is neither 64 bits nor 64 words; give a count"
            )),
        }
    }
}

fn marks(set: u64) -> Vec<String> {
    let mark = |square: usize| if set << square >> 63 == 1 { "X" } else { "." };
    (0..SQUARES).map(|square| mark(square).to_owned()).collect()
}
