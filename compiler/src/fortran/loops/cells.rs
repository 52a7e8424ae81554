//! The words that every trip of a loop assigns. Each must become a vector, or a reduction.

use std::collections::{BTreeMap, BTreeSet};

use super::steps::{ALWAYS, Step};
use super::{Body, Obstacle};
use crate::fortran::tree::{Expr, Kind, Operator, Type};

pub struct Cell<'t> {
    /// Its last store in a trip.
    pub store: usize,
    /// Absent if each trip sets it before using it.
    pub reduction: Option<Reduction<'t>>,
}

pub struct Reduction<'t> {
    pub operator: Operator,
    pub ty: Type,
    /// For each step that updates it, what is brought in, and whether each is subtracted.
    pub terms: BTreeMap<usize, Vec<(&'t Expr, bool)>>,
}

impl<'t> Body<'t> {
    /// The cells, and the one that each access touches.
    pub fn cells(&self) -> Result<(Vec<Cell<'t>>, Vec<Option<usize>>), Obstacle> {
        let (mut cells, mut cell_of) = (Vec::new(), vec![None; self.accesses.len()]);
        for (store, access) in self.accesses.iter().enumerate().rev() {
            if access.is_store
                && access.is_fixed()
                && access.value.is_none()
                && cell_of[store].is_none()
            {
                let twins = cell_of
                    .iter_mut()
                    .zip(&self.accesses)
                    .filter(|(_, it)| it.is_twin(access));
                twins.for_each(|(cell, _)| *cell = Some(cells.len()));
                cells.push(Cell {
                    store,
                    reduction: None,
                });
            }
        }
        for (cell, load) in self.carried(&cell_of) {
            let reduction = self.reduction(cell, &cell_of).ok_or_else(|| {
                let [load, store] = [load, cells[cell].store]
                    .map(|it| self.setting.quote(self.accesses[it].reference.span));
                format!("{load} needs the value that an earlier trip gave {store}")
            })?;
            cells[cell].reduction = Some(reduction);
        }
        Ok((cells, cell_of))
    }

    /// The cells that some trip may read before it sets them, each with the first such load.
    fn carried(&self, cell_of: &[Option<usize>]) -> BTreeMap<usize, usize> {
        let (mut set, mut carried) = (BTreeMap::from([(ALWAYS, BTreeSet::new())]), BTreeMap::new());
        for (number, step) in self.steps.iter().enumerate() {
            let (guard, outcomes) = match step {
                Step::Assign { guard, .. } => (guard, vec![*guard]),
                Step::Test {
                    guard,
                    then,
                    otherwise,
                    ..
                } => (guard, vec![*then, *otherwise]),
                Step::Join { from, to } => {
                    let shared = from
                        .iter()
                        .map(|guard| set[guard].clone())
                        .reduce(|one, other| &one & &other);
                    set.insert(*to, shared.unwrap_or_default());
                    continue;
                }
            };
            let mut known = set[guard].clone();
            for (index, access) in self
                .accesses
                .iter()
                .enumerate()
                .filter(|(_, it)| it.step == Some(number))
            {
                match cell_of[index] {
                    Some(cell) if access.is_store => _ = known.insert(cell),
                    Some(cell) if !known.contains(&cell) => {
                        _ = carried.entry(cell).or_insert(index);
                    }
                    _ => {}
                }
            }
            set.extend(outcomes.into_iter().map(|guard| (guard, known.clone())));
        }
        carried
    }

    /// The reduction that a cell is, if all that touches it is `S = S + ...` or the like.
    fn reduction(&self, cell: usize, cell_of: &[Option<usize>]) -> Option<Reduction<'t>> {
        let is_cell = |reference| cell_of[self.access_of(reference)] == Some(cell);
        let (mut terms, mut operations) = (BTreeMap::new(), Vec::new());
        for (number, step) in self.steps.iter().enumerate() {
            if let Step::Assign { target, value, .. } = *step
                && is_cell(target)
            {
                let found = path(
                    value,
                    &|it| it.as_reference().is_some_and(is_cell),
                    &mut operations,
                );
                terms.insert(number, found.filter(|terms| !terms.is_empty())?);
            }
        }
        let &(operator, ty) = operations.first()?;
        let is_uniform = operations.iter().all(|&(other, other_ty)| {
            other == operator && (other_ty == Type::Real) == (ty == Type::Real)
        });
        let touches = cell_of.iter().filter(|&&it| it == Some(cell)).count();
        (is_uniform && touches == 2 * terms.len()).then_some(Reduction {
            operator,
            ty,
            terms,
        })
    }
}

/// The other operands on the way down to the accumulator, whose operations are added to `operations`.
fn path<'t>(
    value: &'t Expr,
    is_accumulator: &dyn Fn(&'t Expr) -> bool,
    operations: &mut Vec<(Operator, Type)>,
) -> Option<Vec<(&'t Expr, bool)>> {
    use Operator::{Add, And, Greatest, Least, Multiply, Or, Retype, Subtract, Xor};
    let (operator, sides, operands) = match &value.kind {
        _ if is_accumulator(value) => return Some(Vec::new()),
        Kind::Apply(Retype, operands) => return path(&operands[0], is_accumulator, operations),
        Kind::Apply(Subtract, operands) => (Subtract, 1, operands),
        Kind::Apply(operator @ (Add | Multiply | Least | Greatest | And | Or | Xor), operands) => {
            (*operator, 2, operands)
        }
        _ => return None,
    };
    (0..sides).find_map(|side| {
        let mut terms = path(&operands[side], is_accumulator, operations)?;
        terms.push((&operands[1 - side], operator == Subtract));
        operations.push((if operator == Subtract { Add } else { operator }, value.ty));
        Some(terms)
    })
}
