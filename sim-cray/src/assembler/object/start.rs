//! Where a module would start the program, and where it has its console.

use super::Object;
use super::placed::Placed;
use crate::assembler::expression::{Kind, Value, Values};
use crate::assembler::layout::{CODE_END, PARCEL};
use crate::assembler::problem::within;
use crate::assembler::{DEFAULT_ORIGIN, Errors, Imports, Problem, Site, Symbol};
use crate::image::MAILBOX_WORDS;
use crate::{ParcelAddress, WordAddress};

pub(crate) const CONSOLE: &str = "CONSOLE";
const START: &str = "START";

/// A module's claim to start the program, the strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Claim {
    /// It has the directive `START`.
    Directive,
    /// It has an entry named `START`.
    Entry,
    /// It has a symbol of that name.
    Symbol,
    /// It has an instruction.
    Code,
    None,
}

impl Object {
    pub fn claim(&self) -> (Claim, &Site) {
        let claim = if let Some((_, site)) = &self.linkage.start {
            return (Claim::Directive, site);
        } else if self.linkage.entry_names.contains(START) {
            Claim::Entry
        } else if self.place_of(START).is_some() {
            Claim::Symbol
        } else if self.pieces.iter().any(|piece| piece.is_instruction()) {
            Claim::Code
        } else {
            Claim::None
        };
        (claim, self.site())
    }

    /// The START directive, the symbol START, the first ENTRY, or else the first instruction.
    pub(super) fn start_address(&self, placed: &Placed, errors: &mut Errors) -> ParcelAddress {
        let parcel = |value: Value| within(value.as_parcel()?, 0, CODE_END / PARCEL - 1);
        let named = |name: &str| placed.value(name).and_then(parcel);
        let symbol = (self.place_of(START)).map(|place| (START.to_owned(), place.clone().into()));
        let start = if let Some((name, site)) = self.linkage.start.as_ref().or(symbol.as_ref()) {
            errors.check(site, named(name))
        } else {
            let entry = self
                .entries()
                .first()
                .and_then(|(name, _)| named(name).ok());
            entry.or_else(|| {
                let first = self.pieces.iter().find(|piece| piece.is_instruction())?;
                parcel(placed.locate(first.position.address(Kind::Parcel))).ok()
            })
        };
        // Other assemblers take the start address from END.
        if let (Some(start), Some((name, site))) = (start, &self.linkage.end)
            && let Ok(label) = placed.value(name)
            && label.kind == Kind::Parcel
            && parcel(label) != Ok(start)
        {
            errors.add(site, Problem::StartAfterEnd(name.clone()));
        }
        ParcelAddress::new(start.map_or(DEFAULT_ORIGIN.get() * 4, |parcel| parcel as u32))
    }

    /// The line that gives the module its console, if it has one.
    pub fn console_site(&self) -> Site {
        let block = self.commons().find(|(common, _)| common.name == CONSOLE);
        match (self.place_of(CONSOLE), block) {
            (Some(place), _) => place.clone().into(),
            (None, Some((_, site))) => site.clone(),
            (None, None) => self.site().clone(),
        }
    }

    /// The word label `CONSOLE`, its own or an external one, or else the common block of that name.
    pub(super) fn console(
        &self,
        placed: &Placed,
        imports: &Imports,
        errors: &mut Errors,
    ) -> Option<WordAddress> {
        let label = (placed.value(CONSOLE).ok()).filter(|value| value.kind == Kind::Word);
        let address = label.or_else(|| {
            self.commons().find(|(common, _)| common.name == CONSOLE)?;
            Some(Symbol::Word(*imports.commons.get(CONSOLE)?).into())
        })?;
        let last = self.set.mode().address_space() - MAILBOX_WORDS;
        let word = (address.as_number()).and_then(|word| within(word, 0, last.into()));
        let word = errors.check(&self.console_site(), word)?;
        Some(WordAddress::new(word as u32))
    }
}
