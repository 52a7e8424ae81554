//! Assembles the hand-written modules of a program, and finds the routines that it calls.
//!
//! The modules go below the compiled code, so their addresses are known before a back end starts.
//! Each is assembled by itself, and so keeps its own names and line numbers. The back end's text
//! repeats their words, so that it alone assembles to the whole program.

mod cray;
mod nova;

use std::collections::BTreeMap;
use std::sync::Arc;

use sim_core::Definition;

use crate::backend::{printable, source_line};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::ir::{External, ExternalId, IdVec, Program};
use crate::line_table::{IntermediateRegister, Label, LineEntry};
use crate::output::{Compiled, Symbol, SymbolKind};
use crate::source::{FileId, SourceMap, Span};
use crate::target::Target;

/// One assembled file.
struct Module {
    file: FileId,
    /// Statements that make its words, and define no name.
    text: String,
    labels: BTreeMap<String, Label>,
    /// The entries of its line table, so far without their source lines.
    entries: Vec<LineEntry>,
    /// The code address after its last instruction.
    code_end: u32,
}

/// The modules of a program, in place.
#[derive(Default)]
pub struct Linked {
    modules: Vec<Module>,
    /// The code address of each routine.
    pub addresses: IdVec<ExternalId, u32>,
    /// The first word above the modules, if there are any.
    pub end: Option<u32>,
    /// Nova: the first word of page zero that the modules leave free, if there are any.
    pub page_zero_end: Option<u32>,
    /// Nova: the line and address of each `HALT`.
    pub halts: Vec<(Span, u32)>,
    /// Cray: the B and T registers that the modules may change.
    pub changed_registers: Vec<IntermediateRegister>,
}

pub fn link(
    program: &Program,
    cray: &sim_cray::Model,
    sources: &SourceMap,
) -> Result<Linked, Diagnostics> {
    let (assembly, mut linked) = (&program.assembly, Linked::default());
    let mut errors = Diagnostics::default();
    for &file in &assembly.files {
        let source = Source {
            file,
            sources,
            definitions: &assembly.definitions,
        };
        let module = match program.target.family {
            Target::Nova => nova::assemble(source, &mut linked),
            Target::Cray => cray::assemble(source, cray, &mut linked),
        };
        match module {
            Ok(module) => linked.modules.push(module),
            Err(found) => errors.extend(found),
        }
    }
    if errors.len() > 0 {
        return Err(errors);
    }
    for routine in assembly.routines.values() {
        errors.recover(check_parameters(routine, program.target.family));
        let address = errors.recover(linked.find(routine, sources));
        linked.addresses.push(address.unwrap_or(0));
    }
    for name in &assembly.unclaimed {
        if linked.defining(name).next().is_none() {
            let main = program.functions[program.entry].span;
            let error = Diagnostic::new(main, format!("there is no constant `{name}` to set"));
            errors.push(error.help("name a `const` of the program, or a symbol of its assembly"));
        }
    }
    if errors.len() > 0 {
        Err(errors)
    } else {
        Ok(linked)
    }
}

/// What an assembler is given.
#[derive(Clone, Copy)]
struct Source<'a> {
    file: FileId,
    sources: &'a SourceMap,
    definitions: &'a [Definition],
}

impl<'a> Source<'a> {
    fn text(self) -> &'a str {
        self.sources.text(self.file)
    }

    fn line(self, number: usize) -> Span {
        self.sources.span_of_line(self.file, number)
    }

    fn errors(self, causes: impl Iterator<Item = (usize, String)>) -> Diagnostics {
        let mut errors = Diagnostics::default();
        causes.for_each(|(line, cause)| errors.push(Diagnostic::new(self.line(line), cause)));
        errors
    }
}

