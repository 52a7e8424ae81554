//! A vectorised loop by its [plan](crate::fortran::loops::vectorise). The short strip comes first.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::control::Count;
use super::fast::Entered;
use super::lanes::{Mask, one};
use super::place::Place;
use super::{Lowerer, WORD, ZERO, spill};
use crate::fortran::loops::vectorise::Plan;
use crate::fortran::loops::{ALWAYS, Progression, Reduction, Step};
use crate::fortran::tree::{Expr, Operator, Reference, Role, Type};
use crate::ir::BinaryOp::{Add, And, Or, ShiftLeft, Subtract};
use crate::ir::Operand::Const;
use crate::ir::{
    Address, Base, Cause, Condition, Id, Intrinsic, Operand, Reg, Region, Stride, UnaryOp,
};
use crate::target::MASK_LANES;

/// So many partial results of a reduction are joined in scalar registers.
const FOLDED_LANES: u32 = 4;

pub struct Strip<'p> {
    entered: Rc<Entered<'p>>,
    plan: Rc<Plan<'p>>,
    invariants: HashMap<*const Expr, Operand>,
    /// What each access has loaded or stored.
    words: Vec<Option<Operand>>,
    regions: Vec<Region>,
    cells: Vec<CellState>,
    counters: BTreeMap<Progression, Operand>,
    /// The number of the strip's first trip, and the mask of all its lanes.
    trip: Operand,
    lanes: Operand,
    /// The vectors that can be loaded again, and so need not be saved.
    reloadable: Vec<Reg>,
}

#[derive(Clone, Copy)]
struct CellState {
    /// What the word held before the loop, and then what the latest trip has left in it.
    result: Reg,
    /// The vector of this strip, or the partial results of a reduction.
    value: Option<Operand>,
    /// The lanes that have been set, if that is not all of them.
    written: Option<Mask>,
}

impl Strip<'_> {
    pub fn invariant(&self, value: &Expr) -> Option<Operand> {
        self.invariants.get(&std::ptr::from_ref(value)).copied()
    }
}

