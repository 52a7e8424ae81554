//! Modules of Data General assembly.

use sim_nova::{Address, AssemblyOptions, Sections, disassemble_word};

use super::{Linked, Module, Source};
use crate::diagnostic::Diagnostics;
use crate::line_table::{Label, LineEntry};

const HALT: u16 = 0o063077;

pub(super) fn assemble(source: Source, linked: &mut Linked) -> Result<Module, Diagnostics> {
    let usual = Sections::default();
    let origins = Sections {
        page_zero: (linked.page_zero_end).map_or(usual.page_zero, |end| end as u16),
        normal: linked.end.map_or(usual.normal, |end| end as u16),
    };
    let options = AssemblyOptions {
        origins: Some(origins),
        definitions: source.definitions.to_vec(),
        ..AssemblyOptions::default()
    };
    let assembly = sim_nova::assemble_with(source.text(), options).map_err(|error| {
        let causes = error.diagnostics().iter();
        source.errors(causes.map(|one| (one.line(), one.to_string())))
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
                linked.halts.push((source.line(line.line), address.into()));
            }
            entries.push(LineEntry {
                address: address.into(),
                code: [word, 0, 0],
                text: instruction.into(),
                assembly_line: line.line,
                ..LineEntry::default()
            });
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
        file: source.file,
        text,
        labels: assembly.symbols().iter().map(label).collect(),
        entries,
        code_end: ends.normal.into(),
    })
}
