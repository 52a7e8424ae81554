//! A module after the first pass, and the second pass, which puts it in place.

mod output;
mod placed;
mod start;

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use sim_core::Source;

use super::expression::{Comparison, Expression, Values};
use super::layout::{CODE_END, Linkage, Section, SectionId, SectionKind, WORD};
use super::symbols::Symbols;
use super::{Assembly, Common, Errors, Imports, MapKind, MapRow, Place, Problem, Site, Symbol};
use crate::{Image, Instruction, InstructionSet, WordAddress};
use output::Output;
pub(super) use output::{Content, Piece};
use placed::Placed;
pub(crate) use start::{CONSOLE, Claim};

/// An `ERRIF`.
pub(super) struct Assertion {
    pub comparison: Comparison,
    pub text: String,
    pub site: Site,
}

pub(crate) struct Object {
    pub(super) set: InstructionSet,
    /// The origin that it was laid out at, unless it is relocatable.
    pub(super) home: Option<WordAddress>,
    pub(super) symbols: Symbols,
    pub(super) sections: Vec<Section>,
    pub(super) pieces: Vec<Piece>,
    pub(super) linkage: Linkage,
    pub(super) assertions: Vec<Assertion>,
    /// All that was read with its file.
    pub(super) sources: Arc<[Source]>,
}

/// The first word of each section, where that is known.
type Bases = Vec<Option<u64>>;

impl Object {
    pub fn name(&self) -> &str {
        self.linkage.name.as_deref().unwrap_or_default()
    }

    pub fn site(&self) -> &Site {
        &self.linkage.site
    }

    pub fn instruction_set(&self) -> InstructionSet {
        self.set
    }

    pub fn entries(&self) -> &[(String, Site)] {
        &self.linkage.entries
    }

    /// Where it defines a name.
    pub fn place_of(&self, name: &str) -> Option<&Place> {
        self.symbols.place_of(name)
    }

    /// The external names that it uses, each with a statement that does.
    pub fn externals(&self) -> Vec<(&str, &Site)> {
        if !self.symbols.has_externals() {
            return Vec::new();
        }
        let names = (self.expressions()).flat_map(|(expression, site)| {
            (expression.forward_names(&self.symbols)).map(move |name| (name, site))
        });
        let start = (self.linkage.start.iter()).map(|(name, site)| (name.as_str(), site));
        (names.chain(start))
            .filter(|(name, _)| self.symbols.is_external(name))
            .unique_by(|&(name, _)| name)
            .collect()
    }

    fn expressions(&self) -> impl Iterator<Item = (&Expression, &Site)> {
        let pieces = (self.pieces.iter()).flat_map(|p| p.expressions().map(|e| (e, &p.site)));
        let definitions = (self.symbols.deferred().iter()).map(|d| (&d.expression, &d.site));
        let assertions = (self.assertions.iter())
            .flat_map(|a| a.comparison.sides.iter().map(|side| (side, &a.site)));
        pieces.chain(definitions).chain(assertions)
    }

    pub fn commons(&self) -> impl Iterator<Item = (Common, &Site)> {
        let commons = self.sections.iter().filter(|section| section.is_common());
        commons.map(|section| {
            let common = Common {
                name: section.name.clone(),
                words: section.words() as u32,
                is_task: section.kind == SectionKind::TaskCommon,
                boundary: section.boundary as u32,
                place: section.site.place().clone(),
            };
            (common, &section.site)
        })
    }

    fn section(&self, id: SectionId) -> &Section {
        &self.sections[id.index()]
    }

    /// Puts its own sections one after another, and gives the word after the last too.
    fn arrange(&self, origin: WordAddress) -> (Bases, u64) {
        let origin = u64::from(origin.get());
        let mut end = self.section(SectionId::ABSOLUTE).words();
        if self.home.is_none() {
            end = end.max(origin + self.section(SectionId::NOMINAL).words());
        }
        let mut bases = vec![Some(0), Some(origin)];
        for section in &self.sections[bases.len()..] {
            let base = (!section.is_common()).then(|| end.next_multiple_of(section.boundary));
            end = base.map_or(end, |base| base + section.words());
            bases.push(base);
        }
        (bases, end)
    }

    /// The word after its last, common blocks apart.
    pub fn end(&self, origin: WordAddress) -> u64 {
        self.arrange(origin).1
    }

    fn bases(&self, origin: WordAddress, imports: &Imports) -> Bases {
        let (mut bases, _) = self.arrange(origin);
        for (base, section) in bases.iter_mut().zip(&self.sections) {
            if section.is_common() {
                *base = (imports.commons.get(&section.name)).map(|word| word.get().into());
            }
        }
        bases
    }

    /// The symbols whose values follow from these addresses.
    pub fn symbols(&self, origin: WordAddress, imports: &Imports) -> BTreeMap<String, Symbol> {
        let bases = self.bases(origin, imports);
        Placed::new(&self.symbols, &bases, imports, &mut Errors::default()).public()
    }

