//! Places routines so that a call fills as few instruction buffers as it can.

use crate::cray::mir::Routine;
use crate::cray::schedule::Timing;

const BUFFERS: u32 = 4;

/// About the length of the start-up code, which runs on into the first routine.
const START_PARCELS: u32 = 16;

/// A buffer holds one aligned block of this length.
pub fn block_parcels(timing: &Timing) -> u32 {
    4 * timing.model.buffer_words()
}

/// Whether each routine should start a new block: it should if it would otherwise run over the end
/// of one, unless the whole program stays in the buffers anyway.
pub fn alignments<'a>(routines: impl Iterator<Item = &'a Routine>, timing: &Timing) -> Vec<bool> {
    let length = |routine: &Routine| {
        routine
            .instructions()
            .map(|inst| timing.cost(inst).parcels)
            .sum()
    };
    let block = block_parcels(timing);
    let lengths: Vec<u32> = routines.map(length).collect();
    let fits_buffers = START_PARCELS + lengths.iter().sum::<u32>() <= BUFFERS * block;
    let mut offset = START_PARCELS;
    let place = |(index, length)| {
        let is_aligned = index > 0 && !fits_buffers && offset + length > block;
        offset = (if is_aligned { length } else { offset + length }) % block;
        is_aligned
    };
    lengths.into_iter().enumerate().map(place).collect()
}
