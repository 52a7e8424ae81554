//! The plan for doing each step of a loop to a strip of trips at once.

use std::collections::BTreeSet;

use sim_cray::Feature;

use super::dependence::Relation;
use super::{ALWAYS, Body, Cell, Obstacle, Requirement, Step};
use crate::fortran::tree::{Advice, Expr, Kind, Operator, Type};
use crate::target::MASK_LANES;

/// Each keeps a V register for the whole loop.
const MOST_REDUCTIONS: usize = 3;

/// Accesses, by their numbers.
type Pairs = Vec<(usize, usize)>;
/// With fewer trips, or strips shorter than this, vectors do not repay their start.
const FEWEST_TRIPS: i64 = 3;
const FEWEST_REDUCED: i64 = 12;
const SHORTEST_STRIP: i64 = 8;
/// A transfer has ended before one begins that is so many strips later.
const STRIPS_IN_FLIGHT: u64 = 3;

pub struct Plan<'t> {
    /// The most trips in a strip: a power of two.
    pub strip: u32,
    pub requirements: BTreeSet<Requirement>,
    pub cells: Vec<Cell<'t>>,
    pub cell_of: Vec<Option<usize>>,
    /// For a load, an earlier access of the same trip that has the same words in a register. A store
    /// that only some trips make counts as a load too, since it merges with what is there.
    pub sources: Vec<Option<usize>>,
    /// Accesses have the same class if one might overtake the other on its way to memory.
    pub classes: Vec<usize>,
    /// Whether no store of the loop touches an access's words.
    pub is_constant: Vec<bool>,
    /// Whether each strip must wait for the last, since `IVDEP` vouches only for the order of trips.
    pub is_fenced: bool,
    /// The largest expressions that can be worked out before the loop.
    pub invariants: Vec<&'t Expr>,
    /// The pairs of references that only the run can tell apart.
    doubts: Vec<(usize, usize)>,
}

impl<'t> Plan<'t> {
    pub fn new(body: &Body<'t>) -> Result<Self, Obstacle> {
        if body.head.advice == Advice::Scalar {
            return Err("a directive forbids it".into());
        }
        let ((cells, cell_of), count) = (body.cells()?, body.accesses.len());
        let mut plan = Self {
            strip: body.setting.target.vector_length().min(MASK_LANES),
            requirements: BTreeSet::new(),
            cells,
            cell_of,
            sources: vec![None; count],
            classes: (0..count).collect(),
            is_constant: Vec::from_iter(body.accesses.iter().map(|it| !it.is_store)),
            is_fenced: false,
            invariants: Vec::new(),
            doubts: Vec::new(),
        };
        let (ordered, relied_on) = plan.test_dependences(body)?;
        plan.check_worth(body)?;
        plan.requirements.extend(body.bounds(&relied_on)?);
        plan.order_transfers(body, &ordered);
        for step in &body.steps {
            match *step {
                Step::Assign { target, value, .. } => {
                    plan.find_invariants(
                        body,
                        value,
                        body.accesses[body.access_of(target)].is_conditional,
                    );
                }
                Step::Test {
                    guard, condition, ..
                } => plan.find_invariants(body, condition, guard != ALWAYS),
                Step::Join { .. } => {}
            }
        }
        Ok(plan)
    }

    /// What the listing says of the loop.
    pub fn describe(&self, body: &Body) -> String {
        let quote = |access: usize| body.setting.quote(body.accesses[access].reference.span);
        let mut text = "vectorised".to_owned();
        if self.strip < body.setting.target.vector_length().min(MASK_LANES) {
            text += &format!(" in strips of {}", self.strip);
        }
        if let [(one, other), rest @ ..] = &self.doubts[..] {
            let more = if rest.is_empty() {
                String::new()
            } else {
                format!(", and {} more such pairs,", rest.len())
            };
            text += &format!(
                " if {} and {}{more} prove to be apart",
                quote(*one),
                quote(*other)
            );
        }
        for cell in self.cells.iter().filter(|cell| cell.reduction.is_some()) {
            text += &format!("; {} is a reduction", quote(cell.store));
        }
        text
    }

