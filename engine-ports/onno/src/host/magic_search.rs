//! The seeded search for magics with short tables, and the packing of those tables.

use std::cmp::Reverse;

use oorandom::Rand64;

use super::magics::{Magic, Slider};

/// The seed of the committed magics.
pub const MAGIC_SEED: u64 = 2009;

/// A slider's search is so many walks, each from a random factor that works.
const WALKS: usize = 6;
const STEPS_PER_WALK: usize = 200_000;

/// Finds a magic for each rook's square and then each bishop's. The same seed gives the same ones.
pub fn find_magics(seed: u64) -> Vec<Magic> {
    let factors = Slider::all().map(|slider| find_factor(slider, seed));
    pack(&factors.collect::<Vec<_>>())
}

/// The factor with the shortest table that the search meets. Each slider has its own random
/// numbers, so one can be searched for again without the others.
pub fn find_factor(slider: Slider, seed: u64) -> u64 {
    let mut random = Rand64::new(u128::from(seed) << 64 | slider.0 as u128);
    let mut judge = FactorTester::new(slider, &mut random);
    let ends = (0..WALKS).map(|_| walk(&mut judge, &mut random));
    ends.min().expect("there is a walk").1
}

/// Changes a few bits at a time, and keeps any change that works and does not lengthen the table.
/// Returns the highest index and the factor.
fn walk(judge: &mut FactorTester, random: &mut Rand64) -> (usize, u64) {
    let (mut highest, mut factor) = loop {
        let sparse = random.rand_u64() & random.rand_u64() & random.rand_u64();
        if let Some(highest) = judge.highest_index(sparse, usize::MAX) {
            break (highest, sparse);
        }
    };
    for _ in 0..STEPS_PER_WALK {
        let changed = vary(factor, random);
        if let Some(index) = judge.highest_index(changed, highest) {
            (highest, factor) = (index, changed);
        }
    }
    (highest, factor)
}

/// Flips some bits, or moves some of the ones: each one steers certain squares to an index bit.
fn vary(mut factor: u64, random: &mut Rand64) -> u64 {
    for _ in 0..random.rand_range(1..5) {
        let [place, change, target, ..] = random.rand_u64().to_le_bytes();
        let place = u32::from(place % 64);
        let next_one = 1_u64.rotate_left(place + factor.rotate_right(place).trailing_zeros());
        factor ^= match change % 4 {
            0 => 1 << place,
            1 => next_one,
            _ => next_one | next_one.rotate_left(u32::from(target % 16) + 56),
        };
    }
    factor
}

/// Tries factors for one slider.
struct FactorTester {
    cases: Vec<(u64, u64)>,
    shift: u32,
    /// By index, the trial that last used it and the attacks that it put there.
    table: Vec<(u64, u64)>,
    trial: u64,
}

impl FactorTester {
    fn new(slider: Slider, random: &mut Rand64) -> Self {
        // Most factors fail, and they do so soonest on cases that are unlike each other.
        let mut cases: Vec<_> = slider.cases().collect();
        cases[1..].sort_by_cached_key(|_| random.rand_u64());
        Self {
            cases,
            shift: slider.shift() as u32,
            table: vec![(0, 0); 1 << (64 - slider.shift())],
            trial: 0,
        }
    }

    /// The highest index that `factor` gives, unless that is above `limit` or two cases with
    /// different attacks share one.
    fn highest_index(&mut self, factor: u64, limit: usize) -> Option<usize> {
        self.trial += 1;
        let mut highest = 0;
        for &(occupancy, attacks) in &self.cases {
            let index = (occupancy.wrapping_mul(factor) >> self.shift) as usize;
            let (trial, held) = std::mem::replace(&mut self.table[index], (self.trial, attacks));
            if index > limit || (trial == self.trial && held != attacks) {
                return None;
            }
            highest = highest.max(index);
        }
        Some(highest)
    }
}

/// Lays the tables over one another, fullest first, each at the first offset where it needs only
/// words that are free or already right. No slider attacks nothing, so zero means free.
pub fn pack(factors: &[u64]) -> Vec<Magic> {
    let unplaced = |(slider, &factor)| Magic {
        slider,
        factor,
        offset: 0,
    };
    let mut magics: Vec<Magic> = Slider::all().zip(factors).map(unplaced).collect();
    magics.sort_by_key(|magic| Reverse(magic.slider.mask().count_ones()));
    let mut words = vec![0; magics.iter().map(Magic::end).sum()];
    for magic in &mut magics {
        let entries: Vec<_> = magic.slider.entries(magic.factor).collect();
        let fits = |words: &[u64]| {
            (entries.iter()).all(|&(index, attacks)| words[index] == 0 || words[index] == attacks)
        };
        while !fits(&words[magic.offset..]) {
            magic.offset += 1;
        }
        for (index, attacks) in entries {
            words[magic.offset + index] = attacks;
        }
    }
    magics.sort_by_key(|magic| magic.slider.0);
    magics
}