    /// The names of its addresses, in alphabetical order.
    pub fn labels(&self) -> Vec<String> {
        let (bases, imports) = (self.unplaced(), Imports::default());
        let placed = Placed::new(&self.symbols, &bases, &imports, &mut Errors::default());
        let is_label = |name: &&String| placed.value(name).is_ok_and(|value| value.is_address());
        self.symbols
            .names()
            .filter(is_label)
            .cloned()
            .sorted()
            .collect()
    }

    fn unplaced(&self) -> Bases {
        let ids = 0..self.sections.len();
        (ids.map(|id| (id == SectionId::ABSOLUTE.index()).then_some(0))).collect()
    }

    /// A second pass with nothing placed, which finds the errors that linking cannot mend.
    pub fn survey(&self, errors: &mut Errors) {
        self.second_pass(&self.unplaced(), &Imports::default(), errors);
    }

    /// Its instructions, with zero for any value that waits for the linker.
    pub fn instructions(&self) -> Vec<(Instruction, Place)> {
        let (bases, imports) = (self.unplaced(), Imports::default());
        let (_, output) = self.second_pass(&bases, &imports, &mut Errors::default());
        output.instructions(self.set.mode())
    }

    fn second_pass<'a>(
        &'a self,
        bases: &'a Bases,
        imports: &'a Imports,
        errors: &mut Errors,
    ) -> (Placed<'a>, Output<'a>) {
        let placed = Placed::new(&self.symbols, bases, imports, errors);
        let output = Output::build(&self.pieces, bases, &placed, errors);
        for (name, site) in self.entries().iter().chain(&self.linkage.start) {
            errors.check(site, placed.value(name));
        }
        for assertion in &self.assertions {
            let holds = assertion.comparison.holds(|side| side.evaluate(&placed));
            if errors.check(&assertion.site, holds) == Some(true) {
                errors.add(&assertion.site, Problem::Reported(assertion.text.clone()));
            }
        }
        (placed, output)
    }

    /// Makes its words, of which none may lie below `floor`. It gives nothing once there are
    /// errors.
    pub fn assemble(
        &self,
        origin: WordAddress,
        floor: WordAddress,
        imports: &Imports,
        errors: &mut Errors,
    ) -> Option<Assembly> {
        let bases = self.bases(origin, imports);
        self.check_placement(&bases, floor, errors);
        for (name, site) in self.externals() {
            if !imports.symbols.contains_key(name) {
                errors.add(site, Problem::NoEntry(name.to_owned()));
            }
        }
        let (placed, output) = self.second_pass(&bases, imports, errors);
        let start = self.start_address(&placed, errors);
        let console = self.console(&placed, imports, errors);
        if !errors.is_empty() {
            return None;
        }
        let symbols = placed.public();
        Some(Assembly {
            image: Image::from_parts(output.segments(), start, console, self.set),
            load_map: self.map_rows(origin, &symbols),
            symbols,
            listing: output.listing(),
            sources: Arc::clone(&self.sources),
            end: self.end(origin) as u32,
        })
    }

    fn check_placement(&self, bases: &Bases, floor: WordAddress, errors: &mut Errors) {
        for (word, site) in &self.linkage.origins {
            if *word < floor.get().into() {
                errors.add(site, Problem::BelowOrigin);
                errors.lose_position();
            }
        }
        let memory = u64::from(self.set.mode().address_space());
        for (section, base) in self.sections.iter().zip(bases) {
            let problem = match *base {
                None => Problem::NoCommon(section.name.clone()),
                Some(base) if base + section.words() > memory => Problem::TooLarge,
                Some(base) if !base.is_multiple_of(section.boundary) => {
                    Problem::Misaligned(section.boundary)
                }
                Some(_) => continue,
            };
            let is_main = section.name.is_empty() && section.kind == SectionKind::Mixed;
            errors.add(if is_main { self.site() } else { &section.site }, problem);
        }
        let is_too_high = |piece: &&Piece| {
            let base = bases[piece.position.section.index()].unwrap_or(0);
            piece.is_instruction() && base * WORD + piece.end().bit > CODE_END
        };
        if let Some(piece) = self.pieces.iter().find(is_too_high) {
            errors.add(&piece.site, Problem::TooLarge);
        }
    }

    fn map_rows(&self, origin: WordAddress, symbols: &BTreeMap<String, Symbol>) -> Vec<MapRow> {
        let first = match self.section(SectionId::NOMINAL).words() {
            0 => self.section(SectionId::ABSOLUTE).first_word(),
            _ => None,
        };
        let first = first.unwrap_or(origin.get().into());
        let module = MapRow {
            kind: MapKind::Module,
            name: self.name().to_owned(),
            place: self.site().place().clone(),
            address: Symbol::Word(WordAddress::new(first as u32)),
            words: Some(self.end(origin).saturating_sub(first) as u32),
        };
        let entries = self.entries().iter().filter_map(|(name, site)| {
            Some(MapRow {
                kind: MapKind::Entry,
                name: name.clone(),
                place: self.place_of(name).unwrap_or(site.place()).clone(),
                address: *symbols.get(name)?,
                words: None,
            })
        });
        [module].into_iter().chain(entries).collect()
    }
}
