//! Integers in terms of what is fixed while a loop runs.

use std::collections::BTreeMap;

use crate::fortran::tree::VariableId;

/// A larger polynomial is not worth testing as a loop is entered.
const MOST_TERMS: usize = 16;
const HIGHEST_DEGREE: usize = 7;

/// A value that is known as the loop is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    /// The number of the last trip, counting from 0.
    Last,
    First,
    Step,
    /// What a variable holds before the loop.
    Entry(VariableId),
    /// One of the body's [values](super::Body::values).
    Value(usize),
}

/// A multiple of each of some products of atoms. The empty product is the constant term.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Polynomial(BTreeMap<Vec<Atom>, i64>);

impl From<i64> for Polynomial {
    fn from(constant: i64) -> Self {
        Self::default().plus(constant, &Self([(Vec::new(), 1)].into()))
    }
}

impl From<Atom> for Polynomial {
    fn from(atom: Atom) -> Self {
        Self([(vec![atom], 1)].into())
    }
}

impl Polynomial {
    pub fn terms(&self) -> impl Iterator<Item = (&[Atom], i64)> {
        self.0
            .iter()
            .map(|(atoms, &multiple)| (&atoms[..], multiple))
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The rest, and the constant term.
    pub fn split(&self) -> (Self, i64) {
        let mut rest = self.clone();
        let constant = rest.0.remove(&[][..]).unwrap_or(0);
        (rest, constant)
    }

    pub fn as_constant(&self) -> Option<i64> {
        let (rest, constant) = self.split();
        rest.is_zero().then_some(constant)
    }

    /// `self + factor * other`.
    pub fn plus(mut self, factor: i64, other: &Self) -> Self {
        for (atoms, multiple) in other.terms() {
            let sum = self.0.entry(atoms.to_vec()).or_default();
            *sum = sum.wrapping_add(multiple.wrapping_mul(factor));
        }
        self.0.retain(|_, multiple| *multiple != 0);
        self
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.clone().plus(-1, other)
    }

    pub fn times(&self, other: &Self) -> Self {
        let pairs = self
            .terms()
            .flat_map(|one| other.terms().map(move |another| (one, another)));
        pairs.fold(
            Self::default(),
            |sum, ((atoms, multiple), (others, factor))| {
                let mut product = [atoms, others].concat();
                product.sort();
                sum.plus(factor, &Self([(product, multiple)].into()))
            },
        )
    }

    /// The whole number of times that `divisor` goes into it, if there is one.
    pub fn ratio(&self, divisor: &Self) -> Option<i64> {
        let (atoms, multiple) = divisor.terms().next()?;
        let ratio = self.0.get(atoms).unwrap_or(&0).checked_div(multiple)?;
        self.clone()
            .plus(ratio.wrapping_neg(), divisor)
            .is_zero()
            .then_some(ratio)
    }

    /// Whether it is at least 0, if that is the same however many trips there are.
    pub fn is_non_negative(&self) -> Option<bool> {
        let (rest, constant) = self.split();
        let growth = rest.ratio(&Atom::Last.into())?;
        (growth == 0 || (growth > 0) == (constant >= 0)).then_some(constant >= 0)
    }

    fn is_small(&self) -> bool {
        self.0.len() <= MOST_TERMS && self.0.keys().all(|atoms| atoms.len() <= HIGHEST_DEGREE)
    }
}

/// A value that grows by the same amount in every trip.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Progression {
    /// Its value in the first trip.
    pub start: Polynomial,
    pub stride: Polynomial,
}

impl Progression {
    pub fn fixed(value: impl Into<Polynomial>) -> Self {
        Self {
            start: value.into(),
            stride: Polynomial::default(),
        }
    }

    pub fn at(&self, trip: &Polynomial) -> Polynomial {
        self.start.clone().plus(1, &self.stride.times(trip))
    }

    /// The values that it has to keep within some bounds, the lower and the upper.
    pub fn extremes(&self, last: &Polynomial) -> [Vec<Polynomial>; 2] {
        let (first, last) = (self.start.clone(), self.at(last));
        match self.stride.as_constant() {
            Some(0..) => [vec![first], vec![last]],
            Some(_) => [vec![last], vec![first]],
            None => [vec![first.clone(), last.clone()], vec![first, last]],
        }
    }

    pub fn plus(self, factor: i64, other: &Self) -> Option<Self> {
        let (start, stride) = (
            self.start.plus(factor, &other.start),
            self.stride.plus(factor, &other.stride),
        );
        Self { start, stride }.if_small()
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        let (fixed, growing) = if self.stride.is_zero() {
            (self, other)
        } else {
            (other, self)
        };
        let (start, stride) = (
            growing.start.times(&fixed.start),
            growing.stride.times(&fixed.start),
        );
        Self { start, stride }
            .if_small()
            .filter(|_| fixed.stride.is_zero())
    }

    fn if_small(self) -> Option<Self> {
        (self.start.is_small() && self.stride.is_small()).then_some(self)
    }
}
