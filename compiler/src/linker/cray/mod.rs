//! Modules of CAL. They are placed before the back end runs, and assembled after it, when the
//! addresses of common blocks and of the Fortran that they call are known.

mod modules;
mod registers;

use std::collections::{BTreeMap, BTreeSet};

use sim_cray::{Image, Imports, Instruction, Model, Symbol, WordAddress};

pub use self::modules::{Exports, read_modules};
use self::modules::{diagnostics, span_in};
use super::{Module, Routine, check_definitions, check_parameters, only_definition};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::{CalModule, ExternalId, Function, Global, GlobalId, Op, Program, Storage};
use crate::line_table::{IntermediateRegister, LineEntry};
use crate::output::Compiled;
use crate::source::{SourceMap, Span};
use crate::target::Target;

/// The words below this are left for exchange packages.
const ORIGIN: u32 = 0o200;

/// Each module starts an instruction buffer, and so does the compiled code.
fn origin_after(end: u32, model: &Model) -> WordAddress {
    let end = end.min(model.instruction_set().mode().address_space() / 2);
    WordAddress::new(end.next_multiple_of(model.buffer_words()))
}

/// Where the modules of a program go, and what they take from the compiled code.
#[derive(Default)]
pub struct Layout {
    modules: Vec<(CalModule, WordAddress)>,
    /// The values of their entries.
    entries: BTreeMap<String, Symbol>,
    /// The parcel address of each routine that is called.
    pub addresses: BTreeMap<ExternalId, u32>,
    /// The first word above the modules, if there are any.
    pub end: Option<u32>,
    /// The B and T registers that are the assembly's, each with a line that takes it.
    pub reserved: Vec<(IntermediateRegister, Span)>,
    /// The B registers that hold the addresses of common blocks from the start.
    pub presets: Vec<(u32, GlobalId)>,
}

impl Layout {
    /// Common blocks that only the modules declare, or declare larger, are added to `program`.
    pub fn new(
        program: &mut Program,
        model: &Model,
        sources: &SourceMap,
    ) -> Result<Self, Diagnostics> {
        let mut errors = Diagnostics::default();
        let mut layout = Self::default();
        let called = called_routines(program);
        let mut origin = WordAddress::new(ORIGIN);
        for module in needed_modules(program, &called, sources, &mut errors) {
            let next = origin_after(module.code.end(origin), model);
            layout.modules.push((module, origin));
            (origin, layout.end) = (next, Some(next.get()));
        }
        layout.find_routines(program, &called, sources, &mut errors);
        layout.add_commons(program, sources);
        layout.reserve_registers(program, sources, &mut errors);
        errors.into_result().map(|()| layout)
    }

    fn find_routines(
        &mut self,
        program: &Program,
        called: &BTreeSet<ExternalId>,
        sources: &SourceMap,
        errors: &mut Diagnostics,
    ) {
        let mut tables = Vec::new();
        for (module, origin) in &self.modules {
            let span = module.span(module.code.place(), sources);
            let symbols = module
                .code
                .symbols(*origin, &Imports::default())
                .unwrap_or_else(|error| {
                    errors.extend(diagnostics(&error, span, sources));
                    BTreeMap::new()
                });
            let entries = Vec::from_iter(module.code.entries().into_iter().map(|it| it.name));
            let values = entries
                .iter()
                .filter_map(|it| Some((it.clone(), *symbols.get(it)?)));
            self.entries.extend(values);
            tables.push((span, symbols, entries));
        }
        if errors.len() > 0 {
            return;
        }
        // Guest Rust declares its routines, and so one that it never calls is checked too.
        let routines = program.assembly.routines.iter();
        for (id, routine) in
            routines.filter(|(id, _)| called.contains(id) || !program.assembly.is_library)
        {
            errors.recover(check_parameters(routine, Target::Cray));
            let label = routine.label.to_ascii_uppercase();
            let is_entry = self.entries.contains_key(&label);
            let found = (tables.iter())
                .filter(|(.., entries)| !is_entry || entries.contains(&label))
                .filter_map(|(span, symbols, _)| {
                    Some((*span, symbols.get(&label)?.code_address()))
                });
            let address = only_definition(routine, &Vec::from_iter(found), sources);
            self.addresses
                .extend(errors.recover(address).map(|at| (id, at)));
        }
        let has = |name: &str| {
            tables
                .iter()
                .any(|(_, symbols, _)| symbols.contains_key(name))
        };
        check_definitions(program, has, errors);
    }

    fn add_commons(&self, program: &mut Program, sources: &SourceMap) {
        for (module, _) in &self.modules {
            for common in module.code.commons() {
                let blocks = &mut program.assembly.commons;
                let global = *blocks.entry(common.name.clone()).or_insert_with(|| {
                    program.globals.push(Global {
                        name: format!("/{}/", common.name),
                        span: module.span(&common.place, sources),
                        words: 1,
                        storage: if common.is_task {
                            Storage::Private
                        } else {
                            Storage::Common
                        },
                        fields: Vec::new(),
                    })
                });
                let words = &mut program.globals[global].words;
                *words = common.words.max(*words);
            }
        }
    }

