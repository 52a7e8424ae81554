//! The lines of code met so far, each with an id for its contents.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::timing::{Line, LineId, LineSize};
use crate::{Memory, ParcelAddress};

/// The size of the direct-mapped table of sightings.
const SIGHTINGS: usize = 4096;

/// What a line of memory held when the code had some [version](Memory::code_version).
#[derive(Clone, Copy)]
struct Sighting {
    number: u32,
    id: LineId,
    version: u64,
}

pub(in crate::fast) struct Lines {
    pub size: LineSize,
    contents: Vec<Line>,
    ids: FxHashMap<Line, LineId>,
    sightings: Box<[Cell<Sighting>; SIGHTINGS]>,
}

impl Lines {
    pub fn new(size: LineSize) -> Self {
        const NEVER: Sighting = Sighting {
            number: u32::MAX,
            id: LineId(0),
            version: 0,
        };
        Self {
            size,
            contents: Vec::new(),
            ids: FxHashMap::default(),
            sightings: Box::new([const { Cell::new(NEVER) }; SIGHTINGS]),
        }
    }

    /// The approximate size in bytes.
    pub fn bytes(&self) -> usize {
        3 * size_of_val(&self.contents[..])
    }

    pub fn get(&self, id: LineId) -> &Line {
        &self.contents[id.0 as usize]
    }

    pub fn intern(&mut self, line: &Line) -> LineId {
        *self.ids.entry(*line).or_insert_with(|| {
            self.contents.push(*line);
            LineId(self.contents.len() as u32 - 1)
        })
    }

    /// Notes that memory's line at `p` has just been fetched, and has this id.
    pub fn sight(&self, p: ParcelAddress, id: LineId, memory: &mut Memory) {
        memory.code_end = memory.code_end.max(self.size.words(p).end as u32);
        let (number, version) = (self.size.number(p), memory.code_version);
        self.sightings[number as usize % SIGHTINGS].set(Sighting {
            number,
            id,
            version,
        });
    }

    /// The id of memory's line at `p`, if it is as it was last [sighted](Self::sight).
    #[inline(always)]
    pub fn in_memory(&self, p: ParcelAddress, memory: &Memory) -> Option<LineId> {
        let number = self.size.number(p);
        let place = &self.sightings[number as usize % SIGHTINGS];
        let sighting = Some(place.get()).filter(|it| it.number == number)?;
        (sighting.version == memory.code_version || self.is_unchanged(place, p, memory))
            .then_some(sighting.id)
    }

    #[inline(never)]
    fn is_unchanged(&self, place: &Cell<Sighting>, p: ParcelAddress, memory: &Memory) -> bool {
        let (mut line, version) = (Line::default(), memory.code_version);
        line.read(self.size, p, memory);
        let is_same = line == *self.get(place.get().id);
        if is_same {
            place.update(|sighting| Sighting {
                version,
                ..sighting
            });
        }
        is_same
    }
}
