//! Links the hand-written modules of a program with its compiled code.
//!
//! The modules go below the compiled code, so their addresses are known before a back end starts.
//! Each is assembled by itself, and so keeps its own names and line numbers. The back end's text
//! repeats their words, so that it alone assembles to the whole program.

mod cray;
mod nova;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::cray::{Exports, Layout, read_modules};
pub use self::nova::Linked;
use crate::backend::{printable, source_line};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::ir::{External, Program};
use crate::line_table::{Label, LineEntry};
use crate::output::{Compiled, Symbol, SymbolKind};
use crate::source::{SourceMap, Span};
use crate::target::Target;

/// One assembled module.
pub struct Module {
    /// Where it begins.
    span: Span,
    /// Statements that make its words, and define no name.
    text: String,
    labels: BTreeMap<String, Label>,
    /// The entries of its line table, each with the line that it has yet to be given.
    entries: Vec<(Span, LineEntry)>,
    /// The code address after its last instruction.
    code_end: u32,
}

/// A routine in assembly that others call.
struct Routine {
    name: String,
    label: String,
    address: u32,
}

impl Module {
    /// Its file's name, and statements that make its words.
    pub fn text(&self, sources: &SourceMap) -> (String, &str) {
        let name = sources.line(self.span).file_name();
        (printable(&name), self.text.trim_end())
    }

    /// Adds its lines, labels and routines to the debug information.
    fn describe(self, routines: &[Routine], compiled: &mut Compiled, sources: &SourceMap) {
        let first = self.entries.iter().map(|(_, entry)| entry.address).min();
        let code = first.unwrap_or(self.code_end)..self.code_end;
        let starts = || routines.iter().map(|routine| routine.address);
        for routine in routines.iter().filter(|it| code.contains(&it.address)) {
            let next = starts().filter(|&at| at > routine.address).min();
            compiled.symbols.push(Symbol {
                kind: SymbolKind::Routine,
                name: routine.name.clone(),
                label: routine.label.clone(),
                address: routine.address,
                length: next.unwrap_or(u32::MAX).min(code.end) - routine.address,
            });
        }
        for (line, mut entry) in self.entries {
            entry.source = Some(Arc::new(source_line(line, sources)));
            compiled.lines.entries.push(entry);
        }
        for (name, label) in self.labels {
            compiled.lines.labels.entry(name).or_insert(label);
        }
    }
}

/// Adds the modules to the debug information, ahead of the compiled code.
fn describe(
    modules: Vec<Module>,
    mut routines: Vec<Routine>,
    compiled: &mut Compiled,
    sources: &SourceMap,
) {
    routines.sort_by_key(|routine| routine.address);
    routines.dedup_by_key(|routine| routine.address);
    let own = std::mem::take(&mut compiled.symbols);
    for module in modules {
        module.describe(&routines, compiled, sources);
    }
    compiled.symbols.extend(own);
    compiled.lines.entries.sort_by_key(|entry| entry.address);
}

impl Routine {
    fn new(external: &External, address: u32) -> Self {
        Self {
            name: external.name.clone(),
            label: external.label.to_ascii_uppercase(),
            address,
        }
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

/// The address of a routine, given the place of each module that has its label, with the address of
/// the instruction that the label marks there.
fn only_definition(
    routine: &External,
    found: &[(Span, Option<u32>)],
    sources: &SourceMap,
) -> Result<u32> {
    let label = routine.label.to_ascii_uppercase();
    let error = |message: String| Diagnostic::new(routine.span, message);
    let path = |module: Span| sources.line(module).path;
    match *found {
        [] => Err(error(format!("no assembly defines `{label}`")).help(
            "give its file after the program's, or add `global_asm!(include_str!(\"FILE\"));`",
        )),
        [(module, address)] => address.ok_or_else(|| {
            let path = path(module);
            error(format!("`{label}` in {path} is not an instruction's label"))
        }),
        [(one, _), (other, _), ..] => {
            let (one, other) = (path(one), path(other));
            Err(error(format!(
                "`{label}` is defined in both {one} and {other}"
            )))
        }
    }
}

/// Each definition that the front end had no use for must be of a symbol that some module has.
fn check_definitions(program: &Program, has: impl Fn(&str) -> bool, errors: &mut Diagnostics) {
    let unclaimed = program.assembly.unclaimed.iter();
    for name in unclaimed.filter(|name| !has(&name.to_ascii_uppercase())) {
        let main = program.functions[program.entry].span;
        let error = Diagnostic::new(main, format!("there is no constant `{name}` to set"));
        errors.push(
            error.help("name a `const` or `PARAMETER` of the program, or a symbol of its assembly"),
        );
    }
}