    /// Gives the pairs that have to keep their order, and the accesses that have to keep their bounds.
    fn test_dependences(&mut self, body: &Body) -> Result<(Pairs, BTreeSet<usize>), Obstacle> {
        let (mut ordered, mut relied_on) = (Vec::new(), BTreeSet::new());
        let is_vouched_for = body.head.advice == Advice::IgnoreDependences;
        for (first, second, relation) in body.relations() {
            let (one, other) = (&body.accesses[first], &body.accesses[second]);
            let [earlier, later] = [one, other].map(|it| body.setting.quote(it.reference.span));
            match relation {
                Relation::Apart => {}
                Relation::ApartInBounds => relied_on.extend([first, second]),
                Relation::SameWord if one.is_twin(other) => {}
                Relation::ApartIf(_) | Relation::Unknown if is_vouched_for => {
                    self.is_fenced = true;
                    ordered.push((first, second));
                }
                Relation::ApartIf(requirement) => {
                    relied_on.extend(
                        matches!(requirement, Requirement::NonZero(_))
                            .then_some([first, second])
                            .into_iter()
                            .flatten(),
                    );
                    let is_twin = |a: usize, b: usize| body.accesses[a].is_twin(&body.accesses[b]);
                    let is_same = |&(a, b): &(usize, usize)| {
                        is_twin(a, first) && is_twin(b, second)
                            || is_twin(a, second) && is_twin(b, first)
                    };
                    if !self.doubts.iter().any(is_same) {
                        self.requirements.insert(requirement);
                        self.doubts.push((first, second));
                    }
                }
                Relation::Distance(trips @ 1..SHORTEST_STRIP) => {
                    let when = if trips == 1 {
                        "in the trip before".into()
                    } else {
                        format!("{trips} trips before")
                    };
                    let [does, did] = [(one, ["reads", "sets"]), (other, ["read", "set"])]
                        .map(|(it, verbs)| verbs[usize::from(it.is_store)]);
                    return Err(format!("{earlier} {does} what {later} {did} {when}"));
                }
                Relation::Distance(trips) => {
                    let stride = one
                        .offset
                        .iter()
                        .map(|it| &it.stride)
                        .filter(|it| it.as_constant().is_none());
                    self.requirements
                        .extend(stride.cloned().map(Requirement::NonZero));
                    if trips > 0 {
                        self.strip = self.strip.min(1 << trips.ilog2().min(31));
                    }
                    if trips.unsigned_abs() < STRIPS_IN_FLIGHT * u64::from(MASK_LANES) {
                        self.is_fenced |= trips > 0;
                        ordered.push((first, second));
                    }
                    (self.is_constant[first], self.is_constant[second]) = (false, false);
                }
                Relation::SameWord | Relation::Unknown => {
                    return Err(format!(
                        "{earlier} and {later} may be the same word in different trips"
                    ));
                }
            }
        }
        Ok((ordered, relied_on))
    }

    fn check_worth(&mut self, body: &Body) -> Result<(), Obstacle> {
        let setting = body.setting;
        for access in &body.accesses {
            let fault = match (&access.offset, access.is_store && access.is_conditional) {
                (None, _) if !setting.target.has(Feature::Gather) => {
                    "needs a gather or a scatter, which this machine lacks"
                }
                (None, true) => "is a scatter in only some of the trips",
                (Some(_), true) if setting.has_tasks && access.is_stream() => {
                    "is set in only some of the trips, and other tasks may set the rest"
                }
                _ => continue,
            };
            return Err(format!("{} {fault}", setting.quote(access.reference.span)));
        }
        let reductions = self
            .cells
            .iter()
            .filter(|cell| cell.reduction.is_some())
            .count();
        if reductions > MOST_REDUCTIONS {
            return Err(format!("it has more than {MOST_REDUCTIONS} reductions"));
        }
        if reductions == 0 && !body.accesses.iter().any(|it| it.is_store && !it.is_fixed()) {
            return Err("it sets no array".into());
        }
        let fewest = if reductions > 0 {
            FEWEST_REDUCED
        } else {
            FEWEST_TRIPS
        };
        let spare = body.last.clone().plus(1 - fewest, &1.into());
        match spare.as_constant() {
            Some(..0) => return Err("it has too few trips".into()),
            None if reductions > 0 => _ = self.requirements.insert(Requirement::NonNegative(spare)),
            _ => {}
        }
        Ok(())
    }

