//! The constant tables. Those indexed by "place" take [`place`](ironmate_bitboard::chess::place).

use ironmate_machine::cray::{Generated, Int};

use crate::evaluate::layout::SCORE_COUNT;
use crate::host::{self, magics, weights};

pub const PLACES: usize = 13 * 64;
pub const MAGIC_COUNT: usize = 2 * 64;
/// Where the last of the overlapping tables ends.
pub const SLIDER_WORDS: usize = 113_570;

/// By place, the squares attacked on an empty board.
pub static REACH: Generated<u64, PLACES> = Generated::new(host::reach);

/// By magic, the squares on which a piece would cut the slider's attacks short.
pub static MAGIC_MASK: Generated<u64, MAGIC_COUNT> = Generated::new(magics::masks);
/// By magic, what those pieces are multiplied by.
pub static MAGIC_FACTOR: Generated<u64, MAGIC_COUNT> = Generated::new(magics::factors);
/// By magic, where its table starts in [`SLIDER_ATTACKS`].
pub static MAGIC_OFFSET: Generated<Int, MAGIC_COUNT> = Generated::new(magics::offsets);
pub static SLIDER_ATTACKS: Generated<u64, SLIDER_WORDS> = Generated::new(magics::attacks);

/// By place, its Zobrist key. The places of no piece hold the keys of the other rights.
pub static KEYS: Generated<u64, PLACES> = Generated::new(host::keys);

/// What the tuned weights make each thing that the evaluation sees worth.
pub static SCORES: Generated<i64, SCORE_COUNT> = Generated::new(weights::tuned_scores);
