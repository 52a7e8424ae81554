//! Looking at registers and memory, and changing them.

use itertools::Itertools;
use sim_core::Role;

use super::Debugger;
use super::expression::{Cell, count};
use crate::inspect::{Result, usage};
use crate::isa::signed;
use crate::program::SymbolKind;

const MOST_SHOWN: usize = 100_000;
/// A large table is shown only so far, unless a count is given.
const USUALLY_SHOWN: usize = 64;

impl Debugger<'_> {
    pub(super) fn examine(&mut self, words: &[&str]) -> Result<()> {
        let given = (words.get(1).map(|word| count(Some(word), 1, MOST_SHOWN))).transpose()?;
        let cells = self.cells(words[0], given)?;
        let shown = given.unwrap_or(USUALLY_SHOWN).min(cells.len());
        self.show_cells(&cells[..shown]);
        if shown < cells.len() {
            let all = cells.len();
            let note = format!("That is {shown} of {all} words; give a count for more.");
            self.paper.say(&note);
        }
        Ok(())
    }

    pub(super) fn registers(&mut self) -> Result<()> {
        let registers = self.subject.symbols.isa.main_registers();
        self.show_cells(&registers.map(Cell::Register).collect::<Vec<_>>());
        Ok(())
    }

    /// Nothing is changed unless every value fits.
    pub(super) fn deposit(&mut self, words: &[&str]) -> Result<()> {
        let (place, texts) = (words[0], &words[1..]);
        let cells = self.cells(place, Some(texts.len()))?;
        let values = (cells.iter().zip(texts)).map(|(&cell, text)| self.fitted(cell, text));
        for (cell, value) in cells.iter().zip(values.collect::<Result<Vec<_>>>()?) {
            match *cell {
                Cell::Word(address) => self.subject.machine.set_word(self.cpu, address, value),
                Cell::Register(register) => {
                    self.subject.machine.set_register(self.cpu, register, value);
                    self.ending.take_if(|_| register.is_pc());
                }
            }
        }
        self.changes();
        Ok(())
    }

    fn fitted(&self, cell: Cell, text: &str) -> Result<u64> {
        if matches!(cell, Cell::Register(register) if register.is_pc()) {
            return self.code_address(text).map(u64::from);
        }
        let (number, bits) = (self.value(text, SymbolKind::Data)?.number, self.bits(cell));
        let low = number & u64::MAX >> (64 - bits);
        if low != number && signed(low, bits).cast_unsigned() != number {
            return usage(format!("`{text}` does not fit in {bits} bits"));
        }
        Ok(low)
    }

    fn show_cells(&mut self, cells: &[Cell]) {
        let names = cells.iter().map(|&c| self.name(self.cpu, c)).collect_vec();
        let width = names.iter().map(String::len).max().unwrap_or(0);
        for (&cell, name) in cells.iter().zip(names) {
            let contents = self.contents(cell, self.read(self.cpu, cell));
            self.paper.say(&format!("{name:width$}  {contents}"));
        }
    }

    /// A register's name, or a word's address and any name that it has.
    pub(super) fn name(&self, cpu: usize, cell: Cell) -> String {
        let address = match cell {
            Cell::Register(register) => return register.to_string(),
            Cell::Word(address) => address,
        };
        let subject = &self.subject;
        let name = (subject.symbols).variable(address, |mapped| subject.own_address(cpu, mapped));
        format!("{address:05o} {}", name.unwrap_or_default())
            .trim_end()
            .to_owned()
    }

    /// In octal, then in decimal or, for a wide pattern of bits, in hexadecimal.
    pub(super) fn contents(&self, cell: Cell, value: u64) -> String {
        let (bits, role) = match cell {
            Cell::Register(register) => (register.file.bits, register.file.role),
            Cell::Word(_) => (self.bits(cell), Role::Data),
        };
        let octal = format!("{value:00$o}", bits.div_ceil(3) as usize);
        match (role, signed(value, bits)) {
            (Role::ProgramCounter, _) => self.place(value as u32),
            _ if bits == 1 => octal,
            (Role::VectorLength, _) => format!("{octal}  {value}."),
            (_, small) if small.unsigned_abs() >> 32 == 0 => format!("{octal}  {small}."),
            _ => format!("{octal}  {value:#018x}"),
        }
    }
}
