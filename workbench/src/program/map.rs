//! Symbol maps, and their form as text.

use std::fmt;

use super::SymbolKind;

const HEADER: &str = "ironmate-map 1";
const LEGEND: &str = "\
# Kind, address and length in octal, assembly label, and Rust path or cause of the trap.
# The unit is the word, but the parcel for Cray routines and traps.";

const KINDS: [(SymbolKind, &str); 3] = [
    (SymbolKind::Routine, "routine"),
    (SymbolKind::Trap, "trap"),
    (SymbolKind::Data, "data"),
];

/// A named stretch of guest memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// What is there.
    pub kind: SymbolKind,
    /// In words, but in parcels for Cray routines and traps.
    pub address: u32,
    /// In the same unit.
    pub length: u32,
    /// The label in the assembly listing.
    pub label: String,
    /// The Rust path, or the cause of a trap.
    pub name: String,
}

impl Symbol {
    /// Whether `address` lies in it.
    pub fn covers(&self, address: u32) -> bool {
        address.wrapping_sub(self.address) < self.length.max(1)
    }

    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let kind = words.next()?;
        let mut octal = || u32::from_str_radix(words.next()?, 8).ok();
        Some(Self {
            kind: KINDS.iter().find(|(_, name)| *name == kind)?.0,
            address: octal()?,
            length: octal()?,
            label: words.next()?.to_owned(),
            name: words.collect::<Vec<_>>().join(" "),
        })
    }
}

/// Where everything in an image is. It displays as the text of a `.map` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SymbolMap(Vec<Symbol>);

impl SymbolMap {
    /// The map of a program that has just been compiled.
    pub fn new(symbols: &[ironmate_compiler::Symbol]) -> Self {
        let convert = |symbol: &ironmate_compiler::Symbol| Symbol {
            kind: symbol.kind,
            address: symbol.address,
            length: symbol.length,
            label: match symbol.label.as_str() {
                "" => "-".to_owned(),
                label => label.to_owned(),
            },
            name: symbol.name.clone(),
        };
        Self(symbols.iter().map(convert).collect())
    }

    /// Reads the text of a `.map` file.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut lines = (1..).zip(text.lines());
        if lines.next() != Some((1, HEADER)) {
            return Err(format!("its map does not begin `{HEADER}`"));
        }
        lines
            .filter(|(_, line)| !line.starts_with('#'))
            .map(|(n, line)| Symbol::parse(line).ok_or(format!("line {n} of its map is damaged")))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// The symbols of one kind, in order of address.
    pub fn of_kind(&self, kind: SymbolKind) -> impl Iterator<Item = &Symbol> {
        self.0.iter().filter(move |symbol| symbol.kind == kind)
    }

    /// The symbol of this kind that covers `address`.
    pub fn find(&self, kind: SymbolKind, address: u32) -> Option<&Symbol> {
        self.of_kind(kind).find(|symbol| symbol.covers(address))
    }
}

impl fmt::Display for SymbolMap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{HEADER}\n{LEGEND}")?;
        for (kind, word) in KINDS {
            for symbol in self.of_kind(kind) {
                let Symbol {
                    address,
                    length,
                    label,
                    name,
                    ..
                } = symbol;
                writeln!(
                    formatter,
                    "{word:7} {address:8o} {length:8o}  {label:16} {name}"
                )?;
            }
        }
        Ok(())
    }
}
