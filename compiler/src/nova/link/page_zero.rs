//! Shares out page zero, the only memory that every instruction can address.

use std::collections::{BTreeMap, BTreeSet};

use super::Literal;
use crate::ir::Program;
use crate::nova::code::{Label, Place};
use crate::nova::importance;
use crate::nova::reach::NearTables;
use crate::nova::sequence::Statement;

pub const PAGE_WORDS: u32 = 0o400;
/// Up to here, and from 20, a word steps whenever it is used as a pointer.
const AUTO_INDEX_END: u32 = 0o40;
/// About how much code one copy of a literal can serve.
const POOL_SPAN: usize = 180;

/// Something that could be on page zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tenant {
    /// A global or a home.
    Data(Label),
    Literal(Literal),
}

#[derive(Default)]
struct Claim {
    /// In words of code, or time of equal worth.
    gain: f64,
    is_pointer: bool,
    /// Whether a literal is wanted for itself, and not only as the way to a variable.
    is_constant: bool,
    /// The statement that last needed a new copy of a literal.
    last_copy: Option<usize>,
}

impl Claim {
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
    pub addresses: BTreeMap<Tenant, u32>,
}

impl PageZero {
    pub fn new(program: &Program, near_tables: &NearTables, statements: &[Statement]) -> Self {
        let tables = near_tables
            .addresses
            .iter()
            .filter(|&(_, &address)| address >= 0);
        let mut addresses: BTreeMap<Tenant, u32> = tables
            .map(|(&global, &address)| (Tenant::Data(Label::Global(global)), address as u32))
            .collect();
        let placed: BTreeSet<Label> = near_tables
            .addresses
            .keys()
            .map(|&global| Label::Global(global))
            .collect();
        let words = |tenant| match tenant {
            Tenant::Data(Label::Global(global)) => program.globals[global].words,
            _ => 1,
        };
        let mut claims: Vec<(Tenant, Claim)> = claims(statements).into_iter().collect();
        claims
            .retain(|(tenant, _)| !matches!(tenant, Tenant::Data(label) if placed.contains(label)));
        let density =
            |(tenant, claim): &(Tenant, Claim)| claim.gain / f64::from(words(*tenant).max(1));
        claims.sort_by(|one, other| density(other).total_cmp(&density(one)));

        // Pointers fill the page from the top, to keep clear of the words that step.
        let (mut low, mut high) = (near_tables.low_end as u32, PAGE_WORDS);
        for (tenant, claim) in claims.into_iter().filter(|claim| density(claim) > 0.25) {
            let floor = if claim.is_pointer {
                low.max(AUTO_INDEX_END)
            } else {
                low
            };
            let leads_to_page_zero = matches!(tenant, Tenant::Literal(Literal { word, .. })
                if word.label.is_some_and(|label| addresses.contains_key(&Tenant::Data(label))));
            if high.saturating_sub(floor) < words(tenant)
                || leads_to_page_zero && !claim.is_constant
            {
                continue;
            }
            if claim.is_pointer {
                high -= words(tenant);
                addresses.insert(tenant, high);
            } else {
                addresses.insert(tenant, low);
                low += words(tenant);
            }
        }
        Self { addresses }
    }

    pub fn has(&self, tenant: Tenant) -> bool {
        self.addresses.contains_key(&tenant)
    }
}

/// A variable gains time at each use, by needing no pointer. A literal is as fast in a pool, and
/// gains only the words of its copies.
fn claims(statements: &[Statement]) -> BTreeMap<Tenant, Claim> {
    let mut claims: BTreeMap<Tenant, Claim> = BTreeMap::new();
    for (position, statement) in statements.iter().enumerate() {
        let Some(place) = statement.instruction.place() else {
            continue;
        };
        match place.label() {
            Some(Label::Block(..)) => continue,
            Some(label @ (Label::Global(_) | Label::Home(_))) => {
                let claim = claims.entry(Tenant::Data(label)).or_default();
                claim.add_use(position, matches!(place, Place::Through(_)));
                claim.gain += importance(statement.runs);
            }
            _ => {}
        }
        if let Some(literal) = Literal::for_reaching(place) {
            let claim = claims.entry(Tenant::Literal(literal)).or_default();
            claim.add_use(position, !matches!(place, Place::Literal(_)));
            claim.is_constant |= matches!(place, Place::Literal(_));
        }
    }
    claims
}
