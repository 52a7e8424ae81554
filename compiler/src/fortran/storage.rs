//! Where each variable lives: `COMMON`, `EQUIVALENCE` and `DATA`.
//!
//! A `DOUBLE PRECISION` value has one word, as under the `-dp` with which Crays ran other machines'
//! programs. But a program that lays such values over other types relies on the standard's two, and
//! is given them, unless it also says `REAL*8`, which is one word and may be meant as the same type.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::procedures::{Body, Directory};
use super::syntax::Name;
use super::tree::{
    Argument, Callee, Element, Role, Type, Unit, UnitId, UnitKind, Variable, VariableId,
};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::ir::{IdVec, define_ids};

define_ids! {
    /// A piece of storage: a common block, or local variables that overlap.
    AreaId;
}

pub const WORD_BYTES: i64 = 8;

pub struct Area {
    pub name: Name,
    /// The unit whose own it is. A common block has none.
    pub owner: Option<UnitId>,
    pub bytes: i64,
    /// Whether each task has a copy.
    pub is_private: bool,
    /// The words that are not zero at the start.
    pub initial: BTreeMap<u32, i64>,
}

/// So many bytes into an area.
pub type Home = (AreaId, i64);

pub struct Storage {
    pub areas: IdVec<AreaId, Area>,
    /// A dummy has no home, nor has a variable for which registers will do.
    pub homes: IdVec<UnitId, IdVec<VariableId, Option<Home>>>,
    double_words: i64,
    most_bytes: i64,
    commons: BTreeMap<Rc<str>, AreaId>,
}

impl Storage {
    /// With `has_tasks`, what is neither saved nor the main program's is private to each task.
    pub fn new(
        units: &IdVec<UnitId, Unit>,
        directory: &Directory,
        has_tasks: bool,
        memory_words: u32,
        errors: &mut Diagnostics,
    ) -> Self {
        let lay_out = |double_words, errors: &mut Diagnostics| {
            let mut storage = Self {
                areas: IdVec::default(),
                homes: IdVec::default(),
                double_words,
                most_bytes: i64::from(memory_words) * WORD_BYTES,
                commons: BTreeMap::new(),
            };
            for (id, unit) in units.iter() {
                storage.homes.push(unit.variables.map(|_| None));
                errors.recover(storage.add_unit(id, unit, has_tasks));
            }
            storage
        };
        let wide = lay_out(2, &mut Diagnostics::default());
        let is_wide = !units.values().any(|unit| unit.has_real_8)
            && (wide.mixes_doubles(units) || passes_doubles_as_singles(units, directory));
        let mut storage = lay_out(if is_wide { 2 } else { 1 }, errors);
        if errors.len() == 0 {
            for (id, unit) in units.iter() {
                errors.recover(storage.initialise(id, unit));
            }
        }
        storage
    }

    /// The bytes from one element to the next, unless the caller supplies the length.
    pub fn element_bytes(&self, variable: &Variable) -> Option<i64> {
        match variable.ty {
            Type::Character => variable.length.map(i64::from),
            ty => Some(self.words_of(ty) * WORD_BYTES),
        }
    }

    pub fn words_of(&self, ty: Type) -> i64 {
        match ty {
            Type::Complex => 2,
            Type::Double => self.double_words,
            _ => 1,
        }
    }

    /// The size of a variable that is not a dummy.
    pub fn bytes(&self, variable: &Variable) -> Result<i64> {
        let parts = variable.elements().zip(self.element_bytes(variable));
        let bytes = parts.and_then(|(elements, size)| elements.checked_mul(size));
        bytes
            .filter(|&bytes| bytes <= self.most_bytes)
            .ok_or_else(|| {
                let words = self.most_bytes / WORD_BYTES;
                Diagnostic::new(
                    variable.name.span,
                    format!("this is larger than the {words} words of memory"),
                )
            })
    }

    fn offset(&self, unit: &Unit, element: &Element) -> Result<i64> {
        let variable = &unit.variables[element.variable];
        self.bytes(variable)?;
        let size = self.element_bytes(variable).unwrap_or_default();
        Ok(element.index * size + i64::from(element.characters.start))
    }

