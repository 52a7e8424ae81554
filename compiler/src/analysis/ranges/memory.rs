//! The ranges of values in memory: a load may give anything that is ever stored where it reads.

use std::collections::HashMap;

use super::Range;
use super::value::{Cell, Value, Widening};
use crate::analysis::effects::{Place, escaping_globals, may_ever_overlap};
use crate::ir::{Base, BlockId, FunctionId, GlobalId, IdVec, Op, Program, Region, Storage, Ty};

/// Loads that look in the same place with the same type.
struct Readers {
    place: Place,
    ty: Ty,
    cell: Cell,
    blocks: Vec<(FunctionId, BlockId)>,
}

pub struct MemoryRanges {
    escaping: IdVec<GlobalId, bool>,
    readers: Vec<Readers>,
    reader_numbers: HashMap<(Place, Ty), usize>,
    stored: HashMap<Place, Range>,
}

impl MemoryRanges {
    pub fn new(program: &Program) -> Self {
        let mut contents = Self {
            escaping: escaping_globals(program),
            readers: Vec::new(),
            reader_numbers: HashMap::new(),
            stored: HashMap::new(),
        };
        for (id, function) in program.functions.iter() {
            for (block, body) in function.blocks.iter() {
                for inst in &body.instructions {
                    if let Op::Load {
                        to,
                        address,
                        region,
                    } = inst.op
                    {
                        let readers =
                            contents.readers(address.base, region, function.registers[to]);
                        readers.blocks.push((id, block));
                    }
                }
            }
        }
        for (id, global) in program.globals.iter() {
            let (low, high) = match &global.storage {
                _ if program.assembly.shares(id) => (Some(&i64::MIN), Some(&i64::MAX)),
                Storage::Preset(words) => {
                    let words = || words.values().chain([&0]);
                    (words().min(), words().max())
                }
                Storage::Constant(words) => (words.iter().min(), words.iter().max()),
                Storage::Common => (None, None),
                Storage::Private => continue,
            };
            let [low, high] = [low, high].map(|word| word.map_or(0, |&word| word.into()));
            contents.store(
                Place::within(Base::Global(id), Region::Unknown),
                Range::new(low, high),
            );
        }
        contents
    }

    fn readers(&mut self, base: Base, region: Region, ty: Ty) -> &mut Readers {
        let place = place_of(base, region);
        let number = *self
            .reader_numbers
            .entry((place, ty))
            .or_insert(self.readers.len());
        if number == self.readers.len() {
            self.readers.push(Readers {
                place,
                ty,
                cell: Cell::default(),
                blocks: Vec::new(),
            });
        }
        &mut self.readers[number]
    }

    /// The value that a load may give. A word that no store has yet reached may hold anything.
    pub fn load(&mut self, base: Base, region: Region, ty: Ty) -> Value {
        match region {
            Region::Shared => Value::any(ty),
            _ => self
                .readers(base, region, ty)
                .cell
                .value
                .unwrap_or(Value::any(ty)),
        }
    }

    /// Records a store, and returns the blocks with a load whose range has grown.
    pub fn store(&mut self, place: Place, range: Range) -> Vec<(FunctionId, BlockId)> {
        let place = place.with_any_offset();
        let before = self.stored.get(&place).copied();
        if before.is_some_and(|before| before.contains(range)) {
            return Vec::new();
        }
        let range = before.map_or(range, |before| before.hull(range));
        self.stored.insert(place, range);
        let mut stale = Vec::new();
        for Readers {
            place: read,
            ty,
            cell,
            blocks,
        } in &mut self.readers
        {
            if may_ever_overlap(place, *read, &self.escaping)
                && cell.join(Value::Number(range), *ty, Widening::After(8))
            {
                stale.extend_from_slice(blocks);
            }
        }
        stale
    }
}

/// Constant tables count as stored once, at the start.
fn place_of(base: Base, region: Region) -> Place {
    match region {
        Region::Constant => Place::within(base, Region::Unknown),
        _ => Place::within(base, region),
    }
}
