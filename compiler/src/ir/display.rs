//! The IR as text, for reading and for tests.

use std::collections::HashMap;
use std::fmt::{Display, Formatter, Result, Write};

use super::{
    Address, Base, BinaryOp, BlockId, Check, Condition, FloatOp, Function, FunctionId, Id, IdVec,
    LaneOp, Op, Operand, Program, Reg, Region, Storage, Stride, Terminator, Ty, UnaryOp, VectorOp,
};
use crate::pass::Print;

/// What a call is printed with.
pub type FunctionNames = IdVec<FunctionId, String>;

impl Program {
    /// A specialised copy has the name of its original, so it is printed with a prime.
    pub fn function_names(&self) -> FunctionNames {
        let mut copies = HashMap::new();
        self.functions.map(|function| {
            let earlier = copies
                .entry(function.name.clone())
                .and_modify(|count| *count += 1)
                .or_insert(0);
            function.name.clone() + &"'".repeat(*earlier)
        })
    }
}

impl Print for Program {
    fn print(&self, out: &mut dyn Write, _: &FunctionNames) -> Result {
        write!(out, "{self}")
    }
}

impl Print for Function {
    fn print(&self, out: &mut dyn Write, names: &FunctionNames) -> Result {
        self.print_with(out, &self.name, names, |_, _| Ok(()))
    }
}

impl Display for Program {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        for (id, global) in self.globals.iter() {
            let storage = match global.storage {
                Storage::Constant(_) => "constant",
                Storage::Private => "private",
                Storage::Common => "common",
                Storage::Preset(_) => "preset",
            };
            let (id, words) = (id.index(), global.words);
            writeln!(out, "{storage} g{id}[{words}]  ; {}", global.name)?;
        }
        for (id, routine) in self.assembly.routines.iter() {
            writeln!(out, "external{}  ; {}", id.index(), routine.label)?;
        }
        let names = self.function_names();
        for (id, function) in self.functions.iter() {
            writeln!(out)?;
            function.print_with(out, &names[id], &names, |_, _| Ok(()))?;
        }
        Ok(())
    }
}

impl Function {
    /// `phis` prints what comes before the instructions of each block.
    pub fn print_with(
        &self,
        out: &mut dyn Write,
        name: &str,
        names: &FunctionNames,
        phis: impl Fn(&mut dyn Write, BlockId) -> Result,
    ) -> Result {
        let typed = |regs: &[Reg]| {
            list(
                regs.iter()
                    .map(|&reg| format!("{reg}: {}", self.registers[reg])),
            )
        };
        write!(out, "fn {name}({})", typed(&self.parameters))?;
        if !self.results.is_empty() {
            write!(out, " -> {}", list(&self.results))?;
        }
        if let Some(calls) = self.calls {
            write!(out, "  ; {calls:.0} calls")?;
        }
        writeln!(out)?;
        for (id, slot) in self.slots.iter() {
            writeln!(
                out,
                "    slot s{}[{}]  ; {}",
                id.index(),
                slot.words,
                slot.name
            )?;
        }
        for (id, block) in self.blocks.iter() {
            writeln!(out, "{id}:")?;
            phis(out, id)?;
            for inst in &block.instructions {
                let value = inst.op.describe(names);
                match &inst.op.definitions()[..] {
                    [] => writeln!(out, "    {value}")?,
                    results => writeln!(out, "    {} = {value}", typed(results))?,
                }
            }
            writeln!(out, "    {}", block.terminator)?;
        }
        Ok(())
    }
}

impl Op {
    /// The operation without its results.
    fn describe(&self, names: &FunctionNames) -> String {
        match self {
            Op::Copy { from, .. } => from.to_string(),
            Op::Unary { op, from, .. } => format!("{op}{from}"),
            Op::Binary {
                op, left, right, ..
            } => format!("{left} {op} {right}"),
            Op::Checked {
                op, left, right, ..
            } => format!("checked {left} {op} {right}"),
            Op::Check(Check {
                condition,
                ty,
                left,
                right,
                ..
            }) => format!("check {ty} {left} {condition} {right}"),
            Op::AddressOf { address, .. } => format!("&{address}"),
            Op::Load {
                address, region, ..
            } => format!("{address}{region}"),
            Op::Store {
                ty,
                from,
                address,
                region,
            } => format!("{address}{region}: {ty} = {from}"),
            Op::Call {
                callee, arguments, ..
            } => {
                format!("{}({})", names[*callee], list(arguments))
            }
            Op::CallExternal {
                routine, arguments, ..
            } => format!("external{}({})", routine.index(), list(arguments)),
            Op::Intrinsic {
                intrinsic,
                argument,
                ..
            } => format!("{intrinsic:?}({})", list(argument)),
            Op::Vector { op, length } => format!("{op}, {length} lanes"),
            Op::Element { vector, lane, .. } => format!("lane {lane} of {vector}"),
        }
    }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}