    fn add_unit(&mut self, id: UnitId, unit: &Unit, has_tasks: bool) -> Result<()> {
        let mut links = unit.variables.map(|_| Vec::new());
        for pair in unit.equivalences.iter().flat_map(|group| group.windows(2)) {
            let distance = self.offset(unit, &pair[0])? - self.offset(unit, &pair[1])?;
            links[pair[0].variable].push((pair[1].variable, distance));
            links[pair[1].variable].push((pair[0].variable, -distance));
        }
        let mut places = unit.variables.map(|_| None);
        for common in &unit.commons {
            let area = self.common(&common.name, common.is_task)?;
            let (mut members, mut end) = (Vec::new(), 0_i64);
            for &member in &common.members {
                let variable = &unit.variables[member];
                if variable.ty != Type::Character {
                    end = end
                        .cast_unsigned()
                        .next_multiple_of(WORD_BYTES as u64)
                        .cast_signed();
                }
                members.push((member, end));
                end += self.bytes(variable)?;
            }
            let members = spread(unit, area, members, &links, &mut places)?;
            self.place(id, unit, area, &members, 0)?;
        }
        for (variable, declared) in unit.variables.iter() {
            let needs_memory = declared.ty == Type::Character
                || !declared.bounds.is_empty()
                || declared.is_saved
                || declared.is_located
                || !links[variable].is_empty();
            if places[variable].is_some()
                || !needs_memory
                || !matches!(declared.role, Role::Local | Role::Temporary)
            {
                continue;
            }
            let area = self.areas.push(Area::new(&declared.name, Some(id), false));
            let members = spread(unit, area, vec![(variable, 0)], &links, &mut places)?;
            let is_saved = members
                .iter()
                .any(|&(member, _)| unit.variables[member].is_saved);
            self.areas[area].is_private = has_tasks && !is_saved && unit.kind != UnitKind::Program;
            // A number begins a word, wherever the text that overlaps it begins.
            let lowest = members.iter().map(|it| it.1).min().unwrap_or(0);
            let number = members
                .iter()
                .find(|it| unit.variables[it.0].ty != Type::Character);
            let padding = number.map_or(0, |it| (lowest - it.1).rem_euclid(WORD_BYTES));
            self.place(id, unit, area, &members, padding - lowest)?;
        }
        Ok(())
    }

    fn common(&mut self, name: &Name, is_task: bool) -> Result<AreaId> {
        let entry = self.commons.entry(Rc::clone(&name.text));
        let area = *entry.or_insert_with(|| self.areas.push(Area::new(name, None, is_task)));
        match self.areas[area].is_private == is_task {
            true => Ok(area),
            false => Err(Diagnostic::new(
                name.span,
                "this block is `TASK COMMON` in only some of the units",
            )),
        }
    }

    fn place(
        &mut self,
        id: UnitId,
        unit: &Unit,
        area: AreaId,
        members: &[(VariableId, i64)],
        shift: i64,
    ) -> Result<()> {
        for &(member, offset) in members {
            let (variable, offset) = (&unit.variables[member], offset + shift);
            let end = offset + self.bytes(variable)?;
            let fault = match () {
                () if offset < 0 => "would begin before its common block",
                () if variable.ty != Type::Character && offset % WORD_BYTES != 0 => {
                    "would begin within a word"
                }
                () if end > self.most_bytes => "would end past the end of memory",
                () => {
                    self.areas[area].bytes = self.areas[area].bytes.max(end);
                    self.homes[id][member] = Some((area, offset));
                    continue;
                }
            };
            return Err(Diagnostic::new(
                variable.name.span,
                format!("`{}` {fault}", variable.name.text),
            ));
        }
        Ok(())
    }

