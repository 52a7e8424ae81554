//! Labelled positions, reduced to how much each weight counts in them.
//!
//! A gene is one half of a weight. Since the evaluation is linear, a position's score is the sum of
//! the genes times their shares in it, and changing a gene changes only the scores that have one.

use ironmate_machine::cray::Int;

use super::Weights;
use super::games::Game;
use crate::board::Board;
use crate::evaluate::layout::Scores;
use crate::evaluate::{FULL_PHASE, Pawns, Terms, is_linear, phase};
use crate::host::features::{self, FEATURES};

/// How much of a label comes from the next ply's label. The rest is the search's own score, so a
/// label looks some twenty plies ahead, and at the end of a game becomes its result.
const FORESIGHT: f32 = 0.95;
/// Neighbouring positions are much alike, so one quiet position in so many is kept.
const SPACING: usize = 3;
/// The lead, in centipawns, at which a side expects 85% of the points.
const SCALE: f32 = 300.0;

/// Counts are read several at a time from one evaluation, each in a field of this many bits.
const FIELD_BITS: usize = 12;
const FIELDS: usize = 64 / FIELD_BITS;

/// The share of the points that White can expect with this lead. The curve is made of operations
/// that every machine rounds alike, which a logistic one is not.
fn expectation(lead: f32) -> f32 {
    0.5 + 0.5 * lead / (SCALE * SCALE + lead * lead).sqrt()
}

pub struct Sample {
    /// Tables of scores under which the evaluation's sum is the counts of a few features.
    probes: Vec<Scores>,
    /// By gene, the positions that it counts in and its share in each.
    shares: Vec<Vec<(u32, f32)>>,
    labels: Vec<f32>,
}

impl Sample {
    pub fn new() -> Self {
        let probe = |number| {
            let field =
                |feature| i64::from(feature / FIELDS == number) << (feature % FIELDS * FIELD_BITS);
            features::scores((0..FEATURES.len()).map(field))
        };
        Self {
            probes: (0..FEATURES.len().div_ceil(FIELDS)).map(probe).collect(),
            shares: vec![Vec::new(); 2 * FEATURES.len()],
            labels: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn add(&mut self, game: &Game) {
        let mut label = (1 + game.result) as f32 / 2.0;
        let labelled = game.turns.iter().rev().map(|turn| {
            label = FORESIGHT * label + (1.0 - FORESIGHT) * expectation(turn.score as f32);
            (turn, label)
        });
        let usable = labelled.filter(|(turn, _)| turn.is_quiet && is_linear(&turn.board));
        for (turn, label) in usable.step_by(SPACING) {
            self.add_position(&turn.board, label);
        }
    }

    pub fn add_position(&mut self, board: &Board, label: f32) {
        let counts = self.probes.iter().flat_map(|probe| counts(board, probe));
        let halves = [phase(board), FULL_PHASE - phase(board)];
        let shares = counts.flat_map(|count| halves.map(|half| count * half));
        for (gene, share) in self.shares.iter_mut().zip(shares) {
            if share != 0 {
                gene.push((self.labels.len() as u32, share as f32 / FULL_PHASE as f32));
            }
        }
        self.labels.push(label);
    }

    /// Each position's score for White. These are multiples of 1/32, and so are exact.
    pub fn evaluations(&self, weights: &Weights) -> Vec<f32> {
        let mut evaluations = vec![0.0; self.len()];
        for (gene, &value) in weights.0.as_flattened().iter().enumerate() {
            self.shift(&mut evaluations, gene, value);
        }
        evaluations
    }

    /// Brings `evaluations` up to date with a change in one gene.
    pub fn shift(&self, evaluations: &mut [f32], gene: usize, change: i32) {
        for &(position, share) in &self.shares[gene] {
            evaluations[position as usize] += share * change as f32;
        }
    }

    /// The mean squared difference between what the scores promise and the labels.
    pub fn error(&self, evaluations: &[f32]) -> f64 {
        // Whole numbers add up to the same in any order, which lets the host use its own vectors.
        const UNIT: f32 = (1 << 24) as f32;
        let square = |(&score, &label): (&f32, &f32)| {
            let miss = expectation(score) - label;
            (miss * miss * UNIT) as i32 as u64
        };
        let squares = evaluations.iter().zip(&self.labels).map(square);
        squares.fold(0, u64::wrapping_add) as f64 / f64::from(UNIT) / self.len().max(1) as f64
    }
}

/// How often White has each of a probe's features, less how often Black has.
fn counts(board: &Board, probe: &Scores) -> [Int; FIELDS] {
    let mut pawns = Pawns::default();
    pawns.evaluate(board, probe);
    let mut fields = Terms::default().assess(board, &pawns, probe);
    std::array::from_fn(|_| {
        let count = fields << (64 - FIELD_BITS) >> (64 - FIELD_BITS);
        fields = (fields - count) >> FIELD_BITS;
        count as Int
    })
}
