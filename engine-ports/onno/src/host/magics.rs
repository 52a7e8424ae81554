//! The committed magics, and the tables that follow from them.

use std::fmt;
use std::iter::successors;
use std::sync::LazyLock;

use ironmate_bitboard::chess::bit;
use ironmate_bitboard::host::{Direction, ray};
use ironmate_machine::cray::{Int, Table};

use crate::magic::{BISHOP_INDEX_BITS, FIRST_BISHOP, ROOK_INDEX_BITS};
use crate::tables::{MAGIC_COUNT, SLIDER_WORDS};

/// What the example `magics` printed.
pub static COMMITTED: LazyLock<Vec<Magic>> = LazyLock::new(|| {
    let lines = include_str!("magics.txt").lines();
    let read = |(slider, line)| Magic::read(slider, line).expect("a line of magics.txt");
    Slider::all().zip(lines).map(read).collect()
});

/// A rook or a bishop on one square, numbered as the guest's tables have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slider(pub Int);

impl Slider {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..MAGIC_COUNT as Int).map(Self)
    }

    fn is_rook(self) -> bool {
        self.0 < FIRST_BISHOP
    }

    fn square(self) -> Int {
        self.0 % 64
    }

    fn directions(self) -> [Direction; 4] {
        match self.is_rook() {
            true => [(1, 0), (0, 1), (-1, 0), (0, -1)],
            false => [(1, 1), (-1, 1), (-1, -1), (1, -1)],
        }
    }

    pub fn shift(self) -> Int {
        match self.is_rook() {
            true => 64 - ROOK_INDEX_BITS,
            false => 64 - BISHOP_INDEX_BITS,
        }
    }

    /// A piece on the last square of a ray hides nothing.
    pub fn mask(self) -> u64 {
        let inner = |direction| {
            let squares = || ray(self.square(), direction);
            squares().zip(squares().skip(1))
        };
        let squares = self.directions().into_iter().flat_map(inner);
        squares.map(|(square, _next)| bit(square)).sum()
    }

    /// Every set of pieces on the mask, with the squares attacked.
    pub fn cases(self) -> impl Iterator<Item = (u64, u64)> {
        let mask = self.mask();
        let rays: [Vec<u64>; 4] =
            (self.directions()).map(|direction| ray(self.square(), direction).map(bit).collect());
        let subsets = successors(Some(mask), move |&occupancy| {
            Some(occupancy.checked_sub(1)? & mask)
        });
        subsets.map(move |occupancy| {
            let seen = |ray: &Vec<u64>| {
                let mut stretches = ray.split_inclusive(|square| occupancy & square != 0);
                stretches.next().unwrap_or_default().iter().sum::<u64>()
            };
            (occupancy, rays.iter().map(seen).sum())
        })
    }

    /// Each of [`Self::cases`], with the index that `factor` gives in place of the occupancy.
    pub fn entries(self, factor: u64) -> impl Iterator<Item = (usize, u64)> {
        let index = move |occupancy: u64| (occupancy.wrapping_mul(factor) >> self.shift()) as usize;
        (self.cases()).map(move |(occupancy, attacks)| (index(occupancy), attacks))
    }
}

/// One slider's factor, and where its table starts. It prints as a line of `magics.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Magic {
    pub(crate) slider: Slider,
    pub(crate) factor: u64,
    pub(crate) offset: usize,
}

impl Magic {
    fn read(slider: Slider, line: &str) -> Option<Self> {
        let mut fields = line.split_whitespace().skip(1);
        Some(Self {
            slider,
            factor: u64::from_str_radix(fields.next()?, 16).ok()?,
            offset: fields.next()?.parse().ok()?,
        })
    }

    /// Where its table ends.
    pub fn end(&self) -> usize {
        let indices = self.slider.entries(self.factor).map(|(index, _)| index);
        self.offset + indices.max().unwrap_or(0) + 1
    }
}

impl fmt::Display for Magic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let letter = if self.slider.is_rook() { 'R' } else { 'B' };
        let square = self.slider.square() as u8;
        let (file, rank) = (char::from(b'a' + square % 8), 1 + square / 8);
        let (factor, offset) = (self.factor, self.offset);
        write!(out, "{letter}{file}{rank} {factor:016x} {offset}")
    }
}

fn by_magic<T>(entry: impl Fn(&Magic) -> T) -> Table<T, MAGIC_COUNT> {
    Table(std::array::from_fn(|number| entry(&COMMITTED[number])))
}

pub fn masks() -> Table<u64, MAGIC_COUNT> {
    by_magic(|magic| magic.slider.mask())
}

pub fn factors() -> Table<u64, MAGIC_COUNT> {
    by_magic(|magic| magic.factor)
}

pub fn offsets() -> Table<Int, MAGIC_COUNT> {
    by_magic(|magic| magic.offset as Int)
}

pub fn attacks() -> Table<u64, SLIDER_WORDS> {
    let mut table = Table([0; SLIDER_WORDS]);
    for magic in COMMITTED.iter() {
        for (index, attacks) in magic.slider.entries(magic.factor) {
            table.0[magic.offset + index] = attacks;
        }
    }
    table
}
