//! Code as the fast path knows it: the contents of buffers, cut into stretches.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::action::Action;
use super::formula::Formula;
use super::step::Step;
use crate::isa::Op;
use crate::scalars::Place;
use crate::timing::{BLOCK_PARCELS, Block, Decoded, Timing, Version, decoded_table};
use crate::{Instruction, ParcelAddress};

/// Blocks at addresses this many apart share a guess.
const GUESSES: usize = 4096;

/// Where the next instruction is to come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// The current buffer, which holds this.
    Buffer(Version),
    /// P has left that buffer, by a jump or by running on.
    Elsewhere { jumped: bool },
}

/// Steps, and the action after them.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    pub steps: Range<u32>,
    /// The instructions that those stand for.
    pub leading: Range<u32>,
    pub action: Action,
    pub last_address: ParcelAddress,
    pub last: Instruction,
}

impl Stretch {
    /// One that ends before it has begun.
    pub fn empty(p: ParcelAddress, action: Action) -> Self {
        Self {
            steps: 0..0,
            leading: 0..0,
            action,
            last_address: p,
            last: Instruction::from_parts(0, 0),
        }
    }

    pub fn decoded(&self) -> &'static Decoded {
        &decoded_table()[usize::from(self.last.first())]
    }
}

#[derive(Default)]
pub(super) struct Code {
    blocks: Vec<Block>,
    versions: FxHashMap<Block, Version>,
    /// What was last found at each address.
    guesses: Vec<Version>,
    stretches: FxHashMap<(Version, ParcelAddress), Stretch>,
    pub steps: Vec<Step>,
    leading: Vec<Decoded>,
}

impl Code {
    /// Roughly, in bytes.
    pub fn size(&self) -> usize {
        3 * size_of_val(&self.blocks[..])
            + 2 * size_of::<Stretch>() * self.stretches.len()
            + 2 * size_of_val(&self.steps[..])
    }

    /// As [`Self::version`], if the block is as it was the last time.
    #[inline(always)]
    pub fn same_version(&self, p: ParcelAddress, block: &Block) -> Option<Version> {
        let guess = *self.guesses.get(guess_for(p))?;
        self.blocks
            .get(guess.0 as usize)?
            .is_same(block)
            .then_some(guess)
    }

    /// The number for the contents of the buffer that holds `p`.
    pub fn version(&mut self, p: ParcelAddress, block: &Block) -> Version {
        if let Some(version) = self.same_version(p, block) {
            return version;
        }
        let version = *self.versions.entry(*block).or_insert_with(|| {
            self.blocks.push(*block);
            Version(self.blocks.len() as u32 - 1)
        });
        self.guesses.resize(GUESSES, version);
        self.guesses[guess_for(p)] = version;
        version
    }

    /// The stretch from `p`.
    pub fn stretch(&mut self, source: Source, p: ParcelAddress) -> Stretch {
        let version = match source {
            Source::Buffer(version) => version,
            // The instruction may straddle two buffers.
            Source::Elsewhere { .. } if room(p) == 1 => return Stretch::empty(p, Action::Plain),
            Source::Elsewhere { jumped } => return Stretch::empty(p, Action::Fetch { p, jumped }),
        };
        if let Some(stretch) = self.stretches.get(&(version, p)) {
            return stretch.clone();
        }
        let stretch = self.cut(version, p);
        self.stretches.insert((version, p), stretch.clone());
        stretch
    }

    fn cut(&mut self, version: Version, mut p: ParcelAddress) -> Stretch {
        let block = &self.blocks[version.0 as usize];
        let (first_step, first_leading) = (self.steps.len(), self.leading.len());
        let (last, action) = loop {
            let x = Instruction::decode(block.parcel(p), block.parcel(p.offset(1)));
            let decoded = decoded_table()[usize::from(x.first())];
            let length = decoded.parcels.into();
            if length > room(p) {
                break (x, Action::Plain);
            }
            if decoded.op == Op::ReturnJump {
                let link = Formula::constant(Place::b(0), p.offset(2).get() as i32);
                self.steps.push(Step::Formula(link));
            }
            let Some(steps) = Step::within_stretch(decoded, x).filter(|_| length < room(p)) else {
                break (x, Action::of(decoded, x));
            };
            self.steps.extend(steps);
            self.leading.push(decoded);
            p = p.offset(length);
        };
        Stretch {
            steps: first_step as u32..self.steps.len() as u32,
            leading: first_leading as u32..self.leading.len() as u32,
            action,
            last_address: p,
            last,
        }
    }

    /// Issues the instructions before a stretch's last, without executing them.
    pub fn time(&self, Stretch { leading, .. }: &Stretch, timing: &mut Timing) {
        for decoded in &self.leading[leading.start as usize..leading.end as usize] {
            timing.hold_for_registers(decoded);
            timing.issue_scalar(decoded, decoded.parcels.into());
        }
    }
}

#[inline]
fn guess_for(p: ParcelAddress) -> usize {
    (p.get() / BLOCK_PARCELS) as usize % GUESSES
}

/// The parcels from `p` to the end of its buffer.
fn room(p: ParcelAddress) -> u32 {
    BLOCK_PARCELS - p.get() % BLOCK_PARCELS
}
