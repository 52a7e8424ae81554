//! Modules of Data General assembly.

use sim_core::Definition;
use sim_nova::{Address, AssemblyOptions, Sections, disassemble_word};

use super::{Module, Routine, check_definitions, check_parameters, only_definition};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::{ExternalId, IdVec, Program};
use crate::line_table::{Label, LineEntry};
use crate::output::Compiled;
use crate::source::{FileId, SourceMap, Span};
use crate::target::Target;

const HALT: u16 = 0o063077;

/// The modules of a program, in place.
#[derive(Default)]
pub struct Linked {
    pub modules: Vec<Module>,
    /// The address of each routine.
    pub addresses: IdVec<ExternalId, u32>,
    /// The first word above the modules, if there are any.
    pub end: Option<u32>,
    /// The first word of page zero that the modules leave free, if there are any.
    pub page_zero_end: Option<u32>,
    /// The line and address of each `HALT`.
    pub halts: Vec<(Span, u32)>,
}

impl Linked {
    pub fn new(program: &Program, sources: &SourceMap) -> Result<Self, Diagnostics> {
        let (assembly, mut linked) = (&program.assembly, Self::default());
        let mut errors = Diagnostics::default();
        for &file in &assembly.files {
            match assemble(file, sources, &assembly.definitions, &mut linked) {
                Ok(module) => linked.modules.push(module),
                Err(found) => errors.extend(found),
            }
        }
        std::mem::take(&mut errors).into_result()?;
        for routine in assembly.routines.values() {
            errors.recover(check_parameters(routine, Target::Nova));
            let found = linked.definitions(&routine.label.to_ascii_uppercase());
            let address = errors.recover(only_definition(routine, &found, sources));
            linked.addresses.push(address.unwrap_or(0));
        }
        check_definitions(
            program,
            |name| !linked.definitions(name).is_empty(),
            &mut errors,
        );
        errors.into_result().map(|()| linked)
    }

    fn definitions(&self, name: &str) -> Vec<(Span, Option<u32>)> {
        let find = |module: &Module| match *module.labels.get(name)? {
            Label::Code(at) if module.entries.iter().any(|(_, it)| it.address == at) => {
                Some((module.span, Some(at)))
            }
            _ => Some((module.span, None)),
        };
        self.modules.iter().filter_map(find).collect()
    }

    /// Adds the modules' lines, labels and routines to the debug information.
    pub fn describe(self, compiled: &mut Compiled, program: &Program, sources: &SourceMap) {
        let routines = program.assembly.routines.iter();
        let routines = routines.map(|(id, it)| Routine::new(it, self.addresses[id]));
        super::describe(self.modules, routines.collect(), compiled, sources);
    }
}

fn assemble(
    file: FileId,
    sources: &SourceMap,
    definitions: &[Definition],
    linked: &mut Linked,
) -> Result<Module, Diagnostics> {
    let span_of = |line| sources.span_of_line(file, line);
    let usual = Sections::default();
    let origins = Sections {
        page_zero: (linked.page_zero_end).map_or(usual.page_zero, |end| end as u16),
        normal: linked.end.map_or(usual.normal, |end| end as u16),
    };
    let options = AssemblyOptions {
        origins: Some(origins),
        definitions: definitions.to_vec(),
        ..AssemblyOptions::default()
    };
    let assembly = sim_nova::assemble_with(sources.text(file), options).map_err(|error| {
        let causes = error.diagnostics().iter();
        Diagnostics::from_iter(
            causes.map(|one| Diagnostic::new(span_of(one.line()), one.to_string())),
        )
    })?;
    let ends = assembly.ends();
    (linked.page_zero_end, linked.end) = (Some(ends.page_zero.into()), Some(ends.normal.into()));

    let (mut text, mut entries, mut next) = (String::new(), Vec::new(), None);
    for line in assembly.listing() {
        for (address, &word) in (line.address.value()..).zip(&line.words) {
            if next.replace(address + 1) != Some(address) {
                text += &format!("        .LOC    {address:o}\n");
            }
            let instruction = disassemble_word(Address::new(address), word);
            text += &format!("        {instruction}\n");
            if word == HALT {
                linked.halts.push((span_of(line.line), address.into()));
            }
            let entry = LineEntry {
                address: address.into(),
                code: [word, 0, 0],
                text: instruction.into(),
                assembly_line: line.line,
                ..LineEntry::default()
            };
            entries.push((span_of(line.line), entry));
        }
    }
    let label = |(name, &value): (&String, &u16)| {
        let is_address = (origins.page_zero..ends.page_zero).contains(&value)
            || (origins.normal..ends.normal).contains(&value);
        let label = match is_address {
            true => Label::Code(value.into()),
            false => Label::Number(value.into()),
        };
        (name.clone(), label)
    };
    Ok(Module {
        span: span_of(1),
        text,
        labels: assembly.symbols().iter().map(label).collect(),
        entries,
        code_end: ends.normal.into(),
    })
}
