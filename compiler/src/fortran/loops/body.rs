//! The references of a loop's body, found by running one trip on symbols.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::polynomial::{Atom, Polynomial, Progression};
use super::steps::{self, ALWAYS, Step};
use super::{Obstacle, Setting};
use crate::fortran::tree::{Bounds, Expr, Kind, Loop, Operator, Reference, Type, VariableId};

/// The dependence tests take time as the square of this.
const MOST_ACCESSES: usize = 400;
const MOST_STEPS: usize = 400;

/// One load or store, in the order of a trip.
pub struct Access<'t> {
    pub reference: &'t Reference,
    pub is_store: bool,
    /// The step that it is in. The `DO` itself stores before the first.
    pub step: Option<usize>,
    pub is_conditional: bool,
    /// Each subscript less its lower bound, where that is a progression.
    pub subscripts: Vec<Option<Progression>>,
    /// In words from the start of the variable. Without one, this is a gather or a scatter.
    pub offset: Option<Progression>,
    /// For a counter, what it holds.
    pub value: Option<Progression>,
}

impl Access<'_> {
    /// Whether it touches the same word in every trip.
    pub fn is_fixed(&self) -> bool {
        self.offset
            .as_ref()
            .is_some_and(|offset| offset.stride.is_zero())
    }

    pub fn is_stream(&self) -> bool {
        self.offset.is_some() && !self.is_fixed()
    }

    /// Whether both touch the same word within each trip.
    pub fn is_twin(&self, other: &Self) -> bool {
        self.reference.variable == other.reference.variable
            && self.offset.is_some()
            && self.offset == other.offset
    }
}

pub struct Body<'t> {
    pub setting: Setting<'t>,
    pub head: &'t Loop,
    pub steps: Vec<Step<'t>>,
    pub accesses: Vec<Access<'t>>,
    /// The integers that no trip changes, but that are not polynomials.
    pub values: Vec<&'t Expr>,
    /// The number of the last trip.
    pub last: Polynomial,
    /// The integer variables that are progressions throughout, with what each holds as a trip ends.
    pub counters: BTreeMap<VariableId, Progression>,
    by_address: HashMap<*const Reference, usize>,
    assigned: BTreeSet<VariableId>,
    /// Those that may yet prove to be counters.
    candidates: BTreeSet<VariableId>,
    step: Option<usize>,
    is_conditional: bool,
}

impl<'t> Body<'t> {
    pub fn new(setting: Setting<'t>, head: &'t Loop) -> Result<Self, Obstacle> {
        let mut body = Self {
            steps: steps::flatten(setting, &head.body)?,
            setting,
            head,
            accesses: Vec::new(),
            values: Vec::new(),
            last: Atom::Last.into(),
            counters: BTreeMap::new(),
            by_address: HashMap::new(),
            assigned: BTreeSet::new(),
            candidates: BTreeSet::new(),
            step: None,
            is_conditional: true,
        };
        if head.first.ty != Type::Integer {
            return Err("its variable is not an integer".into());
        }
        let [first, step] = [(&head.first, Atom::First), (&head.step, Atom::Step)]
            .map(|(value, atom)| body.progression(value).map_or(atom.into(), |it| it.start));
        if let [Some(first), Some(limit), Some(step)] =
            [&head.first, &head.limit, &head.step].map(Expr::as_word)
        {
            body.last = limit.wrapping_sub(first).wrapping_div(step).into();
        }
        body.find_counters(&Progression {
            start: first,
            stride: step,
        })?;
        Ok(body)
    }

    /// The access that a reference of the body makes.
    pub fn access_of(&self, reference: &Reference) -> usize {
        self.by_address[&std::ptr::from_ref(reference)]
    }

