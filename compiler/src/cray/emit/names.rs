//! The labels of a program. Those that the compiler invents have a `$`, and so cannot clash.

use std::borrow::Cow;
use std::collections::HashMap;

use super::cal::Names;
use crate::backend::Labels;
use crate::cray::mir::{Anchor, Callee, Target, TraceId};
use crate::cray::runtime;
use crate::ir::{ExternalId, FunctionId, GlobalId, IdVec, Program, Trap};

const LABEL_WIDTH: usize = 8;

pub const LITERALS: &str = "$LITERAL";

pub struct ProgramNames {
    labels: Labels,
    pub functions: IdVec<FunctionId, String>,
    pub globals: IdVec<GlobalId, String>,
    pub externals: IdVec<ExternalId, String>,
    pub traps: HashMap<Trap, String>,
    /// The labels of the current routine's traces.
    traces: IdVec<TraceId, String>,
}

impl ProgramNames {
    pub fn new(program: &Program) -> Self {
        let mut labels = Labels::new(LABEL_WIDTH, is_reserved);
        let functions = program
            .functions
            .map(|function| labels.named(&function.name));
        let externals = (program.assembly.routines).map(|routine| labels.named(&routine.label));
        // A field of a struct goes by its own name.
        let globals = program
            .globals
            .map(|global| labels.named(global.name.rsplit('.').next().unwrap_or_default()));
        Self {
            labels,
            functions,
            globals,
            externals,
            traps: HashMap::new(),
            traces: IdVec::default(),
        }
    }

    /// Labels the traces of a routine that something jumps to.
    pub fn enter(&mut self, function: FunctionId, is_target: &IdVec<TraceId, bool>) {
        let stem = &self.functions[function];
        self.traces = is_target.map(|&is_target| {
            if is_target {
                self.labels.after(stem)
            } else {
                String::new()
            }
        });
    }
}

impl Names for ProgramNames {
    fn anchor(&self, anchor: Anchor) -> Cow<'_, str> {
        Cow::Borrowed(match anchor {
            Anchor::Global(global) => &self.globals[global],
            Anchor::Literals => LITERALS,
            Anchor::Console => "CONSOLE",
            Anchor::Scratch => "$SCRATCH",
            Anchor::CpuNumber => "$CPU",
            Anchor::StackFloor => "$FLOOR",
        })
    }

    fn target(&self, target: Target) -> Cow<'_, str> {
        Cow::Borrowed(match target {
            Target::Trace(trace) => &self.traces[trace],
            Target::Trap(trap) => &self.traps[&trap],
        })
    }

    fn callee(&self, callee: Callee) -> Cow<'_, str> {
        Cow::Borrowed(match callee {
            Callee::Function(function) => &self.functions[function],
            Callee::Divide => runtime::DIVIDE_LABEL,
            Callee::SwitchTask => runtime::SWITCH_LABEL,
            Callee::External(routine) => &self.externals[routine],
        })
    }
}

/// Whether the assembler could take `label` for a register, or the loader for something of its own.
fn is_reserved(label: &str) -> bool {
    const NUMBERED: [&str; 24] = [
        "A", "B", "S", "T", "V", "SB", "SM", "SR", "ST", "PS", "QS", "ZS", "PV", "QV", "FA", "FS",
        "FV", "HS", "HV", "IS", "IV", "RS", "RV", "ZV",
    ];
    let prefix = label.trim_end_matches(|character: char| character.is_ascii_digit());
    match label.len() - prefix.len() {
        0 => [
            "START", "CONSOLE", "SB", "SM", "VL", "VM", "RT", "CI", "CA", "CE",
        ]
        .contains(&label),
        1 | 2 => NUMBERED.contains(&prefix),
        _ => false,
    }
}
