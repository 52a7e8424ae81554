//! What the procedures of a program share: one another, storage, constants and the library.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::WORD;
use crate::fortran::aliasing::Aliasing;
use crate::fortran::library::TASK_ROWS;
use crate::fortran::procedures::{Body, Directory};
use crate::fortran::storage::{AreaId, Storage, WORD_BYTES};
use crate::fortran::tree::{ProcedureId, Unit, UnitId};
use crate::ir::{
    self, Address, Base, Builder, Condition, ExternalId, Function, FunctionId, Global, GlobalId,
    IdVec, Inlining, Intrinsic, Op, Operand, Program, Region, Terminator,
};
use crate::linker::Exports;
use crate::source::{SourceMap, Span};

/// A whole program that has been checked and laid out.
#[derive(Clone, Copy)]
pub struct Checked<'p> {
    pub units: &'p IdVec<UnitId, Unit>,
    pub main: UnitId,
    pub directory: &'p Directory,
    pub exports: &'p Exports,
    pub storage: &'p Storage,
    pub aliasing: &'p Aliasing<'p>,
    pub has_tasks: bool,
    pub optimises: bool,
    pub vectorises: bool,
    pub sources: &'p SourceMap,
}

pub struct Linkage<'p> {
    pub checked: Checked<'p>,
    pub program: Program,
    pub library: HashMap<String, FunctionId>,
    areas: BTreeMap<AreaId, GlobalId>,
    constants: HashMap<Vec<i64>, GlobalId>,
    /// The function of each entry, for the units that have been asked for.
    entries: BTreeMap<UnitId, Vec<FunctionId>>,
    wanted: Vec<UnitId>,
    /// The routines in assembly, by their labels and the number of their parameters.
    pub externals: BTreeMap<(Rc<str>, usize), ExternalId>,
    /// The functions through which assembly calls Fortran.
    pub gates: BTreeMap<ProcedureId, FunctionId>,
    /// The procedures that tasks begin in.
    pub tasks: Vec<FunctionId>,
    /// In a debug build, the word that points to the newest frame.
    pub newest_frame: Option<Address>,
    regions: u32,
}

impl<'p> Linkage<'p> {
    /// The `program` so far has only the `library`. The main program is wanted first.
    pub fn new(
        checked: Checked<'p>,
        program: Program,
        library: HashMap<String, FunctionId>,
    ) -> Self {
        let mut linkage = Self {
            checked,
            program,
            library,
            areas: BTreeMap::new(),
            constants: HashMap::new(),
            entries: BTreeMap::new(),
            wanted: Vec::new(),
            externals: BTreeMap::new(),
            gates: BTreeMap::new(),
            tasks: Vec::new(),
            newest_frame: None,
            // The library's regions count up from the bottom.
            regions: u32::MAX,
        };
        linkage.program.entry = linkage.function(checked.main, 0);
        linkage
    }

    /// A unit that is called, and has yet to be defined.
    pub fn next_wanted(&mut self) -> Option<UnitId> {
        self.wanted.pop()
    }

    /// Takes a function for each of a unit's entries.
    pub fn define(&mut self, unit: UnitId, functions: Vec<Function>) {
        for (&id, function) in self.entries[&unit].iter().zip(functions) {
            self.program.functions[id] = function;
        }
    }

    pub fn finish(mut self) -> Program {
        self.share_commons();
        if self.checked.has_tasks {
            self.add_tasks();
        }
        self.program
    }

    /// The function of one of a unit's entries, which is lowered in its turn.
    pub fn function(&mut self, unit: UnitId, entry: usize) -> FunctionId {
        let functions = self.entries.entry(unit).or_insert_with(|| {
            self.wanted.push(unit);
            let names = self.checked.units[unit].entries.iter().map(|it| &it.name);
            let empty = names.map(|name| {
                Function::new(name.text.to_string(), name.span, Inlining::IfWorthwhile)
            });
            empty
                .map(|function| self.program.functions.push(function))
                .collect()
        });
        functions[entry]
    }

    pub fn body(&self, procedure: ProcedureId) -> Body {
        self.checked.directory.procedures[procedure].body.clone()
    }

    pub fn add_global(
        &mut self,
        name: String,
        span: Span,
        words: u32,
        storage: ir::Storage,
    ) -> Address {
        Address::of(Base::Global(self.new_global(name, span, words, storage)))
    }