    fn reserve_registers(
        &mut self,
        program: &Program,
        sources: &SourceMap,
        errors: &mut Diagnostics,
    ) {
        let (assembly, main) = (&program.assembly, program.functions[program.entry].span);
        self.reserved
            .extend(assembly.reserved.iter().map(|&register| (register, main)));
        for (register, block) in &assembly.presets {
            self.reserved
                .push((IntermediateRegister::B(*register), main));
            match assembly.commons.get(block) {
                Some(&global) => self.presets.push((*register, global)),
                None => errors.push(Diagnostic::new(
                    main,
                    format!("there is no common block /{block}/ to preset B{register:02o} to"),
                )),
            }
        }
        for (module, _) in &self.modules {
            let mut before = None;
            for (instruction, place) in module.code.instructions() {
                let written = registers::written(instruction, before.replace(instruction));
                (self.reserved).extend(
                    written
                        .into_iter()
                        .map(|it| (it, module.span(&place, sources))),
                );
            }
        }
    }

    /// Assembles the modules, given what they take from the compiled code, and adds their words to
    /// its `image`.
    pub fn assemble(
        &self,
        mut imports: Imports,
        image: &mut Image,
        sources: &SourceMap,
    ) -> Result<Vec<Module>, Diagnostics> {
        imports.symbols.extend(self.entries.clone());
        let mut modules = Vec::new();
        for (module, origin) in &self.modules {
            let span = module.span(module.code.place(), sources);
            let assembly = (module.code.assemble(*origin, &imports))
                .map_err(|error| diagnostics(&error, span, sources))?;
            *image = image.clone().merged(assembly.image()).map_err(|word| {
                Diagnostic::new(
                    span,
                    format!(
                        "this module sets word {word}, and so does another part of the program"
                    ),
                )
            })?;
            modules.push(assembled(&assembly, span, sources));
        }
        Ok(modules)
    }

    /// Adds the assembled modules' lines, labels and routines to the debug information.
    pub fn describe(
        &self,
        modules: Vec<Module>,
        compiled: &mut Compiled,
        program: &Program,
        sources: &SourceMap,
    ) {
        let called = self.addresses.iter();
        let called = called.map(|(&id, &at)| Routine::new(&program.assembly.routines[id], at));
        let entries = self.entries.iter().filter_map(|(name, &value)| {
            let (name, label, address) = (name.clone(), name.clone(), value.code_address()?);
            Some(Routine {
                name,
                label,
                address,
            })
        });
        super::describe(modules, called.chain(entries).collect(), compiled, sources);
    }
}

fn called_routines(program: &Program) -> BTreeSet<ExternalId> {
    let code = program.functions.values().flat_map(Function::instructions);
    let routine = |op: &Op| match *op {
        Op::CallExternal { routine, .. } => Some(routine),
        _ => None,
    };
    code.filter_map(|inst| routine(&inst.op)).collect()
}

/// All the modules but those of a library that are never called, and need what is not there.
fn needed_modules(
    program: &Program,
    called: &BTreeSet<ExternalId>,
    sources: &SourceMap,
    errors: &mut Diagnostics,
) -> Vec<CalModule> {
    let assembly = &program.assembly;
    let exports = Exports::new(&assembly.modules, sources, errors);
    let labels = called.iter().map(|&id| &assembly.routines[id].label);
    let reached = exports.reached_from(labels.filter_map(|label| exports.module_of(label)));
    let is_needed = |number: usize| {
        let mut imports = exports.imports_of(exports.reached_from([number]));
        !assembly.is_library || reached.contains(&number) || imports.next().is_none()
    };
    let modules = assembly.modules.iter().enumerate();
    modules
        .filter(|&(number, _)| is_needed(number))
        .map(|(_, it)| it.clone())
        .collect()
}

fn assembled(assembly: &sim_cray::Assembly, span: Span, sources: &SourceMap) -> Module {
    let mode = assembly.image().instruction_set().mode();
    let (mut entries, mut code_end) = (Vec::new(), 0);
    for line in assembly.listing() {
        let Some(address) = line.address else {
            continue;
        };
        let instruction = Instruction::decode(mode, &line.parcels);
        code_end = code_end.max(address.get() + line.parcels.len() as u32);
        let entry = LineEntry {
            address: address.get(),
            code: instruction.code(),
            text: instruction.to_string().into(),
            assembly_line: line.line,
            ..LineEntry::default()
        };
        let path = &assembly.sources()[line.source].path;
        entries.push((span_in(span, path, line.line, sources), entry));
    }
    let labels = assembly.symbols().iter();
    Module {
        span,
        text: sim_cray::disassemble_segments(assembly.image()),
        labels: (labels.map(|(name, &symbol)| (name.clone(), symbol.into()))).collect(),
        entries,
        code_end,
    }
}