    fn mixes_doubles(&self, units: &IdVec<UnitId, Unit>) -> bool {
        let mut extents = Vec::new();
        for (id, unit) in units.iter() {
            for (variable, home) in unit.variables.values().zip(self.homes[id].values()) {
                if let (Some((area, start)), Ok(bytes)) = (*home, self.bytes(variable)) {
                    extents.push((area, start, start + bytes, variable.ty == Type::Double));
                }
            }
        }
        extents.sort_unstable();
        extents.chunk_by(|one, other| one.0 == other.0).any(|area| {
            let mut ends = [0; 2];
            area.iter().any(|&(_, start, end, is_double)| {
                let own = usize::from(is_double);
                ends[own] = ends[own].max(end);
                start < ends[1 - own]
            })
        })
    }

    fn initialise(&mut self, id: UnitId, unit: &Unit) -> Result<()> {
        for datum in &unit.data {
            let (element, variable) = (&datum.first, &unit.variables[datum.first.variable]);
            let (area, start) = self.homes[id][element.variable].expect("what has data is saved");
            let (start, size) = (
                start + self.offset(unit, element)?,
                self.element_bytes(variable).unwrap_or(0),
            );
            let area = &mut self.areas[area];
            if area.is_private {
                return Err(Diagnostic::new(
                    element.span,
                    "`TASK COMMON` cannot have initial values",
                ));
            }
            if datum.bytes.iter().all(|&byte| byte == 0)
                && area.initial.is_empty()
                && variable.ty != Type::Character
            {
                continue;
            }
            for place in (0..datum.count).map(|count| start + count * size) {
                let padded = datum.bytes.iter().copied().chain(std::iter::repeat(b' '));
                for (at, byte) in (place..).zip(padded.take(element.characters.len())) {
                    let word = area.initial.entry((at / WORD_BYTES) as u32).or_default();
                    let mut bytes = word.to_be_bytes();
                    bytes[(at % WORD_BYTES) as usize] = byte;
                    *word = i64::from_be_bytes(bytes);
                }
            }
        }
        Ok(())
    }
}

impl Area {
    fn new(name: &Name, owner: Option<UnitId>, is_private: bool) -> Self {
        Self {
            name: name.clone(),
            owner,
            bytes: 0,
            is_private,
            initial: BTreeMap::new(),
        }
    }
}

/// Some variables at known offsets, with all that `EQUIVALENCE` ties to them.
fn spread(
    unit: &Unit,
    area: AreaId,
    mut pending: Vec<(VariableId, i64)>,
    links: &IdVec<VariableId, Vec<(VariableId, i64)>>,
    places: &mut IdVec<VariableId, Option<Home>>,
) -> Result<Vec<(VariableId, i64)>> {
    let mut members = Vec::new();
    while let Some((variable, offset)) = pending.pop() {
        match places[variable].replace((area, offset)) {
            None => {
                members.push((variable, offset));
                pending.extend(
                    links[variable]
                        .iter()
                        .map(|&(other, distance)| (other, offset + distance)),
                );
            }
            Some(earlier) if earlier == (area, offset) => {}
            Some(_) => {
                let name = &unit.variables[variable].name;
                return Err(Diagnostic::new(
                    name.span,
                    format!("`COMMON` and `EQUIVALENCE` give `{}` two places", name.text),
                ));
            }
        }
    }
    Ok(members)
}

/// Whether some array of `DOUBLE PRECISION` serves a callee as work space of another type.
fn passes_doubles_as_singles(units: &IdVec<UnitId, Unit>, directory: &Directory) -> bool {
    let mut calls = units.values().flat_map(|unit| &unit.calls);
    calls.any(|call| {
        let Callee::Procedure(id) = call.callee else {
            return false;
        };
        let Body::Fortran(callee, entry) = directory.procedures[id].body else {
            return false;
        };
        let dummies = units[callee].entries[entry]
            .dummies
            .iter()
            .map(|&it| &units[callee].variables[it]);
        call.arguments.iter().zip(dummies).any(|(argument, dummy)| {
            matches!(argument, Argument::Reference(value) if value.ty == Type::Double)
                && dummy.ty != Type::Double
                && !dummy.bounds.is_empty()
        })
    })
}
