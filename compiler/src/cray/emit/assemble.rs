//! Assembles the text, and then the hand-written modules, which need its addresses.

use std::collections::BTreeMap;

use sim_cray::{AssemblyOptions, Imports, Instruction, Model, WordAddress};

use super::Writer;
use crate::cray::mir::File;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::line_table::{IntermediateRegister, Label, LineTable};
use crate::output::{Compiled, SymbolKind};
use crate::source::SourceMap;

impl Writer<'_> {
    pub(super) fn assemble(
        mut self,
        model: &Model,
        sources: &SourceMap,
    ) -> Result<Compiled, Diagnostics> {
        let program = self.linkage.program;
        let options = AssemblyOptions {
            model: model.clone(),
            ..AssemblyOptions::default()
        };
        let text = format!("{} END\n", self.text.0.text);
        let assembly = sim_cray::assemble_with(&text, &options).map_err(|error| {
            let message = format!(
                "the assembler refused `{}`: {error}",
                self.text.0.line(error.line())
            );
            Diagnostic::new(program.functions[program.entry].span, message)
        })?;
        let labels = assembly.symbols().iter();
        let labels: BTreeMap<_, Label> = labels
            .map(|(name, &symbol)| (name.clone(), symbol.into()))
            .collect();
        // A private variable's label is an offset in each CPU's block. Its address is that of CPU
        // 0's.
        let value = |label: &str| match labels[label] {
            Label::Code(address) | Label::Data(address) => address,
            Label::Number(offset) => offset as u32,
        };
        let address_of = |label: &str| match labels[label] {
            Label::Number(_) => value("$PRIVATE") + value(label),
            _ => value(label),
        };
        let instructions = assembly
            .listing()
            .iter()
            .filter_map(|line| Some(line.address?.get() + line.parcels.len() as u32));
        let ends: Vec<_> = instructions.collect();
        let mut next = u32::MAX;
        for symbol in self.symbols.iter_mut().rev() {
            let address = address_of(&symbol.label);
            symbol.address = address;
            if symbol.kind != SymbolKind::Data {
                symbol.length = ends[ends.partition_point(|&end| end <= next) - 1] - address;
                next = address;
            }
        }
        let pinned = self
            .linkage
            .pinned
            .variables
            .iter()
            .map(|(&(global, offset), reg)| {
                let register = match reg.file() {
                    File::B => IntermediateRegister::B(reg.number()),
                    _ => IntermediateRegister::T(reg.number()),
                };
                (
                    address_of(&self.names.globals[global]).wrapping_add_signed(offset),
                    register,
                )
            });
        let mode = model.instruction_set().mode();
        let assembled = assembly.listing().iter().filter_map(|line| {
            let code = Instruction::decode(mode, &line.parcels).code();
            Some((line.line, line.address?.get(), code))
        });
        let lines = LineTable {
            entries: self.text.0.take_entries(assembled),
            pinned_variables: pinned.collect(),
            ..LineTable::default()
        };
        let (layout, mut imports) = (self.linkage.layout, Imports::default());
        for (name, &global) in &program.assembly.commons {
            let first = WordAddress::new(address_of(&self.names.globals[global]));
            imports.commons.insert(name.clone(), first);
        }
        for (name, gate) in &program.assembly.gates {
            let function = program.functions.iter().find(|(_, it)| it.name == *gate);
            let symbol = function.and_then(|(id, _)| assembly.symbol(&self.names.functions[id]));
            imports.symbols.extend(symbol.map(|it| (name.clone(), it)));
        }
        (imports.symbols).insert(
            "$TASK".into(),
            sim_cray::Symbol::Value(self.block.words.into()),
        );
        let lines = LineTable { labels, ..lines };
        let mut image = assembly.into_image();
        let modules = layout.assemble(imports, &mut image, sources)?;
        for (name, text) in modules.iter().map(|module| module.text(sources)) {
            self.text.heading(&format!("{name}, as it was assembled"));
            self.text.0.push(text);
        }
        self.text.line("", "END", "");
        let (text, binary) = (self.text.0.text, image.to_bytes());
        let mut compiled = Compiled::new(program, text, binary, self.symbols, lines);
        layout.describe(modules, &mut compiled, program, sources);
        Ok(compiled)
    }
}
