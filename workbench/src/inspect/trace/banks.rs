//! The memory banks in a timeline: those that an instruction waited for, and who had each.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use sim_core::BankCycle;

use super::{Row, Trace};
use crate::report::counted;

/// One word's turn at its bank. Its moments are ticks from the start of the trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// The bank's number.
    pub bank: usize,
    /// When it first asked for the bank.
    pub requested: u64,
    /// When the bank accepted it.
    pub granted: u64,
    /// When the bank was free again.
    pub released: u64,
}

impl Reference {
    pub(super) fn new(cycle: &BankCycle, origin: u64) -> Self {
        let moments = [cycle.requested, cycle.granted, cycle.released];
        let [requested, granted, released] = moments.map(|at| at.get().saturating_sub(origin));
        Self {
            bank: cycle.bank,
            requested,
            granted,
            released,
        }
    }

    /// The ticks for which it waited.
    pub fn wait(self) -> u64 {
        self.granted - self.requested
    }
}

/// All that one instruction waited for one bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct BankWait {
    /// The bank's number.
    pub bank: usize,
    /// The clock periods.
    pub clocks: u64,
}

impl Row {
    /// The banks that its references waited for, in order of their numbers.
    pub fn bank_waits(&self) -> Vec<BankWait> {
        let waiting = self.references.iter().filter(|it| it.wait() > 0);
        let by_bank = waiting
            .map(|it| (it.bank, it.wait()))
            .into_grouping_map()
            .sum();
        let waits = by_bank.into_iter().sorted();
        waits
            .map(|(bank, clocks)| BankWait { bank, clocks })
            .collect()
    }

    /// Those waits for a table: `189 at 5,37`, or `96 at 0,8+5` if there are five banks more.
    pub(super) fn bank_cell(&self) -> String {
        const MOST_NAMED: usize = 2;
        let waits = self.bank_waits();
        let clocks: u64 = waits.iter().map(|wait| wait.clocks).sum();
        let banks = waits
            .iter()
            .take(MOST_NAMED)
            .map(|wait| wait.bank)
            .join(",");
        match waits.len() {
            0 => String::new(),
            1..=MOST_NAMED => format!("{clocks} at {banks}"),
            count => format!("{clocks} at {banks}+{}", count - MOST_NAMED),
        }
    }
}

/// A reference, and the instruction that made it.
pub(super) type Visit<'a> = (Reference, &'a Row);

/// For each bank that was used, its references in the order in which it accepted them.
pub(super) struct Banks<'a>(BTreeMap<usize, Vec<Visit<'a>>>);

impl<'a> Banks<'a> {
    /// There are none unless the trace was asked to show them.
    pub fn of(trace: &'a Trace) -> Self {
        let mut banks = BTreeMap::<_, Vec<Visit>>::new();
        for row in trace.rows.iter().filter(|_| trace.shows_banks) {
            for &reference in &row.references {
                banks
                    .entry(reference.bank)
                    .or_default()
                    .push((reference, row));
            }
        }
        for visits in banks.values_mut() {
            visits.sort_by_key(|(reference, _)| reference.granted);
        }
        Self(banks)
    }

    pub fn into_rows(self) -> impl ExactSizeIterator<Item = (usize, Vec<Visit<'a>>)> {
        self.0.into_iter()
    }

    /// The banks that were busy at some time in `ticks`, each with its references then.
    pub fn during(&self, ticks: Range<u64>) -> impl Iterator<Item = (usize, &[Visit<'a>])> {
        self.0.iter().filter_map(move |(&bank, visits)| {
            let visits = &visits[..visits.partition_point(|(it, _)| it.granted < ticks.end)];
            let visits = &visits[visits.partition_point(|(it, _)| it.released <= ticks.start)..];
            (!visits.is_empty()).then_some((bank, visits))
        })
    }
}

/// What is said of a bank beside its row.
pub(super) fn caption(bank: usize, visits: &[Visit]) -> String {
    let caption = format!("Bank {bank:2}: {}", counted(visits.len(), "word"));
    match visits.iter().map(|(reference, _)| reference.wait()).sum() {
        0_u64 => caption,
        waited => format!("{caption}, waited {waited}"),
    }
}
