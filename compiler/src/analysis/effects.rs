//! Alias analysis, and a summary of what each call may read and write.

use std::collections::HashMap;

use super::CallGraph;
use crate::ir::{
    Address, Base, Function, FunctionId, GlobalId, IdVec, Op, Program, Reg, Region, SlotId,
    VectorOp,
};

/// The part of an address that varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Index {
    None,
    Reg(Reg),
    Unknown,
}

/// The words that an access may touch.
///
/// Two places with the same index register are taken to have the same index, as in SSA form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    base: Base,
    index: Index,
    offset: i32,
    region: Region,
}

impl Place {
    /// Whatever a pointer can reach.
    const ANYWHERE: Self = Self::within(Base::Absolute, Region::Unknown);

    pub fn word(address: Address, region: Region) -> Self {
        Self {
            base: address.base,
            index: address.index.map_or(Index::None, Index::Reg),
            offset: address.offset,
            region,
        }
    }

    pub const fn within(base: Base, region: Region) -> Self {
        Self {
            base,
            index: Index::Unknown,
            offset: 0,
            region,
        }
    }

    /// What an operation other than a call of a function reads.
    pub fn read_by(op: &Op) -> Option<Self> {
        match *op {
            Op::Load {
                address, region, ..
            } => Some(Self::word(address, region)),
            Op::Vector {
                op: VectorOp::Load {
                    address, region, ..
                },
                ..
            } => Some(Self::within(address.base, region)),
            Op::Intrinsic { intrinsic, .. } if intrinsic.touches_memory() => Some(Self::ANYWHERE),
            Op::CallExternal { .. } => Some(Self::ANYWHERE),
            _ => None,
        }
    }

    /// What an operation other than a call of a function writes.
    pub fn written_by(op: &Op) -> Option<Self> {
        match *op {
            Op::Store {
                address, region, ..
            } => Some(Self::word(address, region)),
            Op::Vector {
                op: VectorOp::Store {
                    address, region, ..
                },
                ..
            } => Some(Self::within(address.base, region)),
            Op::Intrinsic { intrinsic, .. } if intrinsic.touches_memory() => Some(Self::ANYWHERE),
            Op::CallExternal { .. } => Some(Self::ANYWHERE),
            _ => None,
        }
    }

    /// The same place, whatever its index register comes to hold.
    pub fn with_any_index(self) -> Self {
        match self.index {
            Index::None => self,
            Index::Reg(_) | Index::Unknown => Self::within(self.base, self.region),
        }
    }

    /// Any word of the same object and region.
    pub fn with_any_offset(self) -> Self {
        Self::within(self.base, self.region)
    }

    fn may_overlap(self, other: Self, escapes: impl Fn(Base) -> bool) -> bool {
        self.region.may_overlap(other.region)
            && match (self.base, other.base) {
                (one, another) if one == another => {
                    self.index != other.index
                        || self.index == Index::Unknown
                        || self.offset == other.offset
                }
                (Base::Absolute, object) | (object, Base::Absolute) => escapes(object),
                _ => false,
            }
    }
}

/// Many places, filed by region.
#[derive(Clone, Default)]
struct Places(HashMap<Region, Vec<Place>>);

impl Places {
    /// Beyond this many places in a region, offsets are forgotten.
    const DETAIL: usize = 256;

    fn insert(&mut self, place: Place) {
        let places = self.0.entry(place.region).or_default();
        let place = if places.len() < Self::DETAIL {
            place.with_any_index()
        } else {
            place.with_any_offset()
        };
        if !places.contains(&place) {
            places.push(place);
        }
    }

    /// The hash map's order does not matter here, since no region affects another.
    fn insert_all(&mut self, others: &Self) {
        others
            .0
            .values()
            .flatten()
            .for_each(|&place| self.insert(place));
    }

    fn any(&self, region: Region, test: impl Fn(Place) -> bool) -> bool {
        let passes = |places: &Vec<Place>| places.iter().any(|&place| test(place));
        match region {
            Region::Unknown => self.0.values().any(passes),
            _ => [region, Region::Unknown]
                .iter()
                .filter_map(|r| self.0.get(r))
                .any(passes),
        }
    }
}

