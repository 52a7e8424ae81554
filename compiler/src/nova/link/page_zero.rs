//! Shares out page zero, the only memory that every instruction can address.

use std::collections::{BTreeMap, BTreeSet};

use super::Literal;
use crate::ir::Program;
use crate::nova::auto_index::CURSOR;
use crate::nova::block_layout::Statement;
use crate::nova::code::{Label, Place};
use crate::nova::importance;
use crate::nova::near_tables::NearTables;

pub const PAGE_WORDS: u32 = 0o400;
/// The end of the auto-index locations, which start at 20 and step whenever they are used as
/// pointers.
const AUTO_INDEX_END: u32 = 0o40;
/// About how much code one copy of a literal can serve.
const POOL_SPAN: usize = 180;

/// Something that could be on page zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entry {
    /// A global or a spill slot.
    Data(Label),
    Literal(Literal),
}

#[derive(Default)]
struct Candidate {
    /// The gain from a place on page zero, in words of code or time of equal worth.
    gain: f64,
    is_pointer: bool,
    /// Whether a literal is wanted for itself, and not only as the way to a variable.
    is_constant: bool,
    /// The statement that last needed a new copy of a literal.
    last_copy: Option<usize>,
}

impl Candidate {
    fn add_use(&mut self, position: usize, as_pointer: bool) {
        self.is_pointer |= as_pointer;
        if self
            .last_copy
            .is_none_or(|copy| position - copy > POOL_SPAN)
        {
            self.last_copy = Some(position);
            self.gain += 1.0;
        }
    }
}

pub struct PageZero {
    pub addresses: BTreeMap<Entry, u32>,
}

impl PageZero {
    pub fn new(program: &Program, near_tables: &NearTables, statements: &[Statement]) -> Self {
        let tables = near_tables
            .addresses
            .iter()
            .filter(|&(_, &address)| address >= 0);
        let mut addresses: BTreeMap<Entry, u32> = tables
            .map(|(&global, &address)| (Entry::Data(Label::Global(global)), address as u32))
            .collect();
        let placed: BTreeSet<Label> = near_tables
            .addresses
            .keys()
            .map(|&global| Label::Global(global))
            .collect();
        let words = |entry| match entry {
            Entry::Data(Label::Global(global)) => program.globals[global].words,
            _ => 1,
        };
        let mut candidates: Vec<(Entry, Candidate)> =
            candidates(program, statements).into_iter().collect();
        candidates
            .retain(|(entry, _)| !matches!(entry, Entry::Data(label) if placed.contains(label)));
        let density = |(entry, candidate): &(Entry, Candidate)| {
            candidate.gain / f64::from(words(*entry).max(1))
        };
        candidates.sort_by(|one, other| density(other).total_cmp(&density(one)));

        // Pointers fill the page from the top, to keep clear of the words that step.
        let (mut low, mut high) = (near_tables.low_end as u32, PAGE_WORDS);
        let mut spare = near_tables.spare.clone();
        for (entry, candidate) in candidates
            .into_iter()
            .filter(|candidate| density(candidate) > 0.25)
        {
            let floor = if candidate.is_pointer {
                low.max(AUTO_INDEX_END)
            } else {
                low
            };
            let leads_to_page_zero = matches!(entry, Entry::Literal(Literal { word, .. })
                if word.label.is_some_and(|label| addresses.contains_key(&Entry::Data(label))));
            if leads_to_page_zero && !candidate.is_constant {
                continue;
            }
            if words(entry) == 1
                && let Some(address) = spare.next()
            {
                addresses.insert(entry, address);
            } else if high.saturating_sub(floor) < words(entry) {
                continue;
            } else if candidate.is_pointer {
                high -= words(entry);
                addresses.insert(entry, high);
            } else {
                addresses.insert(entry, low);
                low += words(entry);
            }
        }
        Self { addresses }
    }

    pub fn has(&self, entry: Entry) -> bool {
        self.addresses.contains_key(&entry)
    }
}

/// The candidates for page zero. A variable gains time at each use, by needing no pointer. A
/// literal is as fast in a pool, and gains only the words of its copies.
fn candidates(program: &Program, statements: &[Statement]) -> BTreeMap<Entry, Candidate> {
    let mut candidates: BTreeMap<Entry, Candidate> = BTreeMap::new();
    for (position, statement) in statements.iter().enumerate() {
        let Some(place) = statement.instruction.place() else {
            continue;
        };
        match place.label() {
            Some(Label::Block(..)) => continue,
            None if matches!(place, Place::At(word) | Place::Through(word) if word.offset == CURSOR as i16) =>
            {
                continue;
            }
            Some(label @ (Label::Global(_) | Label::SpillSlot(_))) => {
                let candidate = candidates.entry(Entry::Data(label)).or_default();
                candidate.add_use(position, matches!(place, Place::Through(_)));
                candidate.gain += importance(program, statement.runs);
            }
            _ => {}
        }
        if let Some(literal) = Literal::for_reaching(place) {
            let candidate = candidates.entry(Entry::Literal(literal)).or_default();
            candidate.add_use(position, !matches!(place, Place::Literal(_)));
            candidate.is_constant |= matches!(place, Place::Literal(_));
        }
    }
    candidates
}