    fn find_counters(&mut self, index: &Progression) -> Result<(), Obstacle> {
        self.run_trip(index, BTreeMap::new())?;
        let variables = &self.setting.unit.variables;
        let stores = || self.accesses.iter().filter(|it| it.is_store);
        if let Some(other) = stores()
            .skip(1)
            .find(|it| it.reference.variable == self.head.variable.variable)
        {
            return Err(format!(
                "it changes its own variable, {}",
                self.setting.quote(other.reference.span)
            ));
        }
        self.assigned = stores().map(|it| it.reference.variable).collect();
        self.candidates = self.assigned.clone();
        self.candidates
            .retain(|&id| variables[id].ty == Type::Integer && variables[id].bounds.is_empty());
        stores()
            .filter(|it| it.is_conditional)
            .for_each(|it| _ = self.candidates.remove(&it.reference.variable));
        self.values.clear();
        loop {
            let entry = |&id: &VariableId| (id, Progression::fixed(Atom::Entry(id)));
            self.run_trip(index, self.candidates.iter().map(entry).collect())?;
            let inductions = self.counters.iter().filter_map(|(&id, end)| {
                let (start, stride) = (Atom::Entry(id).into(), end.start.minus(&Atom::Entry(id).into()));
                let varies = |atom: &Atom| matches!(atom, Atom::Entry(other) if self.assigned.contains(other));
                let is_steady = end.stride.is_zero() && !stride.terms().any(|(atoms, _)| atoms.iter().any(varies));
                is_steady.then_some((id, Progression { start, stride }))
            });
            self.run_trip(index, inductions.collect())?;
            let before = self.candidates.len();
            for unknown in self.accesses.iter().filter(|it| it.value.is_none()) {
                self.candidates.remove(&unknown.reference.variable);
            }
            if self.candidates.len() == before {
                return Ok(());
            }
        }
    }

    /// Lists the accesses afresh, given what some variables hold as a trip begins.
    fn run_trip(
        &mut self,
        index: &Progression,
        known: BTreeMap<VariableId, Progression>,
    ) -> Result<(), Obstacle> {
        (self.counters, self.step, self.is_conditional) = (known, None, false);
        self.accesses.clear();
        self.counters
            .insert(self.head.variable.variable, index.clone());
        self.access(&self.head.variable, true)?;
        for number in 0..self.steps.len() {
            self.step = Some(number);
            match self.steps[number] {
                _ if number == MOST_STEPS => return Err("it is too long".into()),
                Step::Assign {
                    guard,
                    target,
                    value,
                } => {
                    self.is_conditional = guard != ALWAYS;
                    self.assign(target, value)?;
                }
                Step::Test {
                    guard, condition, ..
                } => {
                    self.is_conditional = guard != ALWAYS;
                    self.visit(condition)?;
                }
                Step::Join { .. } => {}
            }
        }
        Ok(())
    }

    fn assign(&mut self, target: &'t Reference, value: &'t Expr) -> Result<(), Obstacle> {
        self.visit(value)?;
        target.subscripts.iter().try_for_each(|it| self.visit(it))?;
        if self.candidates.contains(&target.variable) {
            match self.progression(value) {
                Some(value) => self.counters.insert(target.variable, value),
                None => self.counters.remove(&target.variable),
            };
        }
        self.access(target, true)
    }

    fn visit(&mut self, value: &'t Expr) -> Result<(), Obstacle> {
        let quote = || self.setting.quote(value.span);
        match &value.kind {
            Kind::Call(_) => return Err(format!("it calls {}", quote())),
            Kind::Apply(Operator::Location, _) => {
                return Err(format!("it takes the address of {}", quote()));
            }
            _ if !value.ty.is_one_word() => {
                return Err(format!("{} is {}", quote(), value.ty.name()));
            }
            Kind::Let(assignments, result) => {
                // The temporaries are used only here, so no guard makes them any less known.
                for (temporary, value) in assignments {
                    self.assign(temporary, value)?;
                    self.accesses
                        .last_mut()
                        .expect("it has just been stored")
                        .is_conditional = false;
                }
                return self.visit(result);
            }
            Kind::Apply(Operator::And | Operator::Or, sides) if value.ty == Type::Logical => {
                self.visit(&sides[0])?;
                let outer = std::mem::replace(&mut self.is_conditional, true);
                self.visit(&sides[1])?;
                self.is_conditional = outer;
            }
            _ => value.parts().iter().try_for_each(|it| self.visit(it))?,
        }
        value
            .as_reference()
            .map_or(Ok(()), |it| self.access(it, false))
    }