/// The globals whose address is ever put in a register, or is known to assembly.
pub fn escaping_globals(program: &Program) -> IdVec<GlobalId, bool> {
    let mut escaping = program.globals.map(|_| false);
    (program.assembly.commons.values()).for_each(|&shared| escaping[shared] = true);
    for base in program.functions.values().flat_map(escaping_bases) {
        if let Base::Global(global) = base {
            escaping[global] = true;
        }
    }
    escaping
}

fn escaping_bases(function: &Function) -> impl Iterator<Item = Base> {
    function.instructions().filter_map(|inst| match inst.op {
        Op::AddressOf { address, .. } => Some(address.base),
        _ => None,
    })
}

/// A program's side effects on memory. They stay conservative while functions are simplified.
pub struct Effects {
    pub calls: CallGraph,
    escaping: IdVec<GlobalId, bool>,
    /// For each component of the call graph, all that a call into it may write.
    writes: Vec<Places>,
    reads: Places,
}

impl Effects {
    pub fn new(program: &Program) -> Self {
        let calls = CallGraph::new(program);
        let outlives_call = |place: &Place| !matches!(place.base, Base::Slot(_));
        let mut reads = Places::default();
        let mut writes: Vec<Places> = Vec::new();
        for component in &calls.components {
            let mut written = Places::default();
            for &member in component {
                for inst in program.functions[member].instructions() {
                    if let Some(place) = Place::read_by(&inst.op).filter(outlives_call) {
                        reads.insert(place);
                    }
                    if let Some(place) = Place::written_by(&inst.op).filter(outlives_call) {
                        written.insert(place);
                    }
                }
                for &callee in &calls.callees[member] {
                    if let Some(below) = calls.component(callee).and_then(|at| writes.get(at)) {
                        written.insert_all(below);
                    }
                }
            }
            writes.push(written);
        }
        Self {
            calls,
            escaping: escaping_globals(program),
            writes,
            reads,
        }
    }

    /// The alias analysis for the accesses of one function.
    pub fn aliases(&self, function: &Function) -> Aliases<'_> {
        let mut escaping_slots = function.slots.map(|_| false);
        for base in escaping_bases(function) {
            if let Base::Slot(slot) = base {
                escaping_slots[slot] = true;
            }
        }
        Aliases {
            effects: self,
            escaping_slots,
        }
    }
}

/// Whether places in two functions, or anywhere in one, may share a word.
pub(super) fn may_ever_overlap(one: Place, other: Place, escaping: &IdVec<GlobalId, bool>) -> bool {
    one.may_overlap(
        other,
        |base| !matches!(base, Base::Global(global) if !escaping[global]),
    )
}

/// What may overlap what, as seen from one function.
pub struct Aliases<'e> {
    effects: &'e Effects,
    escaping_slots: IdVec<SlotId, bool>,
}

impl Aliases<'_> {
    pub fn may_overlap(&self, one: Place, other: Place) -> bool {
        one.may_overlap(other, |base| self.escapes(base))
    }

    /// Whether an operation, or anything that it calls, may write to `place`.
    pub fn may_write(&self, op: &Op, place: Place) -> bool {
        let overlaps = |written| self.may_overlap(written, place);
        let writes = |&callee: &FunctionId| {
            (self.effects.calls.component(callee))
                .is_none_or(|component| self.effects.writes[component].any(place.region, overlaps))
        };
        op.callees().iter().any(writes) || Place::written_by(op).is_some_and(overlaps)
    }

    /// Whether anything in the program may read `place`, other than by naming a slot.
    pub fn may_be_read(&self, place: Place) -> bool {
        (self.effects.reads).any(place.region, |read| self.may_overlap(read, place))
    }

    /// Whether the address of `base` escapes into a register, so that a pointer may lead there.
    pub fn escapes(&self, base: Base) -> bool {
        match base {
            Base::Absolute => true,
            Base::Global(global) => self.effects.escaping[global],
            Base::Slot(slot) => self.escaping_slots[slot],
        }
    }
}
