//! Numbers, addresses and places, as they are typed.

use ironmate_compiler::Label;
use sim_core::Register;

use super::Debugger;
use crate::inspect::{InspectError, Result, usage};
use crate::program::SymbolKind;

/// What a number counts when it is used as an address. Only on a Cray do these differ.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Word,
    Parcel,
    /// The contents of a register, which are taken for whichever is wanted.
    Either,
}

/// A sum, which has the unit of its first term.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub number: u64,
    unit: Unit,
    /// The size of the variable, if it is just that.
    length: Option<u32>,
}

impl Value {
    fn new(number: impl Into<u64>, unit: Unit) -> Self {
        Self {
            number: number.into(),
            unit,
            length: None,
        }
    }
}

/// Something that holds a value, for one CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Register(Register),
    Word(u32),
}

/// A decimal count.
pub(super) fn count(word: Option<&&str>, usual: usize, most: usize) -> Result<usize> {
    let Some(word) = word else { return Ok(usual) };
    match word.trim_end_matches('.').parse() {
        Ok(count) if (1..=most).contains(&count) => Ok(count),
        _ => usage(format!("`{word}` is not a count from 1 to {most}")),
    }
}

impl Debugger<'_> {
    pub(super) fn value(&self, text: &str, preferred: SymbolKind) -> Result<Value> {
        let zero = if text.starts_with('-') { "0" } else { "" };
        let signed = format!("{zero}{text}");
        let signs = signed.matches(['+', '-']);
        let mut terms = signed.split(['+', '-']).map(|term| match term {
            "" => usage(format!("`{text}` lacks a term; write it without blanks")),
            _ => self.term(term, preferred),
        });
        let mut sum = terms.next().expect("a split has at least one part")?;
        for (sign, term) in signs.zip(terms) {
            sum.length = None;
            sum.number = match sign {
                "+" => sum.number.wrapping_add(term?.number),
                _ => sum.number.wrapping_sub(term?.number),
            };
        }
        Ok(sum)
    }

    fn term(&self, text: &str, preferred: SymbolKind) -> Result<Value> {
        let (machine, symbols) = (&self.subject.machine, &self.subject.symbols);
        if text == "." {
            return Ok(Value::new(machine.pc(self.cpu), Unit::Parcel));
        }
        if text.starts_with(|first: char| first.is_ascii_digit()) {
            return self.number(&text.to_ascii_lowercase().replace('_', ""));
        }
        if let Some(register) = self.register(text)? {
            let unit = match register.is_pc() {
                true => Unit::Parcel,
                false => Unit::Either,
            };
            return Ok(Value::new(machine.register(self.cpu, register), unit));
        }
        // A quote lets a label be named that a register hides.
        let found = symbols.find(text.trim_start_matches('\''), preferred)?;
        Ok(match found.name {
            Label::Code(address) => Value::new(address, Unit::Parcel),
            Label::Number(number) => Value::new(number, Unit::Word),
            Label::Data(address) if symbols.is_compiled() => Value {
                length: found.length,
                ..Value::new(self.subject.own_address(self.cpu, address), Unit::Word)
            },
            Label::Data(address) => Value::new(address, Unit::Word),
        })
    }

    fn number(&self, text: &str) -> Result<Value> {
        let has_parcels = self.subject.symbols.isa.parcels_per_word() > 1;
        let word = |digits, radix| {
            let number = u64::from_str_radix(digits, radix).ok()?;
            Some(Value::new(number, Unit::Word))
        };
        let value = match text.as_bytes() {
            [b'0', b'x', ..] => word(&text[2..], 16),
            [b'0', b'o', ..] => word(&text[2..], 8),
            [digits @ .., b'.'] => word(&text[..digits.len()], 10),
            [digits @ .., letter @ b'a'..=b'd'] if has_parcels => word(&text[..digits.len()], 8)
                .and_then(|word| word.number.checked_mul(4))
                .map(|first| Value::new(first + u64::from(letter - b'a'), Unit::Parcel)),
            _ => word(text, 8),
        };
        value.ok_or_else(|| {
            InspectError::Usage(format!(
                "`{text}` is not an octal number of up to 64 bits; decimal is 98. and hexadecimal 0x62"
            ))
        })
    }

    /// The register or the element so named, if there is one. Elements are numbered in decimal.
    fn register(&self, text: &str) -> Result<Option<Register>> {
        let isa = self.subject.symbols.isa;
        let Some((name, index)) = text.strip_suffix(']').and_then(|text| text.split_once('['))
        else {
            return Ok(isa.register(text));
        };
        match (isa.register(name), index.parse::<usize>()) {
            (Some(mut register), Ok(element)) if register.file.elements > element.max(1) => {
                register.element = element;
                Ok(Some(register))
            }
            _ => usage(format!(
                "`{text}` is not an element, from V0[0] to V7[{}]; add to an address with +",
                isa.set.vector_length() - 1
            )),
        }
    }

    pub(super) fn code_address(&self, text: &str) -> Result<u32> {
        let value = self.value(text, SymbolKind::Routine)?;
        let parcels = self.subject.symbols.isa.parcels_per_word();
        let scale = if value.unit == Unit::Word { parcels } else { 1 };
        let address = u32::try_from(value.number.saturating_mul(scale.into())).ok();
        let is_in_memory = |&at: &u32| self.subject.machine.code(self.cpu, at).is_some();
        address.filter(is_in_memory).ok_or_else(|| outside(text))
    }

    /// The cells from a place on: so many, or else all of the variable or V register, or else one.
    pub(super) fn cells(&self, text: &str, count: Option<usize>) -> Result<Vec<Cell>> {
        if let Some((first, length)) = self.variable_extent(text) {
            return self.words_from(first.into(), count.unwrap_or(length.max(1) as usize), text);
        }
        if let Some(first) = self.register(text)? {
            let most = first.file.elements - first.element;
            let count = count.unwrap_or(if text.ends_with(']') { 1 } else { most });
            if count > most {
                return usage(format!("`{text}` has room for {most}, not {count}"));
            }
            let element = |offset| {
                let mut register = first;
                register.element += offset;
                Cell::Register(register)
            };
            return Ok((0..count).map(element).collect());
        }
        let value = self.value(text.trim_start_matches('@'), SymbolKind::Data)?;
        let first = match value.unit {
            Unit::Parcel => value.number / u64::from(self.subject.symbols.isa.parcels_per_word()),
            _ => value.number,
        };
        let count = count.unwrap_or(value.length.unwrap_or(1).max(1) as usize);
        self.words_from(first, count, text)
    }

    fn words_from(&self, first: u64, count: usize, text: &str) -> Result<Vec<Cell>> {
        let word = |offset| {
            let address = u32::try_from(first.checked_add(offset)?).ok()?;
            (self.subject.machine.word(self.cpu, address)).map(|_| self.cell_at(address))
        };
        let cells = (0..count as u64).map(word).collect::<Option<_>>();
        cells.ok_or_else(|| outside(text))
    }

    /// The word, or the register that the compiler has put in its place.
    fn cell_at(&self, address: u32) -> Cell {
        let mut pinned = self.subject.symbols.pinned_variables();
        let found =
            pinned.find(|&(mapped, _)| self.subject.own_address(self.cpu, mapped) == address);
        found.map_or(Cell::Word(address), |(_, register)| {
            Cell::Register(register)
        })
    }

    pub(super) fn read(&self, cpu: usize, cell: Cell) -> u64 {
        match cell {
            Cell::Register(register) => self.subject.machine.register(cpu, register),
            Cell::Word(address) => self.subject.machine.word(cpu, address).unwrap_or(0),
        }
    }

    pub(super) fn bits(&self, cell: Cell) -> u32 {
        match cell {
            Cell::Register(register) => register.file.bits,
            Cell::Word(_) => self.subject.symbols.isa.word_bits(),
        }
    }
}

fn outside(text: &str) -> InspectError {
    InspectError::Usage(format!("`{text}` reaches outside memory"))
}