    fn access(&mut self, reference: &'t Reference, is_store: bool) -> Result<(), Obstacle> {
        if self.accesses.len() == MOST_ACCESSES {
            return Err("it is too long".into());
        }
        let variable = &self.setting.unit.variables[reference.variable];
        let (mut subscripts, mut offset) = (Vec::new(), Some(Progression::default()));
        let mut stride = Some(Progression::fixed(variable.ty.words()));
        for (subscript, bounds) in reference.subscripts.iter().zip(&variable.bounds) {
            let low = Progression::fixed(bound(&bounds.low));
            let from_low = self.progression(subscript).and_then(|it| it.plus(-1, &low));
            offset = (|| offset?.plus(1, &from_low.as_ref()?.times(stride.as_ref()?)?))();
            stride = (|| stride?.times(&Progression::fixed(extent(bounds)?)))();
            subscripts.push(from_low);
        }
        self.by_address.insert(reference, self.accesses.len());
        self.accesses.push(Access {
            reference,
            is_store,
            step: self.step,
            is_conditional: self.is_conditional,
            subscripts,
            offset,
            value: self.counters.get(&reference.variable).cloned(),
        });
        Ok(())
    }

    fn progression(&mut self, value: &'t Expr) -> Option<Progression> {
        let worked_out = match &value.kind {
            _ if value.ty > Type::Integer => return None,
            Kind::Word(constant) => Some(Progression::fixed(*constant)),
            Kind::Load(Reference {
                variable,
                subscripts,
                ..
            }) if subscripts.is_empty() => {
                let entry = (!self.assigned.contains(variable))
                    .then(|| Progression::fixed(Atom::Entry(*variable)));
                self.counters.get(variable).cloned().or(entry)
            }
            Kind::Let(_, result) if self.step.is_some() => self.progression(result),
            Kind::Apply(operator, operands) => self.operation(*operator, operands),
            _ => None,
        };
        // To work out early what only some trips need might be to divide by zero.
        worked_out.or_else(|| {
            (!self.is_conditional && self.is_unchanging(value)).then(|| {
                let known = self.values.iter().position(|it| it.is_same(value));
                self.values.extend(known.is_none().then_some(value));
                Progression::fixed(Atom::Value(known.unwrap_or(self.values.len() - 1)))
            })
        })
    }

    fn operation(&mut self, operator: Operator, operands: &'t [Expr]) -> Option<Progression> {
        let mut operand = |index: usize| self.progression(&operands[index]);
        match operator {
            Operator::Retype => operand(0),
            Operator::Negate => Progression::default().plus(-1, &operand(0)?),
            Operator::Add => operand(0)?.plus(1, &operand(1)?),
            Operator::Subtract => operand(0)?.plus(-1, &operand(1)?),
            Operator::Multiply => operand(0)?.times(&operand(1)?),
            _ => None,
        }
    }

    fn is_unchanging(&self, value: &Expr) -> bool {
        let is_own = value
            .as_reference()
            .is_some_and(|it| self.assigned.contains(&it.variable));
        !is_own
            && !matches!(value.kind, Kind::Let(..))
            && value.parts().iter().all(|it| self.is_unchanging(it))
    }
}

fn bound(value: &Expr) -> Polynomial {
    match value.as_reference() {
        Some(temporary) => Atom::Entry(temporary.variable).into(),
        None => value
            .as_word()
            .expect("a bound is a constant or a temporary")
            .into(),
    }
}

/// The elements along one dimension, unless it ends in `*`.
pub fn extent(bounds: &Bounds) -> Option<Polynomial> {
    Some(
        bound(bounds.high.as_ref()?)
            .minus(&bound(&bounds.low))
            .plus(1, &1.into()),
    )
}