impl<'p> Lowerer<'_, 'p> {
    fn state(&mut self) -> &mut Strip<'p> {
        self.strip.as_mut().expect("this is in a vectorised loop")
    }

    fn context(&mut self) -> (Rc<Entered<'p>>, Rc<Plan<'p>>) {
        (
            Rc::clone(&self.state().entered),
            Rc::clone(&self.state().plan),
        )
    }

    pub(super) fn vector_loop(&mut self, entered: Entered<'p>, plan: Plan<'p>, count: Count) {
        let (entered, plan, span) = (Rc::new(entered), Rc::new(plan), self.ir.span);
        let (index, full) = (self.index_type(), Const(plan.strip.into()));
        let trips = self.scalar(Add, index, entered.last, Const(1));
        let odd = self.scalar(And, index, entered.last, Const((plan.strip - 1).into()));
        let first = self.scalar(Add, index, odd, Const(1));
        let [left, length, trip] = [trips, first, ZERO].map(|it| self.ir.copy(index, it));
        self.length = full;
        self.begin_strips(&entered, &plan);
        self.ir.effect(Intrinsic::OrderVectors, None);

        let top = self.ir.block();
        self.ir.enter(top);
        if plan.is_fenced {
            self.ir.effect(Intrinsic::OrderVectors, None);
        }
        let unused = self.scalar(Subtract, index, Const(MASK_LANES.into()), length.into());
        (self.state().trip, self.state().lanes) = (
            self.widened(trip.into()),
            self.ir.binary(ShiftLeft, WORD, Const(-1), unused),
        );
        self.length = length.into();
        self.run_steps();
        self.ir.span = span;
        self.advance(&entered, length.into());
        self.ir.update(Add, trip, length.into());
        self.ir.update(Subtract, left, length.into());
        self.ir.assign(length, full);
        self.ir
            .unless((Condition::Equal, index, left.into(), ZERO), top);

        let strip = self.strip.take().expect("the loop has its state");
        let reductions = strip
            .cells
            .iter()
            .zip(&plan.cells)
            .filter(|(_, cell)| cell.reduction.is_some());
        let kept = Vec::from_iter(reductions.filter_map(|(state, _)| state.value?.reg()));
        let registers = spill::Registers {
            kept: &kept,
            reloadable: &strip.reloadable,
            length: plan.strip,
        };
        spill::fit(&mut self.ir.function, top.index(), registers, || {
            self.linkage.new_region()
        });
        self.end_strips(&strip);
        self.count_off(count, trips);
    }

    /// Works out all that is the same in every strip. A scalar load in one would wait for every port.
    fn begin_strips(&mut self, entered: &Rc<Entered<'p>>, plan: &Rc<Plan<'p>>) {
        let (accesses, first) = (&entered.body.accesses, 0.into());
        let words = (0..accesses.len()).map(|number| {
            let access = &accesses[number];
            let is_read =
                access.is_fixed() && plan.cell_of[number].is_none() && access.value.is_none();
            is_read.then(|| {
                let place = self.place_in(entered, number, &first);
                self.read(place, 0)
            })
        });
        let words = words.collect();
        let cells = plan.cells.iter().map(|cell| {
            let result = self.ir.copy(WORD, ZERO);
            if cell.reduction.is_some() || accesses[cell.store].is_conditional {
                let place = self.place_in(entered, cell.store, &first);
                let before = self.read(place, 0);
                self.ir.assign(result, before);
            }
            let value = cell
                .reduction
                .as_ref()
                .map(|it| self.splat(identity(it, result)).into());
            CellState {
                result,
                value,
                written: None,
            }
        });
        let cells = cells.collect();
        let regions = Vec::from_iter(accesses.iter().map(|_| self.linkage.new_region()));
        self.strip = Some(Strip {
            entered: Rc::clone(entered),
            plan: Rc::clone(plan),
            invariants: HashMap::new(),
            words,
            regions: plan.classes.iter().map(|&class| regions[class]).collect(),
            cells,
            counters: BTreeMap::new(),
            trip: ZERO,
            lanes: ZERO,
            reloadable: Vec::new(),
        });
        for &value in &plan.invariants {
            self.ir.span = value.span;
            let word = self.word(value);
            self.state().invariants.insert(value, word);
        }
    }

    /// Leaves each variable as the last trip would have.
    fn end_strips(&mut self, strip: &Strip<'p>) {
        let (entered, body) = (&strip.entered, &strip.entered.body);
        let is_seen = |variable| self.unit.variables[variable].role != Role::Temporary;
        let counters = Vec::from_iter(
            body.counters
                .iter()
                .filter(|&(&variable, _)| is_seen(variable)),
        );
        let cells = strip.plan.cells.iter().zip(&strip.cells);
        let cells = Vec::from_iter(
            cells.filter(|(cell, _)| is_seen(body.accesses[cell.store].reference.variable)),
        );
        for (cell, state) in cells {
            let mut result = state.result.into();
            if let (Some(reduction), Some(partial)) = (&cell.reduction, state.value) {
                let all = self.fold(reduction, partial, strip.plan.strip);
                result = self.apply(reduction.operator, reduction.ty, result, all);
            }
            let place = self.place_in(entered, cell.store, &0.into());
            self.write(place, 0, result);
        }
        for (&variable, value) in counters {
            let (place, value) = (
                self.whole(variable),
                self.evaluate(entered, &value.at(&body.last), WORD),
            );
            self.write(place, 0, value);
        }
    }

    /// Joins the upper half of the lanes to the lower, by way of memory, until few are left.
    fn fold(&mut self, reduction: &Reduction, mut partial: Operand, mut width: u32) -> Operand {
        let (buffer, next) = (
            Address::of(Base::Slot(self.slot("partial", width))),
            Stride::Linear(Const(1)),
        );
        while width > FOLDED_LANES {
            self.length = Const(width.into());
            self.store_vector(partial, buffer, next, Region::Unknown);
            width /= 2;
            self.length = Const(width.into());
            let upper = self.load_vector(buffer.plus(width as i32), next, Region::Unknown);
            partial = self.apply(reduction.operator, reduction.ty, partial, upper.into());
        }
        let mut words =
            Vec::from_iter((0..width).map(|lane| self.lane(partial, Const(lane.into()))));
        while let [one, other, ..] = words[..] {
            words.drain(..2);
            words.push(self.apply(reduction.operator, reduction.ty, one, other));
        }
        words[0]
    }

    fn run_steps(&mut self) {
        let ((entered, plan), mut masks) = (self.context(), BTreeMap::new());
        for (number, step) in entered.body.steps.iter().enumerate() {
            match *step {
                Step::Assign {
                    guard,
                    target,
                    value,
                } => {
                    (self.mask, self.ir.span) = (masks.get(&guard).copied(), target.span);
                    let cell = plan.cell_of[entered.body.access_of(target)];
                    match cell.and_then(|cell| Some((cell, plan.cells[cell].reduction.as_ref()?))) {
                        Some((cell, reduction)) => {
                            self.accumulate(cell, reduction, &reduction.terms[&number]);
                        }
                        None => self.assign_lanes(target, value),
                    }
                }
                Step::Test {
                    guard,
                    condition,
                    then,
                    otherwise,
                } => {
                    (self.mask, self.ir.span) = (masks.get(&guard).copied(), condition.span);
                    let holds = self.lanes_where(condition);
                    let fails = self.inverse(holds);
                    masks.extend(
                        [(then, holds), (otherwise, fails)]
                            .map(|(guard, mask)| (guard, self.within(self.mask, mask))),
                    );
                }
                Step::Join { to: ALWAYS, .. } => {}
                Step::Join { ref from, to } => {
                    let joined = from
                        .iter()
                        .map(|guard| masks[guard])
                        .reduce(|one, other| self.combine(Or, one, other));
                    masks.extend(joined.map(|mask| (to, mask)));
                }
            }
        }
        self.mask = None;
    }

    /// The partial results always have a whole strip's lanes, so the terms are padded to that.
    fn accumulate(&mut self, cell: usize, reduction: &Reduction, terms: &[(&'p Expr, bool)]) {
        let (operator, ty, [(first, is_subtracted), rest @ ..]) =
            (reduction.operator, reduction.ty, terms)
        else {
            unreachable!("a reduction brings something in");
        };
        let joins = |is_unlike: bool| {
            if is_unlike {
                Operator::Subtract
            } else {
                operator
            }
        };
        let mut term = self.word(first);
        for (next, is_also_subtracted) in rest {
            let next = self.word(next);
            term = self.apply(joins(is_subtracted != is_also_subtracted), ty, term, next);
        }
        let (state, bits, strip) = (
            self.state().cells[cell],
            self.state().lanes,
            self.state().plan.strip,
        );
        let mask = self.mask.take();
        let mask = self.within(
            mask,
            Mask {
                bits,
                is_uniform: false,
            },
        );
        let length = std::mem::replace(&mut self.length, Const(strip.into()));
        let term = self.select(mask, term, identity(reduction, state.result));
        let partial = state
            .value
            .and_then(Operand::reg)
            .expect("a reduction has its vector");
        self.apply(joins(*is_subtracted), ty, partial.into(), term);
        self.ir.retarget(partial);
        self.length = length;
    }

    pub(super) fn load_lanes(&mut self, reference: &'p Reference) -> Operand {
        let (entered, plan) = self.context();
        let number = entered.body.access_of(reference);
        let word = match (&entered.body.accesses[number].value, plan.cell_of[number]) {
            (Some(counter), _) => self.counter(counter),
            (_, Some(cell)) => self.state().cells[cell]
                .value
                .expect("a cell is set before it is read"),
            _ if let Some(known) = self.state().words[plan.sources[number].unwrap_or(number)] => {
                known
            }
            _ => {
                let ((address, stride), region) =
                    (self.lanes_of(number), self.state().regions[number]);
                let vector = self.load_vector(address, stride, region);
                let is_reloadable = plan.is_constant[number] && matches!(stride, Stride::Linear(_));
                self.state()
                    .reloadable
                    .extend(is_reloadable.then_some(vector));
                vector.into()
            }
        };
        *self.state().words[number].insert(word)
    }

    /// The values of a progression in this strip.
    fn counter(&mut self, counter: &Progression) -> Operand {
        if let Some(&known) = self.state().counters.get(counter) {
            return known;
        }
        let (entered, trip) = (self.context().0, self.state().trip);
        let [start, stride] =
            [&counter.start, &counter.stride].map(|it| self.evaluate(&entered, it, WORD));
        if stride == ZERO {
            return start;
        }
        let numbers = self
            .linkage
            .constant((0..MASK_LANES.into()).collect(), self.ir.span);
        let lanes = self.load_vector(numbers, Stride::Linear(Const(1)), Region::Constant);
        let (passed, ramp) = (
            self.multiply(trip, stride),
            self.multiply(lanes.into(), stride),
        );
        let first = self.integer(Add, start, passed);
        let values = self.integer(Add, first, ramp);
        *self
            .state()
            .counters
            .entry(counter.clone())
            .or_insert(values)
    }

    /// Where the lanes of an access are. Those of a gather that are masked off read the first element.
    fn lanes_of(&mut self, number: usize) -> (Address, Stride) {
        let entered = self.context().0;
        let access = &entered.body.accesses[number];
        if access.is_stream() {
            let (address, stride) = self.stream_address(&entered, number, 0);
            return (address, Stride::Linear(stride));
        }
        let (reference, variable) = (
            access.reference,
            &self.unit.variables[access.reference.variable],
        );
        let (mut offsets, mut stride) = (ZERO, Const(variable.ty.words()));
        for (subscript, bounds) in reference.subscripts.iter().zip(&variable.bounds) {
            let (value, strip) = (self.word(subscript), self.strip.take());
            let (low, extent) = (self.word(&bounds.low), self.extent(bounds, WORD));
            self.strip = strip;
            let from_low = self.integer(Subtract, value, low);
            let from_low = self
                .mask
                .map_or(from_low, |mask| self.select(mask, from_low, ZERO));
            if self.linkage.program.is_checked {
                let last = extent.map(|extent| self.integer(Subtract, extent, Const(1)));
                let room = last.map(|last| self.integer(Subtract, last, from_low));
                let margins = room.map_or(from_low, |room| self.integer(Or, from_low, room));
                self.require_non_negative(margins, Cause::Subscript(reference.span));
            }
            let term = self.multiply(from_low, stride);
            offsets = self.integer(Add, offsets, term);
            stride = self.multiply(stride, extent.unwrap_or(ZERO));
        }
        let Place::Memory(start) = self.whole(reference.variable) else {
            unreachable!("an array is in memory");
        };
        (start, Stride::Indexed(self.splat(offsets)))
    }

    pub(super) fn assign_lanes(&mut self, target: &'p Reference, value: &'p Expr) {
        let (entered, plan) = self.context();
        let number = entered.body.access_of(target);
        if entered.body.accesses[number].value.is_some() {
            return;
        }
        let mut word = self.word(value);
        if let Some(cell) = plan.cell_of[number] {
            return self.assign_cell(cell, word, plan.cells[cell].store == number);
        }
        let ((address, stride), region) = (self.lanes_of(number), self.state().regions[number]);
        if let Some(mask) = self.mask {
            let before = plan.sources[number].and_then(|source| self.state().words[source]);
            let is_alone = self
                .state()
                .regions
                .iter()
                .filter(|&&it| it == region)
                .count()
                == 1;
            let region = if is_alone && !plan.is_fenced {
                self.linkage.new_region()
            } else {
                region
            };
            let before = before.unwrap_or_else(|| self.load_vector(address, stride, region).into());
            word = self.select(mask, word, before);
        }
        self.store_vector(word, address, stride, region);
        self.state().words[number] = Some(word);
    }

    fn assign_cell(&mut self, cell: usize, mut word: Operand, is_last: bool) {
        let before = self.state().cells[cell];
        let written = match (self.mask, before.value) {
            (Some(mask), Some(value)) => {
                word = self.select(mask, word, value);
                before
                    .written
                    .map(|written| self.combine(Or, written, mask))
            }
            (mask, _) => mask,
        };
        self.state().cells[cell] = CellState {
            value: Some(word),
            written,
            ..before
        };
        if !is_last {
            return;
        }
        let index = self.index_type();
        let last = match written {
            None => {
                let lane = self.scalar(Subtract, index, self.length, Const(1));
                self.lane(word, lane)
            }
            Some(written) => {
                let lanes = self.state().lanes;
                let set = self.scalar(And, WORD, written.bits, lanes);
                let negated = self.scalar(Subtract, WORD, ZERO, set);
                let lowest = self.scalar(And, WORD, set, negated);
                let lane = self.ir.unary(UnaryOp::LeadingZeros, WORD, index, lowest);
                let lane = self.scalar(And, index, lane, Const((MASK_LANES - 1).into()));
                let (latest, is_set) = (
                    self.lane(word, lane),
                    self.compare_lanes(Condition::NotEqual, Type::Integer, set, ZERO),
                );
                self.select(is_set, latest, before.result.into())
            }
        };
        self.ir.assign(before.result, last);
    }
}

/// What a reduction may bring in without changing its result.
fn identity(reduction: &Reduction, initial: Reg) -> Operand {
    match reduction.operator {
        Operator::Add | Operator::Xor => ZERO,
        Operator::Multiply => one(reduction.ty),
        _ => initial.into(),
    }
}
