//! The directory of a program's procedures, by which a call finds Fortran or assembly.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::files::UnitText;
use super::syntax::Kind;
use super::tree::{Argument, Callee, Name, ProcedureId, Unit, UnitId};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::IdVec;
use crate::linker::Exports;
use crate::source::SourceMap;

pub struct Procedure {
    /// Where it is defined, or else first named.
    pub name: Name,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    /// One of a unit's entries.
    Fortran(UnitId, usize),
    /// An entry in CAL. If the label ends in `%`, it takes values and not addresses.
    Assembly(Rc<str>),
    /// An intrinsic function that is passed as an argument. It has yet to be given a unit.
    Intrinsic,
    Missing,
}

#[derive(Default)]
pub struct Directory {
    pub procedures: IdVec<ProcedureId, Procedure>,
    by_name: BTreeMap<Rc<str>, ProcedureId>,
    intrinsics: BTreeMap<Rc<str>, ProcedureId>,
}

impl Directory {
    /// Enters the entries of a unit.
    pub fn add_unit(
        &mut self,
        id: UnitId,
        unit: &UnitText,
        sources: &SourceMap,
        errors: &mut Diagnostics,
    ) {
        let headings = unit.iter().filter_map(|statement| match &statement.kind {
            Kind::Subroutine(heading) | Kind::Function(_, heading) | Kind::Entry(heading) => {
                Some(heading)
            }
            _ => None,
        });
        for (entry, heading) in headings.enumerate() {
            let (name, procedure) = (&heading.name, self.named(&heading.name));
            let procedure = &mut self.procedures[procedure];
            if procedure.body != Body::Missing {
                let first = sources.line(procedure.name.span);
                let message = format!(
                    "`{}` is already defined at {}:{}",
                    name.text, first.path, first.number
                );
                errors.push(Diagnostic::new(name.span, message));
            }
            procedure.body = Body::Fortran(id, entry);
        }
    }

    /// Enters the entries of the assembly, which displace Fortran of the same names. Returns those.
    pub fn add_assembly(&mut self, exports: &Exports) -> Vec<Rc<str>> {
        let mut displaced = Vec::new();
        for (label, span) in exports.entries() {
            let text = label.strip_suffix('%').unwrap_or(label).into();
            let id = self.named(&Name { text, span });
            let procedure = &mut self.procedures[id];
            if let Body::Fortran(..) = procedure.body {
                displaced.push(Rc::clone(&procedure.name.text));
            }
            procedure.body = Body::Assembly(label.into());
        }
        displaced
    }

    /// The procedure that the program defines by this name.
    pub fn defined(&self, name: &str) -> Option<ProcedureId> {
        let id = self.by_name.get(name).copied();
        id.filter(|&id| self.procedures[id].body != Body::Missing)
    }

    /// The procedure of this name, which may be missing.
    pub fn named(&mut self, name: &Name) -> ProcedureId {
        Self::enter(&mut self.procedures, &mut self.by_name, name, Body::Missing)
    }

    pub fn intrinsic(&mut self, name: &Name) -> ProcedureId {
        Self::enter(
            &mut self.procedures,
            &mut self.intrinsics,
            name,
            Body::Intrinsic,
        )
    }

    fn enter(
        procedures: &mut IdVec<ProcedureId, Procedure>,
        index: &mut BTreeMap<Rc<str>, ProcedureId>,
        name: &Name,
        body: Body,
    ) -> ProcedureId {
        let (key, name) = (Rc::clone(&name.text), name.clone());
        *(index.entry(key)).or_insert_with(|| procedures.push(Procedure { name, body }))
    }

    /// The Fortran that a procedure in assembly may call, by way of any other assembly.
    pub fn called_from(&self, label: &str, exports: &Exports) -> Vec<ProcedureId> {
        let imports = exports.imports_behind(label);
        imports
            .into_iter()
            .filter_map(|name| self.defined(name))
            .collect()
    }

    /// Which units can run. A missing procedure is an error only in one of those.
    pub fn reached(
        &self,
        main: UnitId,
        units: &IdVec<UnitId, Unit>,
        exports: &Exports,
        errors: &mut Diagnostics,
    ) -> IdVec<UnitId, bool> {
        let (mut reached, mut pending) = (units.map(|_| false), vec![main]);
        let mut is_seen = self.procedures.map(|_| false);
        while let Some(unit) = pending.pop() {
            if std::mem::replace(&mut reached[unit], true) {
                continue;
            }
            for call in &units[unit].calls {
                let passed = call.arguments.iter().filter_map(|argument| match argument {
                    Argument::Procedure(id) => Some(*id),
                    _ => None,
                });
                let mut named = Vec::from_iter(passed);
                if let Callee::Procedure(id) | Callee::Task(id) = call.callee {
                    named.push(id);
                }
                while let Some(id) = named.pop() {
                    let Procedure { name, body } = &self.procedures[id];
                    match body {
                        _ if std::mem::replace(&mut is_seen[id], true) => {}
                        Body::Fortran(unit, _) => pending.push(*unit),
                        Body::Assembly(label) => named.extend(self.called_from(label, exports)),
                        Body::Intrinsic | Body::Missing => errors.push(
                            Diagnostic::new(call.span, format!("no file defines `{}`", name.text))
                                .help("name the file that has it too; if it is an array, declare its bounds"),
                        ),
                    }
                }
            }
        }
        reached
    }
}
