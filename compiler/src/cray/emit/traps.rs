//! An `ERR` for each trap, and the table that says what each means.

use super::Writer;
use super::names::ProgramNames;
use crate::checks::{Cell, Row, TrapTable};
use crate::cray::mir::{Opcode, Routine, Target};
use crate::ir::{Cause, Trap};
use crate::output::SymbolKind;
use crate::source::SourceMap;

/// The trap for a CPU that the program has no room or no semaphores for.
pub const NO_MEMORY: &str = "$NOROOM";

pub struct Traps {
    /// The label and the name of each trap.
    symbols: Vec<(String, String)>,
    table: Vec<Row>,
}

impl Traps {
    /// Gives a label to each trap that the routines can reach.
    pub fn new<'a>(
        routines: impl Iterator<Item = &'a Routine>,
        names: &mut ProgramNames,
        sources: &SourceMap,
        no_room: Cause,
    ) -> Self {
        let mut table = TrapTable::new(crate::Target::Cray, sources);
        let no_memory = Trap {
            cause: no_room,
            place: None,
        };
        let mut symbols = vec![(NO_MEMORY.to_owned(), table.add(NO_MEMORY, no_memory))];
        for inst in routines.flat_map(Routine::instructions) {
            if let Opcode::Branch { target, .. } | Opcode::Jump(target) = inst.opcode
                && let Target::Trap(trap) = target
            {
                names.traps.entry(trap).or_insert_with(|| {
                    let label = format!("$T{}", symbols.len());
                    symbols.push((label.clone(), table.add(&label, trap)));
                    label
                });
            }
        }
        let table = table.into_rows();
        Self { symbols, table }
    }

    /// The most words that the traps and their table take.
    pub fn words(&self) -> u32 {
        let table: usize = self.table.iter().map(|row| row.cells.len()).sum();
        (self.symbols.len() + table) as u32
    }
}

impl Writer<'_> {
    pub(super) fn traps(&mut self, traps: Traps) {
        self.text.heading("Traps");
        for (label, name) in &traps.symbols {
            self.record(SymbolKind::Trap, name, label, 0);
            self.text.noted_line(label, "ERR", "", name);
        }
        self.text.heading("The trap table, which the host reads");
        for Row { cells, .. } in traps.table {
            let words = cells.into_iter().map(|cell| match cell {
                Cell::Number(number) => number.to_string(),
                Cell::Label(label) => label,
            });
            self.text.constants("", words);
        }
    }
}
