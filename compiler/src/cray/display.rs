//! Routines as text, for dumps: CAL, with virtual registers such as `S%64`.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use super::emit::cal::{self, Names};
use super::mir::{Anchor, Callee, Inst, Routine, Target};
use crate::ir::{FunctionNames, Id};
use crate::pass::Print;
use crate::source::Span;

impl Print for Routine {
    fn print(&self, out: &mut dyn fmt::Write, names: &FunctionNames) -> fmt::Result {
        let text = |inst: &Inst| {
            let (result, operand) = cal::fields(inst, names);
            format!("    {result:10} {operand}")
        };
        if !self.parameters.is_empty() {
            writeln!(out, "    parameters {:?}", self.parameters)?;
        }
        let registers: BTreeSet<_> = self.instructions().flat_map(Inst::registers).collect();
        for reg in registers {
            if let Some(value) = self.remat.get(reg) {
                writeln!(
                    out,
                    "{:36} ; rematerialised",
                    text(&value.make(reg, Span::NOWHERE))
                )?;
            }
        }
        for (id, trace) in self.traces.iter() {
            writeln!(out, "t{}:", id.index())?;
            for inst in &trace.code {
                let Inst {
                    results, operands, ..
                } = inst;
                // CAL does not name all the registers of a call, a return or a vector reference.
                let is_implicit = inst.is_barrier() || inst.is_vector() && inst.access().is_some();
                if is_implicit && inst.registers().next().is_some() {
                    writeln!(out, "{:36} ; {results:?} from {operands:?}", text(inst))?;
                } else {
                    writeln!(out, "{}", text(inst).trim_end())?;
                }
            }
        }
        Ok(())
    }
}

/// Labels are not chosen until the end, so a dump uses the IR's names.
impl Names for FunctionNames {
    fn anchor(&self, anchor: Anchor) -> Cow<'_, str> {
        match anchor {
            Anchor::Global(global) => format!("g{}", global.index()).into(),
            _ => format!("{anchor:?}").into(),
        }
    }

    fn target(&self, target: Target) -> Cow<'_, str> {
        match target {
            Target::Trace(trace) => format!("t{}", trace.index()).into(),
            Target::Trap(_) => "trap".into(),
        }
    }

    fn callee(&self, callee: Callee) -> Cow<'_, str> {
        match callee {
            Callee::Function(function) => Cow::Borrowed(&self[function]),
            Callee::Divide => "runtime::divide".into(),
            Callee::SwitchTask => "runtime::switch".into(),
            Callee::External(routine) => format!("external{}", routine.index()).into(),
        }
    }
}
