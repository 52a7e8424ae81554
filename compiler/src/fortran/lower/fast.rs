//! The way into a loop's fast form: its atoms, its requirements, and the addresses that it steps along.

use std::collections::{BTreeMap, BTreeSet};

use super::control::Count;
use super::place::Place;
use super::{Lowerer, WORD, ZERO};
use crate::fortran::loops::{
    Atom, Body, Polynomial, Progression, Requirement, Setting, unroll, vectorise,
};
use crate::fortran::tree::{Advice, Loop, VariableId};
use crate::ir::BinaryOp::{Add, And, Divide, Multiply, Or, Subtract};
use crate::ir::{Address, BlockId, Condition, Operand, Reg, Ty};

/// A loop whose requirements have been met.
pub struct Entered<'p> {
    pub body: Body<'p>,
    atoms: BTreeMap<Atom, Operand>,
    /// The number of the last trip, in an address register.
    pub last: Operand,
    /// The index that streams with a like offset share, and what each trip adds to it. For a dummy it
    /// is a whole address.
    cursors: BTreeMap<(Option<VariableId>, Progression), (Reg, Operand)>,
}

impl<'p> Lowerer<'_, 'p> {
    /// Writes the fast form of a loop that has trips, if there is one. That goes to `finish` when no
    /// trips are left, and otherwise falls through.
    pub(super) fn fast_loop(&mut self, head: &'p Loop, count: Count, finish: BlockId) {
        let (checked, span) = (self.linkage.checked, self.ir.span);
        if head.advice == Advice::Implied || !checked.optimises {
            return;
        }
        let setting = Setting {
            id: self.id,
            unit: self.unit,
            storage: checked.storage,
            aliasing: checked.aliasing,
            target: self.linkage.program.target,
            is_checked: self.linkage.program.is_checked,
            has_tasks: checked.has_tasks,
            sources: checked.sources,
        };
        let slow = self.ir.block();
        let outcome = Body::new(setting, head).and_then(|body| {
            let plan = match checked.vectorises {
                true => vectorise::Plan::new(&body),
                false => Err("vectorising is turned off".into()),
            };
            let outcome = plan
                .as_ref()
                .map(|plan| plan.describe(&body))
                .map_err(String::clone);
            if let Ok(plan) = plan {
                let entered = self.enter_fast(body, &plan.requirements, count, slow);
                self.vector_loop(entered, plan, count);
                self.ir.jump(finish);
            } else if let Some(plan) = unroll::Plan::new(&body) {
                let entered = self.enter_fast(body, &plan.requirements, count, slow);
                self.unrolled_loop(&entered, &plan, count, slow);
                self.ir.unless(
                    (Condition::GreaterOrEqual, WORD, count.left.into(), ZERO),
                    finish,
                );
            }
            outcome
        });
        self.ir.enter(slow);
        let remark = outcome.unwrap_or_else(|obstacle| format!("scalar: {obstacle}"));
        self.linkage
            .program
            .remarks
            .insert((span.file, span.bytes().start), (span, remark));
    }

    fn enter_fast(
        &mut self,
        body: Body<'p>,
        requirements: &BTreeSet<Requirement>,
        count: Count,
        slow: BlockId,
    ) -> Entered<'p> {
        let index = self.index_type();
        let spare = self.scalar(
            Subtract,
            WORD,
            count.left.into(),
            Operand::Const(index.sign_bit() - 1),
        );
        self.ir.unless((Condition::Less, WORD, spare, ZERO), slow);
        let mut last = self.narrowed(count.left.into());
        if count.pace != Operand::Const(1) {
            let spare = self.scalar(Subtract, WORD, count.pace, Operand::Const(index.sign_bit()));
            self.ir.unless((Condition::Less, WORD, spare, ZERO), slow);
            let pace = self.narrowed(count.pace);
            last = self.ir.binary(Divide, index, last, pace);
        }
        let mut entered = Entered {
            atoms: self.atoms(&body, requirements, count, last),
            body,
            last,
            cursors: BTreeMap::new(),
        };
        // Whatever fails leaves a sign.
        let mut failures = ZERO;
        for requirement in requirements {
            let sign = match requirement {
                Requirement::NonNegative(value) => self.evaluate(&entered, value, WORD),
                Requirement::NonZero(value) => {
                    let value = self.evaluate(&entered, value, WORD);
                    self.ir
                        .unless((Condition::NotEqual, WORD, value, ZERO), slow);
                    continue;
                }
                Requirement::Disjoint(one, other) => self.overlap(&entered, [*one, *other]),
            };
            failures = if failures == ZERO {
                sign
            } else {
                self.scalar(Or, WORD, failures, sign)
            };
        }
        self.ir
            .unless((Condition::GreaterOrEqual, WORD, failures, ZERO), slow);
        for access in
            (0..entered.body.accesses.len()).filter(|&it| entered.body.accesses[it].is_stream())
        {
            let (start, key, _) = self.stream(&entered.body, access);
            if !entered.cursors.contains_key(&key) {
                let [offset, stride] =
                    [&key.1.start, &key.1.stride].map(|it| self.evaluate(&entered, it, index));
                let first = self.scalar(Add, index, start.index.map_or(ZERO, Operand::Reg), offset);
                entered
                    .cursors
                    .insert(key, (self.ir.copy(index, first), stride));
            }
        }
        entered
    }

    /// The atoms that the loop may need. They are all read now, before anything changes.
    fn atoms(
        &mut self,
        body: &Body<'p>,
        requirements: &BTreeSet<Requirement>,
        count: Count,
        last: Operand,
    ) -> BTreeMap<Atom, Operand> {
        let progressions = body
            .accesses
            .iter()
            .flat_map(|it| it.offset.iter().chain(&it.value));
        let required = requirements
            .iter()
            .filter_map(|requirement| match requirement {
                Requirement::NonNegative(value) | Requirement::NonZero(value) => Some(value),
                Requirement::Disjoint(..) => None,
            });
        let polynomials = progressions
            .flat_map(|it| [&it.start, &it.stride])
            .chain(required)
            .chain([&body.last]);
        let atoms = BTreeSet::from_iter(
            polynomials
                .flat_map(Polynomial::terms)
                .flat_map(|(atoms, _)| atoms),
        );
        let values = atoms.into_iter().map(|&atom| {
            let value = match atom {
                Atom::Last => self.widened(last),
                Atom::First => self.ir.copy(WORD, count.next.into()).into(),
                Atom::Step => count.step,
                Atom::Value(number) => self.word(body.values[number]),
                Atom::Entry(variable) => {
                    let place = self.whole(variable);
                    self.read(place, 0)
                }
            };
            (atom, value)
        });
        values.collect()
    }

    pub(super) fn evaluate(&mut self, entered: &Entered, value: &Polynomial, ty: Ty) -> Operand {
        let (rest, constant) = value.split();
        let sum = rest.terms().fold(ZERO, |sum, (atoms, multiple)| {
            let product = atoms.iter().fold(
                Operand::Const(ty.wrap(multiple.wrapping_abs())),
                |product, atom| {
                    let factor = if ty == WORD {
                        entered.atoms[atom]
                    } else {
                        self.narrowed(entered.atoms[atom])
                    };
                    self.scalar(Multiply, ty, factor, product)
                },
            );
            self.scalar(if multiple < 0 { Subtract } else { Add }, ty, sum, product)
        });
        self.scalar(Add, ty, sum, Operand::Const(ty.wrap(constant)))
    }

    /// The place that an access with an offset has in some trip.
    pub(super) fn place_in(
        &mut self,
        entered: &Entered,
        access: usize,
        trip: &Polynomial,
    ) -> Place {
        let access = &entered.body.accesses[access];
        let offset = access.offset.as_ref().expect("this is no gather").at(trip);
        let offset = self.evaluate(entered, &offset, self.index_type());
        self.offset_into(access.reference.variable, offset)
    }

    /// A word that is negative unless both ends of one access lie above both ends of the other.
    fn overlap(&mut self, entered: &Entered, accesses: [usize; 2]) -> Operand {
        let [one, other] = accesses.map(|access| {
            [&0.into(), &entered.body.last].map(|trip| match self.place_in(entered, access, trip) {
                Place::Memory(address) => {
                    let address = self.ir.address_of(self.index_type(), address);
                    self.widened(address)
                }
                // Nothing else can touch a register.
                Place::Variable(_) | Place::Register(_) => Operand::Const(-1),
            })
        });
        let [below, above] = [(one, other), (other, one)].map(|(low, high)| {
            let pairs = low.into_iter().flat_map(|low| high.map(|high| (low, high)));
            let gaps =
                Vec::from_iter(pairs.map(|(low, high)| self.scalar(Subtract, WORD, low, high)));
            gaps.into_iter()
                .reduce(|all, gap| self.scalar(And, WORD, all, gap))
                .unwrap_or(ZERO)
        });
        let apart = self.scalar(Or, WORD, below, above);
        self.scalar(Subtract, WORD, Operand::Const(-1), apart)
    }

    /// A stream's variable, the key of its cursor, and what it adds to that.
    fn stream(
        &mut self,
        body: &Body,
        access: usize,
    ) -> (Address, (Option<VariableId>, Progression), i64) {
        let (variable, offset) = (
            body.accesses[access].reference.variable,
            &body.accesses[access].offset,
        );
        let (Place::Memory(start), Some(offset)) = (self.whole(variable), offset) else {
            unreachable!("a stream runs through an array");
        };
        let (rest, constant) = offset.start.split();
        let shared = Progression {
            start: rest,
            ..offset.clone()
        };
        (start, (start.index.map(|_| variable), shared), constant)
    }

    /// The address of a stream so many trips after its cursor, and its stride.
    pub(super) fn stream_address(
        &mut self,
        entered: &Entered,
        access: usize,
        trips: i64,
    ) -> (Address, Operand) {
        let (start, key, constant) = self.stream(&entered.body, access);
        let (cursor, stride) = entered.cursors[&key];
        let ahead = if trips == 0 {
            ZERO
        } else {
            self.scalar(Multiply, self.index_type(), stride, Operand::Const(trips))
        };
        let address = Address {
            index: Some(cursor),
            ..start
        }
        .plus(self.index_type().wrap(constant) as i32);
        (self.indexed(address, ahead), stride)
    }

    pub(super) fn advance(&mut self, entered: &Entered, trips: Operand) {
        for &(cursor, stride) in entered.cursors.values() {
            let words = self.scalar(Multiply, self.index_type(), trips, stride);
            self.ir.update(Add, cursor, words);
        }
    }

    /// Moves a loop's count on by some trips, which are in an address register.
    pub(super) fn count_off(&mut self, count: Count, trips: Operand) {
        let trips = self.widened(trips);
        for (op, register, each) in [
            (Add, count.next, count.step),
            (Subtract, count.left, count.pace),
        ] {
            let all = self.scalar(Multiply, WORD, trips, each);
            self.ir.update(op, register, all);
        }
    }
}
