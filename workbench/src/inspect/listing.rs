//! A line table for hand-written assembly. The compiler supplies its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use ironmate_compiler::{Label, LineEntry, LineTable, SourceLine};
use itertools::Itertools;
use sim_core::{Code, Source};

use crate::Family;
use crate::isa::Isa;
use crate::program::AssemblySource;

/// The table is empty if the text does not assemble.
pub(super) fn line_table(isa: Isa, source: &AssemblySource) -> LineTable {
    let (instructions, labels, files) = match isa.family {
        Family::Nova => assemble_nova(source),
        Family::Cray => assemble_cray(source),
    }
    .unwrap_or_default();
    let lines = Vec::from_iter(files.iter().map(|file| Vec::from_iter(file.text.lines())));
    let entry = |(file, assembly_line, address, code): Instruction| {
        let written = lines[file].get(assembly_line - 1)?;
        let (text, remark) = match isa.family {
            Family::Nova => split_nova(written),
            Family::Cray => split_cal(written, &isa.disassemble(address, code)),
        };
        let entry = LineEntry {
            address,
            code,
            text: text.into(),
            remark: remark.trim().into(),
            assembly_line,
            // A line's number alone would not say where it is.
            source: (files.len() > 1).then(|| {
                Arc::new(SourceLine::new(
                    &files[file].path,
                    assembly_line,
                    written.trim(),
                ))
            }),
            ..LineEntry::default()
        };
        Some((address, entry))
    };
    // Where two lines have one address, the later is what gets loaded.
    let entries: BTreeMap<_, _> = instructions.into_iter().filter_map(entry).collect();
    LineTable {
        entries: entries.into_values().collect(),
        labels,
        ..LineTable::default()
    }
}

/// A line's file and number, and the address and code of its one instruction.
type Instruction = (usize, usize, u32, Code);
type Assembled = (Vec<Instruction>, BTreeMap<String, Label>, Vec<Source>);

fn assemble_nova(source: &AssemblySource) -> Option<Assembled> {
    let assembly = source.nova()?;
    let instructions = assembly.listing().iter().filter_map(|line| {
        let [word] = line.words[..] else { return None };
        Some((0, line.line, line.address.value().into(), [word, 0, 0]))
    });
    let mut labels: BTreeMap<_, _> = (assembly.symbols().iter())
        .map(|(name, &value)| (name.clone(), Label::Number(value.into())))
        .collect();
    for line in source.files[0].text.lines() {
        let code = line.split(';').next().unwrap_or_default();
        for label in code.rsplit(':').skip(1).map(str::trim) {
            if let Some(value) = assembly.symbol(label) {
                labels.insert(label.to_ascii_uppercase(), Label::Code(value.into()));
            }
        }
    }
    Some((instructions.collect(), labels, source.files.clone()))
}

fn assemble_cray(source: &AssemblySource) -> Option<Assembled> {
    let assembly = source.cray()?;
    let instructions = assembly.listing().iter().filter_map(|line| {
        let code = std::array::from_fn(|n| line.parcels.get(n).copied().unwrap_or(0));
        Some((line.source, line.line, line.address?.get(), code))
    });
    let labels = (assembly.symbols().iter()).map(|(name, &symbol)| (name.clone(), symbol.into()));
    Some((
        instructions.collect(),
        labels.collect(),
        assembly.sources().to_vec(),
    ))
}

fn split_nova(line: &str) -> (String, &str) {
    let (code, remark) = line.split_once(';').unwrap_or((line, ""));
    let statement = code.rsplit(':').next().unwrap_or_default();
    (statement.split_whitespace().join(" "), remark)
}

/// A CAL comment needs no mark, so the statement is taken to have as many fields as `plain` has.
fn split_cal<'a>(line: &'a str, plain: &str) -> (String, &'a str) {
    let (code, remark) = line.split_once(';').unwrap_or((line, ""));
    let labels = usize::from(!code.starts_with(char::is_whitespace));
    let fields = code.split_whitespace().skip(labels);
    let text = fields.take(plain.split(' ').count()).join(" ");
    // A blank or a semicolon between quotes has cut a field short.
    let is_whole = !text.contains('\'') || !line.contains("' ") && !line.contains("';");
    (if is_whole { text } else { plain.to_owned() }, remark)
}
