//! The trap table, which takes no memory: it is loaded where variables and the stack will be.

use super::Listing;
use super::syntax::octal;
use crate::checks::{Cell, Row, TrapTable};
use crate::diagnostic::{Diagnostic, Result};
use crate::output::SymbolKind;
use crate::source::SourceMap;
use crate::target::Target;

/// Where the binary loader starts, which a tape must not overwrite.
const LOADER: usize = 0o77600;

impl Listing<'_> {
    pub(super) fn trap_table(&mut self, sources: &SourceMap) -> Result<()> {
        let mut table = TrapTable::new(Target::Nova, sources);
        for (trap, label, address) in std::mem::take(&mut self.traps) {
            let name = table.add(&label, trap);
            self.symbol(SymbolKind::Trap, &name, &label, address, 1);
        }
        let rows = table.into_rows();
        if rows.is_empty() {
            return Ok(());
        }
        let words: usize = rows.iter().map(|row| row.cells.len()).sum();
        if self.image.loaded_end as usize + words > LOADER {
            let main = &self.program.functions[self.program.entry];
            let message = format!("the tape has no room for the {words} words of its trap table");
            return Err(Diagnostic::new(main.span, message).help("make the program smaller"));
        }
        self.heading(
            "The trap table. The host reads it from the tape, so the program may overwrite it.",
        );
        self.line("", ".LOC", &format!("{:o}", self.image.loaded_end), "");
        for Row { cells, mut remark } in rows {
            for cell in cells {
                let word = match cell {
                    Cell::Number(number) => octal(number as i16),
                    Cell::Label(label) => label,
                };
                self.line("", &word, "", &std::mem::take(&mut remark));
            }
        }
        Ok(())
    }
}
