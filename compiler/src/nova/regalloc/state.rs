//! What the accumulators hold, and how to get them from one state to another.

use crate::ir::IdVec;
use crate::nova::code::Function::Mov;
use crate::nova::code::{ACCUMULATORS, Ac, Instruction};
use crate::nova::pattern::{AcSet, Origin, Value};

pub type Holdings = [Option<Value>; ACCUMULATORS];

/// The accumulators as a cache: a live value that is in none of them is up to date in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterState {
    pub values: Holdings,
    /// The dirty accumulators, whose value is newer than its memory.
    pub dirty: AcSet,
}

/// An instruction that the allocator adds.
#[derive(Clone, Copy)]
pub enum Transfer {
    Move(Ac, Ac),
    Load(Ac, Value),
    Store(Ac, Value),
}

impl Transfer {
    pub fn instruction(self, origins: &IdVec<Value, Origin>) -> Instruction {
        match self {
            Self::Move(from, to) => Mov.of(from, to).into(),
            Self::Load(ac, value) => origins[value].load(value, ac),
            Self::Store(ac, value) => Instruction::Sta(ac, origins[value].place(value)),
        }
    }
}

pub fn members(mut set: AcSet) -> impl Iterator<Item = Ac> {
    std::iter::from_fn(move || {
        let ac = (set != 0).then(|| set.trailing_zeros() as Ac);
        set &= set.wrapping_sub(1);
        ac
    })
}

/// The accumulators that hold `value`, or that are empty for `None`.
pub fn holders(holdings: &Holdings, value: Option<Value>) -> AcSet {
    let [a, b, c, d] = *holdings;
    u8::from(a == value)
        | u8::from(b == value) << 1
        | u8::from(c == value) << 2
        | u8::from(d == value) << 3
}

impl RegisterState {
    pub fn holding(&self, value: Value) -> AcSet {
        holders(&self.values, Some(value))
    }

    pub fn is_dirty(&self, ac: Ac) -> bool {
        self.dirty >> ac & 1 == 1
    }

    /// Each value once, with the first accumulator that holds it.
    pub fn distinct(self) -> impl Iterator<Item = (Ac, Value)> {
        let held = (0..ACCUMULATORS).filter_map(move |ac| Some((ac, self.values[ac]?)));
        held.filter(move |&(ac, value)| self.holding(value).trailing_zeros() as Ac == ac)
    }

    pub fn set(&mut self, ac: Ac, value: Option<Value>, is_dirty: bool) {
        self.values[ac] = value;
        self.dirty = self.dirty & !(1 << ac) | u8::from(is_dirty) << ac;
    }

    pub fn retain(&mut self, mut keep: impl FnMut(Value) -> bool) {
        for ac in 0..ACCUMULATORS {
            if self.values[ac].is_some_and(|value| !keep(value)) {
                self.set(ac, None, false);
            }
        }
    }

    /// Brings the memory of `value` up to date.
    pub fn save(&mut self, value: Value, add: &mut impl FnMut(Transfer)) {
        let copies = self.holding(value) & self.dirty;
        if let Some(ac) = members(copies).next() {
            add(Transfer::Store(ac, value));
            self.dirty &= !copies;
        }
    }

    /// A parallel move: puts the `wanted` values in place. It first stores each value that
    /// `is_needed` and would have no copy left once the `clobbered` accumulators are overwritten
    /// too.
    pub fn parallel_move(
        &mut self,
        wanted: &Holdings,
        clobbered: AcSet,
        is_needed: impl Fn(Value) -> bool,
        add: &mut impl FnMut(Transfer),
    ) {
        let unclaimed = holders(wanted, None);
        for ac in members(self.dirty) {
            if let Some(value) = self.values[ac] {
                let copies = holders(wanted, Some(value)) | self.holding(value) & unclaimed;
                if copies & !clobbered == 0 && is_needed(value) {
                    self.save(value, add);
                }
            }
        }

        let mut pending = 0;
        for ac in members(!unclaimed & 0b1111) {
            pending |= u8::from(wanted[ac] != self.values[ac]) << ac;
        }
        while let Some(first) = members(pending).next() {
            let is_last_source = |ac: Ac| {
                self.values[ac].is_some_and(|value| {
                    holders(wanted, Some(value)) & pending != 0 && self.holding(value) == 1 << ac
                })
            };
            if let Some(ac) = members(pending).find(|&ac| !is_last_source(ac)) {
                self.fetch(ac, wanted[ac], add);
                pending &= !(1 << ac);
                continue;
            }
            // The moves form a cycle. Break it through a spare accumulator, or through memory.
            let spares = unclaimed & (clobbered | holders(&self.values, None));
            match (
                members(spares).find(|&ac| !is_last_source(ac)),
                self.values[first],
            ) {
                (Some(spare), value) => self.fetch(spare, value, add),
                (None, value) => {
                    value.into_iter().for_each(|value| self.save(value, add));
                    self.set(first, None, false);
                }
            }
        }
    }

    fn fetch(&mut self, ac: Ac, value: Option<Value>, add: &mut impl FnMut(Transfer)) {
        let Some(value) = value else { return };
        let source = members(self.holding(value)).next();
        add(source.map_or(Transfer::Load(ac, value), |source| {
            Transfer::Move(source, ac)
        }));
        self.set(
            ac,
            Some(value),
            source.is_some_and(|source| self.is_dirty(source)),
        );
    }

    /// Adds the transfers that turn this state into `target`, at the start of a block where only
    /// some values are live.
    pub fn resolve_edge(
        mut self,
        target: &Self,
        is_live: impl Fn(Value) -> bool,
        add: &mut impl FnMut(Transfer),
    ) {
        for (ac, value) in target.distinct() {
            if !target.is_dirty(ac) {
                self.save(value, add);
            }
        }
        self.parallel_move(&target.values, holders(&target.values, None), is_live, add);
    }
}
