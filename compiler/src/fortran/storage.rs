//! Where each variable lives: `COMMON`, `EQUIVALENCE` and `DATA`.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::tree::{Element, Name, Role, Type, Unit, UnitId, UnitKind, Variable, VariableId};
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
    most_bytes: i64,
    commons: BTreeMap<Rc<str>, AreaId>,
}

impl Storage {
    /// With `has_tasks`, what is neither saved nor the main program's is private to each task.
    pub fn new(
        units: &IdVec<UnitId, Unit>,
        has_tasks: bool,
        memory_words: u32,
        errors: &mut Diagnostics,
    ) -> Self {
        let mut storage = Self {
            areas: IdVec::default(),
            homes: IdVec::default(),
            most_bytes: i64::from(memory_words) * WORD_BYTES,
            commons: BTreeMap::new(),
        };
        for (id, unit) in units.iter() {
            storage.homes.push(unit.variables.map(|_| None));
            errors.recover(storage.add_unit(id, unit, has_tasks));
        }
        if errors.len() == 0 {
            for (id, unit) in units.iter() {
                errors.recover(storage.initialise(id, unit));
            }
        }
        storage
    }

    /// The size of a variable that is not a dummy.
    pub fn bytes(&self, variable: &Variable) -> Result<i64> {
        let parts = variable.elements().zip(variable.element_bytes());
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
        let size = variable.element_bytes().unwrap_or_default();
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

    fn initialise(&mut self, id: UnitId, unit: &Unit) -> Result<()> {
        for datum in &unit.data {
            let (element, variable) = (&datum.first, &unit.variables[datum.first.variable]);
            let (area, start) = self.homes[id][element.variable].expect("what has data is saved");
            let (start, size) = (
                start + self.offset(unit, element)?,
                variable.element_bytes().unwrap_or(0),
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

impl Variable {
    /// The bytes from one element to the next, unless the caller supplies the length.
    pub fn element_bytes(&self) -> Option<i64> {
        match self.ty {
            Type::Character => self.length.map(i64::from),
            ty => Some(ty.words() * WORD_BYTES),
        }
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