impl Display for VectorOp {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Load {
                address,
                stride,
                region,
                ..
            } => write!(out, "{address}{region} {stride}"),
            Self::Store {
                from,
                address,
                stride,
                region,
            } => {
                write!(out, "{address}{region} {stride} = {from}")
            }
            Self::Fill { from, .. } => write!(out, "{from}"),
            Self::Binary {
                op, left, right, ..
            } => write!(out, "{left} {op} {right}"),
            Self::ShiftLeft { from, count, .. } => write!(out, "{from} << {count}"),
            Self::ShiftRight { from, count, .. } => write!(out, "{from} >> {count}"),
            Self::CountOnes { from, .. } => write!(out, "count_ones {from}"),
            Self::Merge {
                mask,
                chosen,
                otherwise,
                ..
            } => {
                write!(out, "{chosen} where {mask} else {otherwise}")
            }
            Self::Test { test, from, .. } => write!(out, "{from} is {test:?}"),
        }
    }
}

impl Display for Terminator {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Jump(target) => write!(out, "jump {target}"),
            Self::Branch {
                condition,
                ty,
                left,
                right,
                then,
                otherwise,
                probability,
            } => {
                write!(
                    out,
                    "if {ty} {left} {condition} {right} then {then} else {otherwise}"
                )?;
                probability.map_or(Ok(()), |it| {
                    write!(out, "  ; {:.0}%", 100.0 * f64::from(it))
                })
            }
            Self::Return(results) if results.is_empty() => write!(out, "return"),
            Self::Return(results) => write!(out, "return {}", list(results)),
            Self::Unreachable => write!(out, "unreachable"),
        }
    }
}

impl Display for Address {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let base = match self.base {
            Base::Absolute => None,
            Base::Global(global) => Some(format!("g{}", global.index())),
            Base::Slot(slot) => Some(format!("s{}", slot.index())),
        };
        let index = self.index.map(|index| index.to_string());
        let offset = (self.offset != 0).then(|| self.offset.to_string());
        let terms: Vec<_> = [base, index, offset].into_iter().flatten().collect();
        write!(out, "[{}]", terms.join(" + "))
    }
}

impl Display for Region {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Unknown => Ok(()),
            Self::Named(name) => write!(out, "#{name}"),
            Self::Constant => write!(out, "#constant"),
            Self::Shared => write!(out, "#shared"),
        }
    }
}

impl Display for Stride {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Linear(step) => write!(out, "by {step}"),
            Self::Indexed(offsets) => write!(out, "at {offsets}"),
        }
    }
}

impl Display for Operand {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Reg(reg) => reg.fmt(out),
            Self::Const(value) => value.fmt(out),
        }
    }
}

impl Display for Ty {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Vector => write!(out, "vector"),
            _ if self.is_signed() => write!(out, "i{}", self.bits()),
            _ => write!(out, "u{}", self.bits()),
        }
    }
}

impl Display for Reg {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "r{}", self.index())
    }
}

impl Display for BlockId {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "b{}", self.index())
    }
}

/// Implements `Display` for enums whose variants each have one spelling, or that of what they hold.
macro_rules! spell {
    ($($name:ident { $($variant:ident $text:literal)* $(; $holder:ident)? })*) => {$(
        impl Display for $name {
            fn fmt(&self, out: &mut Formatter<'_>) -> Result {
                match self {
                    $(Self::$variant => out.write_str($text),)*
                    $(Self::$holder(inner) => inner.fmt(out),)?
                }
            }
        }
    )*};
}

spell! {
    UnaryOp {
        Negate "-" Not "!" Convert "convert " CountOnes "count_ones " LeadingZeros "leading_zeros "
    }
    BinaryOp {
        Add "+" Subtract "-" Multiply "*" Divide "/" Remainder "%"
        And "&" Or "|" Xor "^" ShiftLeft "<<" ShiftRight ">>"; Float
    }
    LaneOp { Add "+" Subtract "-" And "&" Or "|" Xor "^"; Float }
    FloatOp {
        Add "+F" Subtract "-F" Multiply "*F" RoundedMultiply "*R" Iterate "*I" Reciprocal "/H"
    }
    Condition {
        Equal "==" NotEqual "!=" Less "<" LessOrEqual "<=" Greater ">" GreaterOrEqual ">="
    }
}
