//! Modules of CAL.

use std::ops::Range;

use sim_cray::{AssemblyOptions, Instruction, Model, WordAddress};

use super::{Linked, Module, Source};
use crate::diagnostic::Diagnostics;
use crate::line_table::{IntermediateRegister, LineEntry};

/// The words below this are left for exchange packages.
const ORIGIN: u32 = 0o200;

/// The numbers of the B and T registers that a routine may change, but for B01. The compiler pins
/// nothing so low.
const FREE_REGISTERS: Range<u32> = 0..0o30;

pub(super) fn assemble(
    source: Source,
    model: &Model,
    linked: &mut Linked,
) -> Result<Module, Diagnostics> {
    let options = AssemblyOptions {
        origin: Some(WordAddress::new(linked.end.unwrap_or(ORIGIN))),
        definitions: source.definitions.to_vec(),
        model: model.clone(),
    };
    let assembly = sim_cray::assemble_with(source.text(), &options).map_err(|error| {
        let causes = error.diagnostics().iter();
        source.errors(causes.map(|one| (one.line(), one.to_string())))
    })?;
    // Each module starts an instruction buffer, and so does the compiled code.
    linked.end = Some(assembly.end().next_multiple_of(model.buffer_words()));

    let mode = model.instruction_set().mode();
    let (mut entries, mut trespasses, mut code_end) = (Vec::new(), Vec::new(), 0);
    for line in assembly.listing() {
        let Some(address) = line.address else {
            continue;
        };
        let instruction = Instruction::decode(mode, &line.parcels);
        let code = instruction.code();
        match changed_registers(code[0]) {
            Ok(registers) => linked.changed_registers.extend(registers),
            Err(cause) => trespasses.push((line.line, cause)),
        }
        code_end = code_end.max(address.get() + line.parcels.len() as u32);
        entries.push(LineEntry {
            address: address.get(),
            code,
            text: instruction.to_string().into(),
            assembly_line: line.line,
            ..LineEntry::default()
        });
    }
    if !trespasses.is_empty() {
        return Err(source.errors(trespasses.into_iter()));
    }
    let labels = assembly.symbols().iter();
    Ok(Module {
        file: source.file,
        text: sim_cray::disassemble_segments(assembly.image()),
        labels: (labels.map(|(name, &symbol)| (name.clone(), symbol.into()))).collect(),
        entries,
        code_end,
    })
}

/// The B or T registers that an instruction may change, or why it may not.
fn changed_registers(parcel: u16) -> Result<Vec<IntermediateRegister>, String> {
    use IntermediateRegister::{B, T};
    let first = u32::from(parcel & 0o77);
    let (register, end): (fn(u32) -> _, _) = match parcel >> 9 {
        0o025 => (B, first + 1),
        0o034 => (B, FREE_REGISTERS.end),
        0o075 => (T, first + 1),
        0o036 => (T, FREE_REGISTERS.end),
        _ => return Ok(Vec::new()),
    };
    let registers: Vec<_> = (first..end).map(register).collect();
    if FREE_REGISTERS.contains(&first) && !registers.contains(&B(1)) {
        return Ok(registers);
    }
    let last = FREE_REGISTERS.end - 1;
    Err(format!(
        "this changes a register of the compiled code; a routine may change B00, B02 to \
         B{last:o} and T00 to T{last:o}"
    ))
}