    fn new_global(
        &mut self,
        name: String,
        span: Span,
        words: u32,
        storage: ir::Storage,
    ) -> GlobalId {
        self.program.globals.push(Global {
            name,
            span,
            words: words.max(1),
            storage,
            fields: Vec::new(),
        })
    }

    pub fn area(&mut self, id: AreaId) -> GlobalId {
        if let Some(&global) = self.areas.get(&id) {
            return global;
        }
        let area = &self.checked.storage.areas[id];
        let name = match area.owner {
            Some(unit) => format!(
                "{}::{}",
                self.checked.units[unit].entries[0].name.text, area.name.text
            ),
            None => format!("/{}/", area.name.text),
        };
        let mut initial = area.initial.clone();
        initial.retain(|_, word| *word != 0);
        let storage = match area.is_private {
            true => ir::Storage::Private,
            false if initial.is_empty() => ir::Storage::Common,
            false => ir::Storage::Preset(initial),
        };
        let words = area.bytes.cast_unsigned().div_ceil(WORD_BYTES as u64) as u32;
        let global = self.new_global(name, area.name.span, words, storage);
        *self.areas.entry(id).or_insert(global)
    }

    /// A table that nothing changes.
    pub fn constant(&mut self, words: Vec<i64>, span: Span) -> Address {
        let global = self.constants.get(&words).copied().unwrap_or_else(|| {
            let name = format!("runtime::table{}", self.constants.len());
            let global = self.new_global(
                name,
                span,
                words.len() as u32,
                ir::Storage::Constant(words.clone()),
            );
            *self.constants.entry(words).or_insert(global)
        });
        Address::of(Base::Global(global))
    }

    /// A region for vector references, which a fence keeps apart from those of any other loop.
    pub fn new_region(&mut self) -> Region {
        self.regions -= 1;
        Region::Named(self.regions)
    }

    /// Tells the optimiser and the linker that assembly, or other tasks, use the common blocks.
    fn share_commons(&mut self) {
        if self.program.assembly.files.is_empty()
            && !self.checked.has_tasks
            && self.program.assembly.presets.is_empty()
        {
            return;
        }
        for (id, area) in self.checked.storage.areas.iter() {
            if area.owner.is_none() {
                let global = self.area(id);
                self.program
                    .assembly
                    .commons
                    .insert(area.name.text.to_string(), global);
            } else if let (Some(&global), true) = (
                self.areas.get(&id),
                self.checked.has_tasks && !area.is_private,
            ) {
                let name = self.program.globals[global].name.clone();
                self.program.assembly.commons.insert(name, global);
            }
        }
    }

    /// Makes every private block but the first begin as a task, and writes the call of its procedure.
    fn add_tasks(&mut self) {
        let (main, index) = (self.program.entry, self.program.target.index_type());
        let span = self.program.functions[main].span;
        let mut ir = Builder::new(Function::new(
            "runtime::begin".into(),
            span,
            Inlining::Never,
        ));
        let number = ir.define(index, |to| Op::Intrinsic {
            intrinsic: Intrinsic::CpuNumber,
            argument: None,
            result: Some(to),
        });
        ir.when(
            (Condition::NotEqual, index, number.into(), Operand::Const(0)),
            |ir| {
                ir.call(self.library["be_task"], Vec::new(), &[]);
            },
        );
        ir.call(main, Vec::new(), &[]);
        ir.leave(Terminator::Return(Vec::new()));
        self.program.entry = self.program.functions.push(ir.finish());
        self.program.target.most_cpus = TASK_ROWS;

        let mut ir = Builder::new(Function::new(
            "runtime::call_task".into(),
            span,
            Inlining::IfWorthwhile,
        ));
        let [procedure, arguments] = [(); 2].map(|()| Operand::from(ir.parameter(WORD)));
        let arguments = ir.convert(WORD, index, arguments);
        let arguments = Address::held_in(ir.in_register(index, arguments));
        for (number, &id) in (0..).zip(&self.tasks) {
            let callee = &self.program.functions[id];
            ir.when(
                (Condition::Equal, WORD, procedure, Operand::Const(number)),
                |ir| {
                    let words = (0..).zip(&callee.parameters).map(|(offset, &parameter)| {
                        ir.load(
                            callee.registers[parameter],
                            arguments.plus(offset),
                            Region::Shared,
                        )
                        .into()
                    });
                    let words = words.collect();
                    ir.call(id, words, &callee.results);
                },
            );
        }
        ir.leave(Terminator::Return(Vec::new()));
        self.program.functions[self.library["call_task"]] = ir.finish();
    }
}
