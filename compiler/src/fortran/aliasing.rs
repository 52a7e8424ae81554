//! What each dummy may stand for, over the whole program.
//!
//! The standard forbids a routine to change what it knows by two names, but period programs do. So
//! nothing is taken on trust: a dummy is treated as apart only where no call can make it otherwise.

use std::collections::{BTreeMap, BTreeSet};

use super::procedures::{Body, Directory};
use super::storage::{AreaId, Storage};
use super::tree::{Argument, Call, Callee, ProcedureId, Role, Unit, UnitId, VariableId};
use crate::ir::IdVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    /// Assembly may pass any address, and another task may use what it is passed.
    Anything,
    Area(AreaId),
    /// A variable that is in memory only while it is an argument.
    Variable(UnitId, VariableId),
    Procedure(ProcedureId),
}

pub struct Aliasing<'p> {
    units: &'p IdVec<UnitId, Unit>,
    storage: &'p Storage,
    targets: BTreeMap<(UnitId, VariableId), BTreeSet<Target>>,
}

impl<'p> Aliasing<'p> {
    /// `exported` are the procedures that assembly may call.
    pub fn new(
        units: &'p IdVec<UnitId, Unit>,
        storage: &'p Storage,
        directory: &Directory,
        exported: &BTreeSet<ProcedureId>,
    ) -> Self {
        let mut this = Self {
            units,
            storage,
            targets: BTreeMap::new(),
        };
        let dummies = |id: ProcedureId| match directory.procedures[id].body {
            Body::Fortran(unit, entry) => Vec::from_iter(
                units[unit].entries[entry]
                    .dummies
                    .iter()
                    .map(|&it| (unit, it)),
            ),
            _ => Vec::new(),
        };
        for dummy in exported.iter().copied().flat_map(dummies) {
            this.targets.insert(dummy, [Target::Anything].into());
        }
        let mut pending = BTreeSet::from_iter(units.ids());
        while let Some(caller) = pending.pop_first() {
            for call in &units[caller].calls {
                let is_task = matches!(call.callee, Callee::Task(_));
                for callee in this.callees(caller, call) {
                    for (argument, dummy) in call.arguments[usize::from(is_task)..]
                        .iter()
                        .zip(dummies(callee))
                    {
                        let mut passed = this.passed(caller, argument);
                        passed.extend(is_task.then_some(Target::Anything));
                        let known = this.targets.entry(dummy).or_default();
                        if !known.is_superset(&passed) {
                            known.append(&mut passed);
                            pending.insert(dummy.0);
                        }
                    }
                }
            }
        }
        this
    }

    fn passed(&self, caller: UnitId, argument: &Argument) -> BTreeSet<Target> {
        match argument {
            Argument::Procedure(id) => [Target::Procedure(*id)].into(),
            Argument::Reference(value) | Argument::Value(value) => {
                let variable = value.as_reference();
                variable
                    .map(|it| self.targets_of(caller, it.variable))
                    .unwrap_or_default()
            }
        }
    }

    fn targets_of(&self, unit: UnitId, variable: VariableId) -> BTreeSet<Target> {
        match (
            self.units[unit].variables[variable].role,
            self.storage.homes[unit][variable],
        ) {
            (Role::Dummy | Role::Procedure, _) => self
                .targets
                .get(&(unit, variable))
                .cloned()
                .unwrap_or_default(),
            (_, Some((area, _))) => [Target::Area(area)].into(),
            (_, None) => [Target::Variable(unit, variable)].into(),
        }
    }

    /// The procedures that a call may reach.
    pub fn callees(&self, caller: UnitId, call: &Call) -> Vec<ProcedureId> {
        let procedure = |target| match target {
            Target::Procedure(id) => Some(id),
            _ => None,
        };
        match call.callee {
            Callee::Procedure(id) | Callee::Task(id) => vec![id],
            Callee::Dummy(dummy) => self
                .targets_of(caller, dummy)
                .into_iter()
                .filter_map(procedure)
                .collect(),
            Callee::Runtime(_) | Callee::Request(_) => Vec::new(),
        }
    }

    /// Whether two variables of a unit may lie in the same piece of storage.
    pub fn may_share(&self, unit: UnitId, one: VariableId, other: VariableId) -> bool {
        let [one, other] = [one, other].map(|variable| self.targets_of(unit, variable));
        let reaches = |from: &BTreeSet<Target>, to: &BTreeSet<Target>| {
            let is_own = |target: &Target| match *target {
                Target::Variable(owner, _) => owner == unit,
                Target::Area(area) => self.storage.areas[area].owner == Some(unit),
                _ => false,
            };
            from.contains(&Target::Anything) && !to.iter().all(is_own)
        };
        !one.is_disjoint(&other) || reaches(&one, &other) || reaches(&other, &one)
    }

    /// Whether nothing can reach a dummy's storage during a call but by the dummy's own name.
    pub fn is_sole_name(&self, unit: UnitId, dummy: VariableId) -> bool {
        let is_shared = |target: Target| match target {
            Target::Anything => true,
            Target::Area(area) => self.storage.areas[area].owner.is_none(),
            Target::Variable(..) | Target::Procedure(_) => false,
        };
        let [entry] = &self.units[unit].entries[..] else {
            return false;
        };
        !self.targets_of(unit, dummy).into_iter().any(is_shared)
            && (entry.dummies.iter())
                .all(|&other| other == dummy || !self.may_share(unit, dummy, other))
    }
}
