//! Induction-variable strength reduction: turns a loop's index into a pointer, so that the base is
//! added only once.
//!
//! A counter `i` is replaced by `p = i + base`. Steps of `i` become steps of `p`, comparisons move
//! their limits by the base too, and any other use takes the base off again. This is done only
//! where it saves more additions than it brings.

use std::collections::{BTreeMap, BTreeSet};

use super::bounds::Bounds;

use super::near_tables::NearTables;
use crate::analysis::{ControlFlow, Liveness, block_weights};
use crate::ir::{
    Address, Base, BinaryOp, BlockId, Condition, Function, GlobalId, IdVec, Input, Inst, Op,
    Operand, Reg, Terminator, Ty,
};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Anchor {
    Table(GlobalId),
    Register(Reg),
}

/// What an instruction that names the counter does with it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// Adds something to it.
    Increment,
    /// Indexes the anchor with it.
    Index,
    /// Adds something to it, and the sum does nothing but index the anchor.
    PartOfIndex(Reg),
    /// Adds the anchor to it.
    Sum(Reg),
    Other,
}

pub fn run(
    function: &mut Function,
    near_tables: &NearTables,
    bounds: impl Fn(Span, Reg) -> Bounds,
) {
    let weights = block_weights(function);
    let increments = function.instructions().filter_map(|inst| match inst.op {
        Op::Binary {
            op: BinaryOp::Add,
            to,
            left,
            right: Operand::Const(_),
        } if left == to.into() => Some(to),
        _ => None,
    });
    let mut counters: BTreeSet<Reg> = increments
        .filter(|reg| !function.parameters.contains(reg))
        .collect();
    let mut indexed = indexed_by(function);
    while let Some(counter) = counters.pop_first() {
        let mut anchors = anchors(function, counter, &indexed);
        anchors.retain(|anchor| !matches!(anchor, Anchor::Table(table) if near_tables.addresses.contains_key(table)));
        if anchors.is_empty() {
            continue;
        }
        let changing = changing_beside(function, counter);
        let proposals = anchors
            .into_iter()
            .filter(|anchor| !matches!(anchor, Anchor::Register(reg) if changing.contains(reg)));
        let proposals = proposals.map(|anchor| Proposal {
            counter,
            anchor,
            indexed: &indexed,
            changing: &changing,
            bounds: &bounds,
        });
        let gains = proposals.map(|proposal| (proposal.gain(function, &weights), proposal));
        if let Some((_, best)) = gains
            .filter(|found| found.0 > 0.0)
            .max_by(|one, other| one.0.total_cmp(&other.0))
        {
            counters.insert(best.apply(function));
            indexed = indexed_by(function);
        }
    }
}

/// For each register that is set once and serves only as the index of one base, that base.
fn indexed_by(function: &Function) -> BTreeMap<Reg, Base> {
    let mut bases = BTreeMap::new();
    let mut disqualified: BTreeSet<Reg> = function
        .blocks
        .values()
        .flat_map(|block| block.terminator.uses())
        .collect();
    let mut defined: BTreeSet<Reg> = function.parameters.iter().copied().collect();
    for Inst { op, .. } in function.instructions() {
        disqualified.extend(
            op.definitions()
                .into_iter()
                .filter(|&reg| !defined.insert(reg)),
        );
        for input in op.clone().inputs_mut() {
            match input {
                Input::Address(&mut Address {
                    base,
                    index: Some(index),
                    ..
                }) => {
                    if *bases.entry(index).or_insert(base) != base {
                        disqualified.insert(index);
                    }
                }
                _ => disqualified.extend(input.reg().map(|reg| *reg)),
            }
        }
    }
    bases.retain(|reg, _| !disqualified.contains(reg));
    bases
}

/// What `op` adds to `counter`, and where the sum goes.
fn sum_with(op: &Op, counter: Reg) -> Option<(Reg, Operand)> {
    match *op {
        Op::Binary {
            op: BinaryOp::Add,
            to,
            left,
            right,
        } if left != right && left == counter.into() => Some((to, right)),
        Op::Binary {
            op: BinaryOp::Add,
            to,
            left,
            right,
        } if left != right && right == counter.into() => Some((to, left)),
        _ => None,
    }
}

fn anchors(function: &Function, counter: Reg, indexed: &BTreeMap<Reg, Base>) -> BTreeSet<Anchor> {
    let mut anchors = BTreeSet::new();
    for Inst { op, .. } in function.instructions() {
        let mut base = op
            .address()
            .filter(|address| address.index == Some(counter))
            .map(|address| address.base);
        if let Some((to, other)) = sum_with(op, counter).filter(|sum| sum.0 != counter) {
            base = indexed.get(&to).copied();
            anchors.extend(other.reg().map(Anchor::Register));
        }
        if let Some(Base::Global(table)) = base {
            anchors.insert(Anchor::Table(table));
        }
    }
    anchors
}