/// Every argument has to have a register.
fn check_parameters(routine: &External, target: Target) -> Result<()> {
    let count = routine.parameters.len();
    let in_a = routine.parameters.iter().filter(|ty| ty.is_a()).count();
    let registers = match target {
        Target::Nova if count > 3 => "AC0 to AC2",
        Target::Cray if in_a > 6 => "A1 to A6",
        Target::Cray if count - in_a > 7 => "S1 to S7",
        _ => return Ok(()),
    };
    let message = format!("a routine in assembly has only {registers} for its arguments");
    Err(Diagnostic::new(routine.span, message)
        .help("pass a reference to a struct that has the rest"))
}

impl Linked {
    /// The modules that have this name, in either case, with its value in each.
    fn defining(&self, name: &str) -> impl Iterator<Item = (&Module, Label)> {
        let name = name.to_ascii_uppercase();
        (self.modules.iter()).filter_map(move |module| Some((module, *module.labels.get(&name)?)))
    }

    fn find(&self, routine: &External, sources: &SourceMap) -> Result<u32> {
        let label = routine.label.to_ascii_uppercase();
        let error = |message: String| Diagnostic::new(routine.span, message);
        let path = |module: &Module| sources.line(Span::new(module.file, 0..0)).path;
        match self.defining(&label).collect::<Vec<_>>()[..] {
            [] => Err(error(format!("no assembly defines `{label}`")).help(
                "give its file after the program's, or add `global_asm!(include_str!(\"FILE\"));`",
            )),
            [(module, value)] => {
                let address = match value {
                    Label::Code(address) => Some(address),
                    // Period CAL puts its labels on `BSS 0`, which makes them words.
                    Label::Data(word) => word.checked_mul(4),
                    Label::Number(_) => None,
                };
                let is_code = |&at: &u32| module.entries.iter().any(|entry| entry.address == at);
                address.filter(is_code).ok_or_else(|| {
                    error(format!(
                        "`{label}` in {} is not an instruction's label",
                        path(module)
                    ))
                })
            }
            [(one, _), (other, _), ..] => {
                let (one, other) = (path(one), path(other));
                Err(error(format!(
                    "`{label}` is defined in both {one} and {other}"
                )))
            }
        }
    }

    /// For each module, its file's name, and statements that make its words.
    pub fn texts<'a>(&'a self, sources: &'a SourceMap) -> impl Iterator<Item = (String, &'a str)> {
        self.modules.iter().map(|module| {
            let name = sources.line(Span::new(module.file, 0..0)).file_name();
            (printable(&name), module.text.trim_end())
        })
    }

    /// Adds the modules' lines, labels and routines to the debug information.
    pub fn describe(self, compiled: &mut Compiled, program: &Program, sources: &SourceMap) {
        let mut routines: Vec<_> = (program.assembly.routines.iter())
            .map(|(id, routine)| (self.addresses[id], routine))
            .collect();
        routines.sort_by_key(|&(address, _)| address);
        let mut symbols = Vec::new();
        for module in self.modules {
            let first = module.entries.iter().map(|entry| entry.address).min();
            let code = first.unwrap_or(module.code_end)..module.code_end;
            for &(address, routine) in routines.iter().filter(|(at, _)| code.contains(at)) {
                let next = routines.iter().map(|&(at, _)| at).find(|&at| at > address);
                symbols.push(Symbol {
                    kind: SymbolKind::Routine,
                    name: routine.name.clone(),
                    label: routine.label.to_ascii_uppercase(),
                    address,
                    length: next.unwrap_or(u32::MAX).min(code.end) - address,
                });
            }
            for mut entry in module.entries {
                let line = sources.span_of_line(module.file, entry.assembly_line);
                entry.source = Some(Arc::new(source_line(line, sources)));
                compiled.lines.entries.push(entry);
            }
            for (name, label) in module.labels {
                compiled.lines.labels.entry(name).or_insert(label);
            }
        }
        compiled.lines.entries.sort_by_key(|entry| entry.address);
        compiled.symbols.splice(0..0, symbols);
    }
}
