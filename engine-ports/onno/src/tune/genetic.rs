//! The genetic algorithm: selection by tournament, crossover, mutation, and survival of the fittest.

use oorandom::Rand64;

use super::Weights;
use super::sample::Sample;
use crate::host::weights::WEIGHT_LIMIT;

/// So many survive each generation, and have as many children.
const SIZE: usize = 12;
/// What a gene is charged for straying one spread from its start, to set against the sum of all the
/// positions' errors. It is about the noise in one stretch of a game, whose labels go together, and
/// keeps a weight that few games bear on from fitting just those.
const CAUTION: f64 = 0.15;

#[derive(Clone)]
struct Individual {
    weights: Weights,
    /// Its score for each position, from which a child's are found with little work.
    evaluations: Vec<f32>,
    /// Lower is fitter.
    cost: f64,
}

pub struct Population<'a> {
    start: &'a Weights,
    sample: &'a Sample,
    /// The cost of a gene's squared distance from its start.
    penalty: f64,
    random: Rand64,
    /// Fittest first.
    members: Vec<Individual>,
}

impl<'a> Population<'a> {
    pub fn new(start: &'a Weights, sample: &'a Sample, spread: u32, random: Rand64) -> Self {
        let spread = f64::from(spread);
        let evaluations = sample.evaluations(start);
        let founder = Individual {
            weights: start.clone(),
            cost: sample.error(&evaluations),
            evaluations,
        };
        Self {
            start,
            sample,
            penalty: CAUTION / (spread * spread * sample.len() as f64).max(1.0),
            random,
            members: vec![founder; SIZE],
        }
    }

    pub fn fittest(&self) -> Weights {
        self.members[0].weights.clone()
    }

    /// One generation: the children compete with their parents for the places.
    pub fn breed(&mut self) {
        let children: Vec<_> = (0..SIZE).map(|_| self.child()).collect();
        self.members.extend(children);
        self.members.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        self.members.truncate(SIZE);
    }

    fn child(&mut self) -> Individual {
        let (mother, father) = (self.parent(), self.parent());
        let mut weights = self.members[mother].weights.clone();
        let genes = weights.0.as_flattened_mut();
        let fathers = self.members[father].weights.0.as_flattened();
        for (gene, &other) in genes.iter_mut().zip(fathers) {
            if *gene != other && self.random.rand_range(0..2) == 0 {
                *gene = other;
            }
        }
        for _ in 0..=self.below(2) {
            // Weights differ a hundredfold in size, so steps of every size are tried.
            let longest = 1 << self.below(6);
            let step = (1 + self.below(longest) as i32) * [-1, 1][self.below(2)];
            let gene = &mut genes[self.below(genes.len())];
            *gene = (*gene + step).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
        }
        self.judge(weights, &self.members[mother])
    }

    /// The fitter of two members.
    fn parent(&mut self) -> usize {
        self.below(SIZE).min(self.below(SIZE))
    }

    fn judge(&self, weights: Weights, relative: &Individual) -> Individual {
        let mut evaluations = relative.evaluations.clone();
        for (gene, change) in differences(&weights, &relative.weights).enumerate() {
            if change != 0 {
                self.sample.shift(&mut evaluations, gene, change);
            }
        }
        let square = |change| f64::from(change * change);
        let strayed: f64 = differences(&weights, self.start).map(square).sum();
        Individual {
            cost: self.sample.error(&evaluations) + self.penalty * strayed,
            weights,
            evaluations,
        }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.rand_range(0..limit as u64) as usize
    }
}

fn differences(new: &Weights, old: &Weights) -> impl Iterator<Item = i32> {
    let pairs = new.0.as_flattened().iter().zip(old.0.as_flattened());
    pairs.map(|(new, old)| new - old)
}
