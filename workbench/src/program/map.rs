//! Symbol maps, and their form as text.

use std::collections::BTreeSet;
use std::fmt;

use itertools::Itertools;
use sim_cray::{MapKind, MapRow};

use ironmate_compiler::{Symbol, SymbolKind};

const HEADER: &str = "ironmate-map 1";
const LEGEND: &str = "\
# Kind, address and length in octal, assembly label, and Rust path or cause of the trap.
# The unit is the word, but the parcel for Cray routines and traps.";

/// No program has more addresses than one in Y-mode.
const ADDRESSES: u32 = sim_cray::Mode::Y.address_space();

const KINDS: [(SymbolKind, &str); 3] = [
    (SymbolKind::Routine, "routine"),
    (SymbolKind::Trap, "trap"),
    (SymbolKind::Data, "data"),
];

fn parse_symbol(line: &str) -> Option<Symbol> {
    let mut words = line.split_whitespace();
    let kind = words.next()?;
    let mut octal = || u32::from_str_radix(words.next()?, 8).ok();
    let (address, length) = (octal()?, octal()?);
    (address.checked_add(length)? <= ADDRESSES).then_some(Symbol {
        kind: KINDS.iter().find(|(_, name)| *name == kind)?.0,
        address,
        length,
        label: words.next()?.to_owned(),
        name: words.join(" "),
    })
}

/// Where everything in an image is. It displays as the text of a `.map` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SymbolMap(Vec<Symbol>);

impl SymbolMap {
    /// The map of a program that has just been compiled.
    pub fn new(symbols: &[Symbol]) -> Self {
        let mut symbols = symbols.to_vec();
        for symbol in symbols.iter_mut().filter(|symbol| symbol.label.is_empty()) {
            symbol.label = "-".to_owned();
        }
        Self(symbols)
    }

    /// The map of linked CAL. An entry is taken to reach to the next, or to the end of its module.
    pub(super) fn of_modules(rows: &[MapRow]) -> Self {
        let parcel = |row: &MapRow| row.address.code_address();
        let bounds = rows
            .iter()
            .filter_map(|row| Some(parcel(row)? + 4 * row.words.unwrap_or(0)));
        let bounds = BTreeSet::from_iter(bounds);
        let symbol = |row: &MapRow| {
            let at = parcel(row)?;
            let next = bounds.range(at + 1..).next().copied().unwrap_or(at);
            let (kind, address, length, name) = match row.kind {
                MapKind::Entry => (SymbolKind::Routine, at, next - at, row.name.clone()),
                MapKind::Module => (
                    SymbolKind::Data,
                    at / 4,
                    row.words?,
                    format!("module {}", row.name),
                ),
                _ => (
                    SymbolKind::Data,
                    at / 4,
                    row.words?,
                    format!("/{}/", row.name),
                ),
            };
            let label = row.name.clone();
            Some(Symbol {
                kind,
                name,
                label,
                address,
                length,
            })
        };
        let symbols = rows
            .iter()
            .filter_map(symbol)
            .sorted_by_key(|it| it.address);
        Self::new(symbols.as_slice())
    }

    /// Reads the text of a `.map` file.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut lines = (1..).zip(text.lines());
        if lines.next() != Some((1, HEADER)) {
            return Err(format!("its map does not begin `{HEADER}`"));
        }
        lines
            .filter(|(_, line)| !line.starts_with('#'))
            .map(|(n, line)| parse_symbol(line).ok_or(format!("line {n} of its map is damaged")))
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
                write!(
                    formatter,
                    "{word:7} {:8o} {:8o}  ",
                    symbol.address, symbol.length
                )?;
                writeln!(formatter, "{:16} {}", symbol.label, symbol.name)?;
            }
        }
        Ok(())
    }
}