/// The registers that are written while `counter` is live, itself among them.
fn changing_beside(function: &Function, counter: Reg) -> BTreeSet<Reg> {
    let flow = ControlFlow::new(function);
    let liveness = Liveness::new(function, &flow);
    let mut changing = BTreeSet::from([counter]);
    for &block in &flow.order {
        liveness.walk_backwards(function, block, |_, inst, live| {
            if live.contains(counter) {
                changing.extend(inst.op.definitions());
            }
        });
    }
    changing
}

struct Proposal<'a> {
    counter: Reg,
    anchor: Anchor,
    indexed: &'a BTreeMap<Reg, Base>,
    changing: &'a BTreeSet<Reg>,
    bounds: &'a dyn Fn(Span, Reg) -> Bounds,
}

/// A branch that can compare the pointer instead.
struct Comparison {
    condition: Condition,
    limit: Operand,
}

impl Proposal<'_> {
    fn classify(&self, op: &Op) -> Option<Use> {
        let reads = op
            .uses()
            .into_iter()
            .filter(|&reg| reg == self.counter)
            .count();
        let is_anchor = |base: Option<Base>| matches!(base, Some(Base::Global(table)) if self.anchor == Anchor::Table(table));
        let index = op
            .address()
            .filter(|address| address.index == Some(self.counter));
        Some(match sum_with(op, self.counter) {
            _ if reads == 0 => return None,
            Some((to, _)) if to == self.counter => Use::Increment,
            Some((to, Operand::Reg(other))) if self.anchor == Anchor::Register(other) => {
                Use::Sum(to)
            }
            Some((to, _)) if is_anchor(self.indexed.get(&to).copied()) => Use::PartOfIndex(to),
            _ if reads == 1 && is_anchor(index.map(|address| address.base)) => Use::Index,
            _ => Use::Other,
        })
    }

    /// The branch's comparison, if the pointer can stand in it. Sums may wrap, so an ordered test
    /// must either amount to one of equality, or compare offsets in a table.
    fn comparison(&self, terminator: &Terminator, span: Span) -> Option<Comparison> {
        let Terminator::Branch {
            condition,
            left,
            right,
            ..
        } = *terminator
        else {
            return None;
        };
        let (condition, limit) = if left == self.counter.into() {
            (condition, right)
        } else {
            (condition.swapped(), left)
        };
        if ![left, right].contains(&self.counter.into())
            || limit.reg().is_some_and(|reg| self.changing.contains(&reg))
        {
            return None;
        }
        let own = (self.bounds)(span, self.counter);
        let other = match limit {
            Operand::Reg(reg) => (self.bounds)(span, reg),
            Operand::Const(number) => Bounds::exactly(number as i16),
        };
        let is_table = matches!(self.anchor, Anchor::Table(_));
        let condition = match condition {
            Condition::Equal | Condition::NotEqual => condition,
            _ if own.low < 0 || other.low < 0 => return None,
            _ if is_table => condition,
            Condition::Less if own.high <= other.low => Condition::NotEqual,
            Condition::GreaterOrEqual if own.high <= other.low => Condition::Equal,
            _ => return None,
        };
        Some(Comparison { condition, limit })
    }

    fn limits(&self, function: &Function) -> Vec<Operand> {
        let mut limits = Vec::new();
        for block in function.blocks.values() {
            let comparison = self.comparison(&block.terminator, block.terminator_span);
            limits.extend(
                comparison
                    .map(|found| found.limit)
                    .filter(|limit| !limits.contains(limit)),
            );
        }
        limits
    }

    /// The additions that the change saves. The sum of two constants is free, since the linker
    /// makes it.
    fn gain(&self, function: &Function, weights: &IdVec<BlockId, f64>) -> f64 {
        let is_free = |operand: Operand| {
            matches!(
                (self.anchor, operand),
                (Anchor::Table(_), Operand::Const(_))
            )
        };
        let limits = self
            .limits(function)
            .into_iter()
            .filter(|&limit| !is_free(limit))
            .count() as f64;
        let mut total = 0.0;
        for (id, block) in function.blocks.iter() {
            let (mut gain, mut has_index) = (0.0, false);
            for Inst { op, .. } in &block.instructions {
                let kind = self.classify(op);
                gain += match kind {
                    // Accesses in one block already share their sum.
                    Some(Use::Index) => f64::from(!std::mem::replace(&mut has_index, true)),
                    Some(Use::PartOfIndex(_) | Use::Sum(_)) => 1.0,
                    Some(Use::Other) => -1.25,
                    Some(Use::Increment) | None => 0.0,
                };
                if kind != Some(Use::Increment) && op.definitions().contains(&self.counter) {
                    gain -= 1.5 * limits
                        + f64::from(!matches!(*op, Op::Copy { from, .. } if is_free(from)));
                }
            }
            gain -= match self.comparison(&block.terminator, block.terminator_span) {
                Some(Comparison {
                    limit: Operand::Const(0),
                    ..
                }) => 0.9,
                None if block.terminator.uses().contains(&self.counter) => 1.25,
                _ => 0.0,
            };
            total += gain * weights[id];
        }
        total
    }

    /// Rewrites the function, and returns the pointer.
    fn apply(&self, function: &mut Function) -> Reg {
        let pointer = function.registers.push(Ty::I16);
        let limits = self.limits(function);
        let limits: Vec<(Operand, Reg)> = limits
            .into_iter()
            .map(|limit| (limit, function.registers.push(Ty::I16)))
            .collect();
        let mut rebased = BTreeSet::new();
        for id in function.blocks.ids() {
            let mut code = Vec::new();
            for Inst { mut op, span } in std::mem::take(&mut function.blocks[id].instructions) {
                let mut push = |op| code.push(Inst { op, span });
                match self.classify(&op) {
                    Some(Use::Other) => self
                        .recover(function, pointer)
                        .into_iter()
                        .for_each(&mut push),
                    Some(Use::Sum(to)) => {
                        op = Op::Copy {
                            to,
                            from: pointer.into(),
                        }
                    }
                    Some(Use::Increment) => {
                        op.definitions_mut()
                            .into_iter()
                            .for_each(|to| *to = pointer);
                        rename(&mut op, self.counter, pointer);
                    }
                    Some(Use::PartOfIndex(sum)) => {
                        rebased.insert(sum);
                        rename(&mut op, self.counter, pointer);
                    }
                    Some(Use::Index) => {
                        op.address_mut().into_iter().for_each(|address| {
                            *address = Address::held_in(pointer).plus(address.offset);
                        });
                    }
                    None => {}
                }
                let restarts = op.definitions().contains(&self.counter);
                push(op);
                if restarts {
                    let starts = limits
                        .iter()
                        .copied()
                        .chain([(self.counter.into(), pointer)]);
                    starts.for_each(|(from, to)| push(self.anchored(to, from)));
                }
            }

            let span = function.blocks[id].terminator_span;
            let mut terminator = function.blocks[id].terminator.clone();
            if let Some(Comparison { condition, limit }) = self.comparison(&terminator, span)
                && let Some(&(_, moved)) = limits.iter().find(|known| known.0 == limit)
                && let Terminator::Branch {
                    then,
                    otherwise,
                    probability,
                    ..
                } = terminator
            {
                terminator = Terminator::Branch {
                    condition,
                    ty: Ty::U16,
                    left: pointer.into(),
                    right: moved.into(),
                    then,
                    otherwise,
                    probability,
                };
            } else if terminator.uses().contains(&self.counter) {
                code.extend(
                    self.recover(function, pointer)
                        .into_iter()
                        .map(|op| Inst { op, span }),
                );
            }
            forward_copies(&mut code, pointer);
            (
                function.blocks[id].instructions,
                function.blocks[id].terminator,
            ) = (code, terminator);
        }
        for address in function
            .addresses_mut()
            .filter(|address| address.index.is_some_and(|index| rebased.contains(&index)))
        {
            address.base = Base::Absolute;
        }
        pointer
    }

    /// `to = from + anchor`.
    fn anchored(&self, to: Reg, from: Operand) -> Op {
        match (self.anchor, from) {
            (Anchor::Register(base), _) => Op::Binary {
                op: BinaryOp::Add,
                to,
                left: base.into(),
                right: from,
            },
            (Anchor::Table(table), Operand::Const(offset)) => Op::AddressOf {
                to,
                address: Address::of(Base::Global(table)).plus(offset as i32),
            },
            (Anchor::Table(table), Operand::Reg(index)) => Op::AddressOf {
                to,
                address: Address {
                    index: Some(index),
                    ..Address::of(Base::Global(table))
                },
            },
        }
    }

    /// The code that recomputes the counter from the pointer.
    fn recover(&self, function: &mut Function, pointer: Reg) -> Vec<Op> {
        let subtract = |base: Reg| Op::Binary {
            op: BinaryOp::Subtract,
            to: self.counter,
            left: pointer.into(),
            right: base.into(),
        };
        match self.anchor {
            Anchor::Register(base) => vec![subtract(base)],
            Anchor::Table(_) => {
                let base = function.registers.push(Ty::I16);
                vec![self.anchored(base, Operand::Const(0)), subtract(base)]
            }
        }
    }
}

fn rename(op: &mut Op, old: Reg, new: Reg) {
    let reads = op.inputs_mut().into_iter().filter_map(Input::reg);
    reads.filter(|reg| **reg == old).for_each(|reg| *reg = new);
}

/// Lets what reads a copy of `pointer` read that itself, for as long as the two are equal.
fn forward_copies(code: &mut [Inst], pointer: Reg) {
    let mut copy = None;
    for Inst { op, .. } in code {
        if let Some(copy) = copy {
            rename(op, copy, pointer);
        }
        match *op {
            Op::Copy { to, from } if from == pointer.into() => copy = Some(to),
            _ if op
                .definitions()
                .iter()
                .any(|&reg| reg == pointer || Some(reg) == copy) =>
            {
                copy = None;
            }
            _ => {}
        }
    }
}