    /// A store that is chained to a load cannot overtake it. Other pairs are given one class.
    fn order_transfers(&mut self, body: &Body, ordered: &[(usize, usize)]) {
        let accesses = &body.accesses;
        let are_ordered =
            |one: usize, other: usize| ordered.contains(&(one.min(other), one.max(other)));
        for (load, access) in accesses
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_stream() && (!it.is_store || it.is_conditional))
        {
            let is_news =
                |&earlier: &usize| accesses[earlier].is_twin(access) || are_ordered(earlier, load);
            self.sources[load] = (0..load)
                .rfind(is_news)
                .filter(|&earlier| accesses[earlier].is_twin(access));
            self.is_constant[load] &= !ordered.iter().any(|pair| pair.0 == load || pair.1 == load);
        }
        for &(first, second) in ordered {
            let is_in_register = |access: usize| {
                self.sources[access].is_some() && !accesses[access].is_store
                    || accesses[access].is_fixed()
            };
            if !is_in_register(first)
                && !is_in_register(second)
                && !self.is_chained(body, first, second)
            {
                let (kept, merged) = (self.classes[first], self.classes[second]);
                self.classes
                    .iter_mut()
                    .filter(|class| **class == merged)
                    .for_each(|class| *class = kept);
            }
        }
    }

    /// Whether the value of a store is made from that of a load.
    fn is_chained(&self, body: &Body, load: usize, store: usize) -> bool {
        let accesses = &body.accesses;
        let origin =
            |access| std::iter::successors(Some(access), |&it: &usize| self.sources[it]).last();
        let operands =
            Vec::from_iter((0..store).filter(|&it| accesses[it].step == accesses[store].step));
        // What a statement function is passed, it need not use.
        let are_all_used = operands.iter().all(|&it| !accesses[it].is_store);
        let feeds = |access: usize| origin(access) == Some(load);
        !accesses[load].is_store
            && accesses[store].is_store
            && (feeds(store) || are_all_used && operands.into_iter().any(feeds))
    }

    fn find_invariants(&mut self, body: &Body, value: &'t Expr, is_conditional: bool) {
        match &value.kind {
            Kind::Word(_) => {}
            _ if self.is_invariant(body, value, is_conditional) => self.invariants.push(value),
            Kind::Let(assignments, result) => {
                let values = assignments
                    .iter()
                    .map(|(_, value)| value)
                    .chain([&**result]);
                values.for_each(|it| self.find_invariants(body, it, is_conditional));
            }
            _ => {
                let is_lazy = value.ty == Type::Logical
                    && matches!(value.kind, Kind::Apply(Operator::And | Operator::Or, _));
                for (place, part) in value.parts().iter().enumerate() {
                    self.find_invariants(body, part, is_conditional || is_lazy && place > 0);
                }
            }
        }
    }

    /// What only some trips work out is left in place if it could be a fault.
    fn is_invariant(&self, body: &Body, value: &Expr, is_conditional: bool) -> bool {
        use Operator::{Divide, Exponential, Library, Remainder, SquareRoot};
        match &value.kind {
            Kind::Word(_) => true,
            Kind::Load(reference) => {
                let number = body.access_of(reference);
                let access = &body.accesses[number];
                let is_steady = access.value.as_ref().is_none_or(|it| it.stride.is_zero());
                access.is_fixed() && self.cell_of[number].is_none() && is_steady
            }
            Kind::Apply(Divide | Remainder | SquareRoot | Exponential | Library(_), _)
                if is_conditional =>
            {
                false
            }
            Kind::Apply(_, operands) => operands
                .iter()
                .all(|it| self.is_invariant(body, it, is_conditional)),
            _ => false,
        }
    }
}
