//! Tables that an index register can reach with no addition.
//!
//! A displacement is eight signed bits, and an address wraps at fifteen. So `LDA 0,TABLE,2` works
//! for a table that starts below 200, and for one that lies in the last 200 words of memory.

use std::collections::BTreeMap;
use std::ops::Range;

use super::auto_index::CURSOR;
use super::code::{Label, Word};
use crate::analysis::block_weights;
use crate::ir::{Address, Base, FunctionId, GlobalId, IdVec, Op, Program, Storage};
use crate::linker::Linked;
use crate::target::Description;

/// Locations 0 and 1 belong to interrupts.
pub const FIRST_FREE_WORD: i32 = 2;

/// Tables may take page zero up to here. Variables and constants need the rest.
const PAGE_ZERO_SHARE: i32 = 0o260;

pub struct NearTables {
    /// The tables' addresses as displacements, so those at the top of memory are negative.
    pub addresses: BTreeMap<GlobalId, i32>,
    /// The first word of page zero after the tables.
    pub low_end: i32,
    /// How many words the tables take at the top of memory.
    pub high_words: i32,
    /// The free words of page zero before the tables.
    pub spare: Range<u32>,
}

impl NearTables {
    /// Chooses the tables that are indexed most for their size. If the program `has_cursor`, they keep
    /// clear of it.
    pub fn new(
        program: &Program,
        calls: &IdVec<FunctionId, f64>,
        linked: &Linked,
        has_cursor: bool,
    ) -> Self {
        let first_free = (linked.page_zero_end).map_or(FIRST_FREE_WORD, |end| end as i32);
        let (spare, first_free) = match has_cursor {
            true => (first_free as u32..CURSOR.into(), i32::from(CURSOR) + 1),
            false => (0..0, first_free),
        };
        let mut uses = program.globals.map(|_| 0.0);
        for (id, function) in program.functions.iter() {
            for (block, weight) in block_weights(function).iter() {
                for inst in &function.blocks[block].instructions {
                    if let Op::Load { address, .. } | Op::Store { address, .. } = inst.op
                        && let Address {
                            base: Base::Global(global),
                            index: Some(_),
                            ..
                        } = address
                    {
                        uses[global] += super::importance(program, calls[id] * weight);
                    }
                }
            }
        }
        let words = |global: GlobalId| program.globals[global].words.min(1 << 15) as i32;
        let density = |global: GlobalId| uses[global] / f64::from(words(global).max(1));
        let mut candidates: Vec<GlobalId> =
            uses.ids().filter(|&global| uses[global] > 0.0).collect();
        candidates.sort_by(|&one, &other| density(other).total_cmp(&density(one)));

        let mut near = Self {
            addresses: BTreeMap::new(),
            low_end: first_free,
            high_words: 0,
            spare,
        };
        let mut low: Vec<GlobalId> = Vec::new();
        let reach = program.target.displacements();
        for global in candidates {
            // The loader lives at the top of memory, so nothing on the tape can go there.
            if program.globals[global].storage == Storage::Private
                && i64::from(near.high_words + words(global)) <= -reach.start
            {
                near.high_words += words(global);
                near.addresses.insert(global, -near.high_words);
                continue;
            }
            // Only the start of a table has to be in reach, so the longest goes last.
            let end = near.low_end + words(global);
            let longest = low
                .iter()
                .map(|&other| words(other))
                .fold(words(global), i32::max);
            if end - near.spare.len() as i32 <= PAGE_ZERO_SHARE
                && i64::from(end - longest) < reach.end
            {
                near.low_end = end;
                low.push(global);
            }
        }
        low.sort_by_key(|&global| words(global));
        let mut address = first_free;
        for global in low {
            near.addresses.insert(global, address);
            address += words(global);
        }
        near
    }

    /// Whether an instruction can hold `word` as its displacement.
    pub fn is_displacement(&self, word: Word) -> bool {
        let start = match word.label {
            None => Some(0),
            Some(Label::Global(global)) => self.addresses.get(&global).copied(),
            Some(_) => None,
        };
        let reach = Description::NOVA.displacements();
        start.is_some_and(|start| reach.contains(&(i64::from(start) + i64::from(word.offset))))
    }
}
