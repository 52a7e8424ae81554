//! Vector operations, lane by lane.

use std::rc::Rc;

use super::machine::{Machine, Value};
use super::memory::POISON;
use super::{Fallible, fault, float_fault};
use crate::ir::{LaneOp, LaneTest, Operand, Reg, Stride, Ty, VectorOp};
use crate::target::MASK_LANES;

/// As many lanes as a V register has.
pub type Lanes = Vec<i64>;

impl Machine<'_> {
    pub(super) fn vector(&mut self, op: VectorOp, length: i64) -> Fallible<()> {
        let least = i64::from(!matches!(op, VectorOp::Fill { .. }));
        let most = self.lane_count();
        if !(least..=most as i64).contains(&length) {
            return fault(format!(
                "a vector has {length} lanes, where 1 to {most} are allowed"
            ));
        }
        let length = length as usize;
        match op {
            VectorOp::Load {
                to,
                address,
                stride,
                ..
            } => {
                let start = self.locate(address);
                let mut words = self.offsets(stride);
                for word in &mut words[..length] {
                    *word = *self.memory.word(start + *word)?;
                }
                self.fill(to, length, |lane| words[lane]);
            }
            VectorOp::Store {
                from,
                address,
                stride,
                ..
            } => {
                let (start, words) = (self.locate(address), self.lanes(from));
                for (offset, word) in self.offsets(stride).into_iter().zip(words).take(length) {
                    *self.memory.word(start + offset)? = word;
                }
            }
            VectorOp::Fill { to, from } => {
                let from = self.lanes(from);
                self.fill(to, length, |lane| from[lane]);
            }
            VectorOp::Binary {
                op,
                to,
                left,
                right,
            } => {
                let (left, right) = (self.lanes(left), self.lanes(right));
                let results = (0..length).map(|lane| combine(op, left[lane], right[lane]));
                let Some(results) = results.collect::<Option<Vec<_>>>() else {
                    return float_fault();
                };
                self.fill(to, length, |lane| results[lane]);
            }
            VectorOp::ShiftLeft { to, from, count } => {
                let (from, count) = (self.lanes(from), self.index(count) & 63);
                self.fill(to, length, |lane| from[lane] << count);
            }
            VectorOp::ShiftRight { to, from, count } => {
                let (from, count) = (self.lanes(from), self.index(count) & 63);
                self.fill(to, length, |lane| (from[lane] as u64 >> count) as i64);
            }
            VectorOp::CountOnes { to, from } => {
                let from = self.lanes(from);
                self.fill(to, length, |lane| from[lane].count_ones().into());
            }
            VectorOp::Merge {
                to,
                mask,
                chosen,
                otherwise,
            } => {
                let mask = self.read(mask, Ty::U64);
                let sources = [self.lanes(otherwise), self.lanes(chosen)];
                self.fill(to, length, |lane| {
                    sources[usize::from(mask & lane_bit(lane) != 0)][lane]
                });
            }
            VectorOp::Test {
                test,
                from,
                mask,
                indices,
            } => {
                let from = self.lanes(from);
                let passing: Vec<_> = (0..length)
                    .filter(|&lane| passes(test, from[lane]))
                    .collect();
                let bits = passing.iter().fold(0, |bits, &lane| bits | lane_bit(lane));
                self.set(mask, Value::Scalar(bits));
                if let Some(indices) = indices {
                    self.fill(indices, passing.len(), |lane| passing[lane] as i64);
                }
            }
        }
        Ok(())
    }

    pub(super) fn element(&mut self, to: Reg, vector: Reg, lane: i64) {
        self.set(
            to,
            Value::Scalar(self.lanes(vector)[lane as usize % self.lane_count()]),
        );
    }

    fn lane_count(&self) -> usize {
        self.program.target.vector_length() as usize
    }

    /// A vector, or a scalar in every lane.
    fn lanes(&self, operand: impl Into<Operand>) -> Lanes {
        let operand = operand.into();
        match self.value(operand) {
            Value::Vector(lanes) => lanes.to_vec(),
            _ => vec![self.read(operand, Ty::U64); self.lane_count()],
        }
    }

    fn offsets(&self, stride: Stride) -> Lanes {
        match stride {
            Stride::Linear(step) => (0..self.lane_count() as i64)
                .map(|lane| lane * self.index(step))
                .collect(),
            Stride::Indexed(offsets) => (self.lanes(offsets).into_iter())
                .map(|offset| self.program.target.index_type().wrap(offset))
                .collect(),
        }
    }

    fn fill(&mut self, to: Reg, length: usize, value: impl Fn(usize) -> i64) {
        let mut lanes: Lanes = (0..length).map(value).collect();
        lanes.resize(self.lane_count(), POISON);
        self.set(to, Value::Vector(Rc::new(lanes)));
    }
}

fn combine(op: LaneOp, left: i64, right: i64) -> Option<i64> {
    Some(match op {
        LaneOp::Add => left.wrapping_add(right),
        LaneOp::Subtract => left.wrapping_sub(right),
        LaneOp::And => left & right,
        LaneOp::Or => left | right,
        LaneOp::Xor => left ^ right,
        LaneOp::Float(op) => op.apply(left, right)?,
    })
}

fn passes(test: LaneTest, value: i64) -> bool {
    match test {
        LaneTest::Zero => value == 0,
        LaneTest::NonZero => value != 0,
        LaneTest::Negative => value < 0,
        LaneTest::NonNegative => value >= 0,
    }
}

fn lane_bit(lane: usize) -> i64 {
    1 << (MASK_LANES as usize - 1 - lane)
}
