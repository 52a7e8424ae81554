//! The back end's forms of a function as text, for dumps: DG assembly with symbolic addresses.

use std::fmt::{Result, Write};

use super::block_layout::Statement;
use super::code::{Instruction, Label, Place, Word};
use super::listing::syntax;
use super::pattern::{Exit, Origin, Pattern, Selection};
use super::routine::Routine;
use crate::ir::{FunctionNames, Id};
use crate::pass::Print;

/// Each operation has a line for each of its patterns, whose code numbers the operands from 0.
impl Print for Selection {
    fn print(&self, out: &mut dyn Write, names: &FunctionNames) -> Result {
        for (value, origin) in self.origins.iter() {
            match *origin {
                Origin::Variable => {}
                Origin::Constant(constant) => {
                    writeln!(out, "    {value} is {}", word(constant, names))?;
                }
                Origin::Memory(address) => {
                    writeln!(out, "    {value} is [{}]", word(address, names))?;
                }
            }
        }
        for (id, block) in self.blocks.iter() {
            writeln!(out, "{id}:")?;
            for operation in &block.operations {
                let mut lead = operation
                    .result
                    .map_or(String::new(), |to| format!("{to} ="));
                for pattern in &operation.patterns {
                    writeln!(out, "    {lead:>6} {}", describe(pattern, names))?;
                    lead = "or".to_owned();
                }
            }
            exit(out, block.exit)?;
        }
        Ok(())
    }
}

impl Print for Routine {
    fn print(&self, out: &mut dyn Write, names: &FunctionNames) -> Result {
        for id in self.flow().order {
            writeln!(out, "{id}:")?;
            for line in &self.blocks[id].code {
                writeln!(out, "    {}", instruction(line.instruction, names))?;
            }
            exit(out, self.blocks[id].exit)?;
        }
        Ok(())
    }
}

impl Print for Vec<Statement> {
    fn print(&self, out: &mut dyn Write, names: &FunctionNames) -> Result {
        for statement in self {
            for &label in &statement.labels {
                writeln!(out, "{}:", word(label.into(), names))?;
            }
            writeln!(out, "    {}", instruction(statement.instruction, names))?;
        }
        Ok(())
    }
}

fn describe(pattern: &Pattern, names: &FunctionNames) -> String {
    let operands = pattern
        .constraints
        .iter()
        .map(|constraint| match constraint.input {
            Some(value) => format!("{:?} {value}", constraint.kind),
            None => format!("{:?}", constraint.kind),
        });
    let code = pattern.code.iter().map(|&code| instruction(code, names));
    let (operands, code) = (Vec::from_iter(operands), Vec::from_iter(code));
    format!(
        "({}) {{{}}}",
        operands.join(", ").to_lowercase(),
        code.join("; ")
    )
}

fn exit(out: &mut dyn Write, exit: Exit) -> Result {
    match exit {
        Exit::Jump(to) => writeln!(out, "    jump {to}"),
        Exit::Branch { skipped, otherwise } => {
            writeln!(out, "    if skipped {skipped} else {otherwise}")
        }
        Exit::Leave => Ok(()),
    }
}

fn instruction(instruction: Instruction, names: &FunctionNames) -> String {
    let address = instruction.place().map(|place| match place {
        Place::At(address) => word(address, names),
        Place::Through(pointer) => format!("@{}", word(pointer, names)),
        Place::Literal(constant) => format!("={}", word(constant, names)),
        Place::Indexed(ac, displacement) => format!("{},{ac}", word(displacement, names)),
        Place::Previous => ".-1".to_owned(),
    });
    let (mnemonic, operands) = syntax::instruction(instruction, &address.unwrap_or_default());
    format!("{mnemonic} {operands}").trim_end().to_owned()
}

fn word(word: Word, names: &FunctionNames) -> String {
    let label = word.label.map(|label| match label {
        Label::Function(id) => names[id].clone(),
        Label::Block(_, block) => block.to_string(),
        Label::Runtime(libcall) => libcall.definition().1.label().to_owned(),
        Label::External(routine) => format!("external{}", routine.index()),
        Label::Global(global) => format!("g{}", global.index()),
        Label::Variable(reg) => reg.to_string(),
        Label::SpillSlot(slot) => format!("slot{}", slot.index()),
    });
    syntax::expression(label.as_deref(), word.offset)
}
