//! Writes the whole program as CAL, and assembles it.

mod assemble;
pub(super) mod buffers;
pub mod cal;
mod names;
mod text;
mod traps;

use self::cal::Names;
use self::names::ProgramNames;
use self::text::Text;
use self::traps::Traps;
use super::link::Linkage;
use super::memory::{Needs, PrivateBlock, lacks_semaphores};
use super::mir::{Anchor, Callee, File, Inst, Opcode, Reg, Routine, Target, TraceId};
use super::runtime;
use super::schedule::Timing;
use crate::diagnostic::Diagnostics;
use crate::ir::{Cause, Function, FunctionId, Id, Op, Storage};
use crate::output::{Compiled, Symbol, SymbolKind};
use crate::source::SourceMap;

/// The words below this are left for exchange packages.
const ORIGIN: u32 = 0o200;
const CONSOLE_WORDS: u32 = 3;

/// Writes and assembles a program. `routines` starts with the entry's.
pub fn emit(
    routines: Vec<(FunctionId, Routine)>,
    linkage: &Linkage,
    timing: &Timing,
    sources: &SourceMap,
) -> Result<Compiled, Diagnostics> {
    let program = linkage.program;
    let all = || routines.iter().map(|(_, routine)| routine);
    let is_called = |callee| {
        (all().flat_map(Routine::instructions)).any(|inst| inst.opcode == Opcode::Call(callee))
    };
    let alignments = buffers::alignments(all(), timing);
    let padding = alignments.iter().filter(|&&is_aligned| is_aligned).count()
        * buffers::block_parcels(timing) as usize;
    let most_parcels =
        timing.most_parcels() * all().flat_map(Routine::instructions).count() + padding;
    let constants = linkage.literals.len() + linkage.pinned.constants.len();
    let mut names = ProgramNames::new(program);
    let no_room = match lacks_semaphores(program) {
        true => Cause::NoSemaphores,
        false => Cause::NoMemoryForCpu,
    };
    let traps = Traps::new(all(), &mut names, sources, no_room);
    let needs = Needs {
        code_words: linkage.layout.end.unwrap_or(ORIGIN)
            + runtime::SWITCH_WORDS * u32::from(is_called(Callee::SwitchTask))
            + runtime::PRESET_WORDS * linkage.layout.presets.len() as u32
            + runtime::WORDS
            + traps.words()
            + CONSOLE_WORDS
            + (most_parcels.div_ceil(4) + constants) as u32,
        scratch_words: linkage.scratch_words,
        largest_frame: all()
            .map(|routine| routine.frame_words.saturating_add(routine.pushed_words))
            .max()
            .unwrap_or(0),
    };
    let mut writer = Writer {
        linkage,
        block: linkage.memory.private_block(program, &needs)?,
        names,
        text: Text::default(),
        symbols: Vec::new(),
    };
    writer.preamble(
        all().map(|routine| routine.pushed_words).max().unwrap_or(0),
        sources,
    );
    writer.externals();
    // A recursive routine tests the stack even if it never returns, and so saves nothing there.
    let recurses = (routines.iter()).any(|&(id, _)| linkage.calls.is_recursive(id));
    writer.start(recurses);
    for ((id, routine), is_aligned) in routines.iter().zip(alignments) {
        if is_aligned {
            writer.text.line("", "ALIGN", "");
        }
        writer.routine(*id, routine, sources);
    }
    writer.runtime(is_called);
    writer.traps(traps);
    writer.data();
    // The routines and the assembler's output are the largest things here, so they take turns.
    drop(routines);
    writer.assemble(timing.model, sources)
}

struct Writer<'a> {
    linkage: &'a Linkage<'a>,
    block: PrivateBlock,
    names: ProgramNames,
    text: Text,
    /// The symbols. Their addresses, and the lengths of routines, are filled in after assembly.
    symbols: Vec<Symbol>,
}

impl Writer<'_> {
    /// Opens a routine, trap or table.
    fn symbol(&mut self, kind: SymbolKind, name: &str, label: &str, length: u32) {
        self.text.heading(name);
        self.record(kind, name, label, length);
    }

    fn record(&mut self, kind: SymbolKind, name: &str, label: &str, length: u32) {
        let (name, label) = (name.to_owned(), label.to_owned());
        self.symbols.push(Symbol {
            kind,
            name,
            label,
            address: 0,
            length,
        });
    }

    fn preamble(&mut self, most_pushed: u32, sources: &SourceMap) {
        let Linkage {
            program,
            memory,
            pinned,
            ..
        } = self.linkage;
        self.text
            .line("", "IDENT", &self.names.functions[program.entry]);
        self.text.line("", "START", "START");
        self.remarks(sources);
        self.text
            .heading("Each CPU's private block, as offsets from A7");
        let mut equate = |label: &str, value: u32, note: &str| {
            self.text.noted_line(label, "=", &value.to_string(), note);
        };
        equate(
            &self.names.anchor(Anchor::Scratch),
            0,
            "what finds no room in registers",
        );
        equate(
            &self.names.anchor(Anchor::CpuNumber),
            self.block.globals - 1,
            "this CPU's number",
        );
        for &id in &memory.private {
            equate(
                &self.names.globals[id],
                self.block.globals + memory.offset(id),
                &program.globals[id].name,
            );
        }
        equate(
            &self.names.anchor(Anchor::StackFloor),
            self.block.stack + most_pushed,
            "the stack grows down to here",
        );
        equate("$BLOCK", self.block.words, "from here");
        if !pinned.variables.is_empty() {
            self.text
                .heading("Variables that are kept in registers instead");
        }
        for (&(global, offset), reg) in &pinned.variables {
            let global = &program.globals[global];
            let word = if global.words > 1 {
                format!(", word {offset}")
            } else {
                String::new()
            };
            self.text
                .comment(&format!("{reg}       {}{word}", global.name));
        }
    }

    fn remarks(&mut self, sources: &SourceMap) {
        let remarks = &self.linkage.program.remarks;
        if !remarks.is_empty() {
            self.text.heading("The inner loops");
        }
        for (span, remark) in remarks.values() {
            let line = sources.line(*span);
            (self.text).comment(&format!("{}:{}  {remark}", line.file_name(), line.number));
        }
    }

    fn externals(&mut self) {
        let layout = self.linkage.layout;
        if !layout.addresses.is_empty() {
            self.text
                .heading("The routines in assembly, whose words are at the end");
        }
        for (&id, address) in &layout.addresses {
            (self.text).line(&self.names.externals[id], "=", &format!("P.O'{address:o}"));
        }
        if let Some(end) = layout.end {
            self.text.line("", "ORG", &format!("O'{end:o}"));
        }
    }

    /// Writes the start-up code. Every CPU enters it with its number in A1, and falls into `main`.
    fn start(&mut self, has_stack: bool) {
        self.symbol(SymbolKind::Routine, "runtime::start", "START", 0);
        let text = &mut self.text;
        text.line("START", "=", "*");
        if self.linkage.program.has_one_cpu {
            text.line("", "A0", "A1");
            text.line("", "JAZ", "$FIRST");
            text.noted_line("", "EX", "", "only CPU 0 runs this program");
            text.line("$FIRST", "=", "*");
        }
        // An image may be run on a machine with more CPUs than the one that it was made for.
        text.line("", "A2", &self.block.copies.to_string());
        text.line("", "A0", "A1-A2");
        text.line("", "JAP", traps::NO_MEMORY);
        text.line("", "A2", "$BLOCK");
        text.noted_line("", "A7", "A1*A2", "A1 is this CPU's number");
        text.line("", "A3", "$PRIVATE");
        text.line("", "A7", "A7+A3");
        text.line(
            "",
            &format!("{},A7", self.names.anchor(Anchor::CpuNumber)),
            "A1",
        );
        if has_stack {
            text.line("", "A2", "A7+A2");
            text.noted_line("", &Reg::STACK.to_string(), "A2", "the stack pointer");
        }
        let functions = self.linkage.program.functions.values();
        let may_overflow = |op: &Op| op.is_floating() || matches!(op, Op::CallExternal { .. });
        if (functions.flat_map(Function::instructions)).any(|inst| may_overflow(&inst.op)) {
            text.noted_line("", "EFI", "", "floating overflow is a fault");
        }
        let pinned = &self.linkage.pinned;
        if let Some(kept) = pinned.private_block {
            text.noted_line("", &kept.to_string(), "A7", "assembly may change A7");
        }
        for &(register, global) in &self.linkage.layout.presets {
            text.line("", "A2", &self.names.globals[global]);
            if self.linkage.program.is_per_cpu(global) {
                text.line("", "A2", "A7+A2");
            }
            let register = Reg::new(File::B, register).to_string();
            text.noted_line("", &register, "A2", "preset for the assembly");
        }
        if let Some(first) = pinned
            .constants
            .first()
            .and_then(|&first| pinned.constant(first))
        {
            text.line("", "A0", "$TCONST");
            text.line("", "A2", &pinned.constants.len().to_string());
            text.line("", &format!("{first},A2"), ",A0");
        }
    }

    fn routine(&mut self, id: FunctionId, routine: &Routine, sources: &SourceMap) {
        let falls_through = |trace: TraceId, inst: &Inst| {
            inst.opcode == Opcode::Jump(Target::Trace(TraceId::from_index(trace.index() + 1)))
        };
        let code = |trace: TraceId| {
            routine.traces[trace]
                .code
                .iter()
                .filter(move |inst| !falls_through(trace, inst))
        };
        let mut is_target = routine.traces.map(|_| false);
        for target in routine
            .traces
            .ids()
            .flat_map(code)
            .filter_map(Inst::successor)
        {
            is_target[target] = true;
        }
        self.names.enter(id, &is_target);

        let mut label = self.names.functions[id].clone();
        self.symbol(
            SymbolKind::Routine,
            &self.linkage.program.functions[id].name,
            &label,
            0,
        );
        let program = self.linkage.program;
        if let Some(kept) = self.linkage.pinned.private_block
            && program.assembly.calls(&program.functions[id])
        {
            let label = std::mem::take(&mut label);
            (self.text).noted_line(
                &label,
                "A7",
                &kept.to_string(),
                "assembly may have changed A7",
            );
        }
        for trace in routine.traces.ids() {
            if is_target[trace] {
                if !label.is_empty() {
                    self.text.line(&label, "=", "*");
                }
                label = self.names.target(Target::Trace(trace)).into_owned();
            }
            for inst in code(trace) {
                if let Some(comment) = self.text.0.set_source(inst.span, sources) {
                    self.text.comment(&comment);
                }
                let (result, operand) = cal::fields(inst, &self.names);
                self.text.noted_line(
                    &std::mem::take(&mut label),
                    &result,
                    &operand,
                    &self.note(inst),
                );
                self.text.0.mark_check(inst.span.is_check);
                if let Opcode::Probe(probe) = inst.opcode {
                    self.text.0.mark_probe(probe);
                }
                let is_marker = matches!(inst.opcode, Opcode::CompleteReferences | Opcode::Pass);
                self.text
                    .0
                    .mark_statement(is_marker && inst.span.is_statement);
            }
        }
    }

    /// Says what a register or a literal stands for, where the instruction does not.
    fn note(&self, inst: &Inst) -> String {
        let pinned = &self.linkage.pinned;
        let backing = inst
            .registers()
            .find(|reg| matches!(reg.file(), File::B | File::T));
        let variable = pinned
            .variables
            .iter()
            .find(|(_, reg)| Some(**reg) == backing);
        let constant = match inst.opcode {
            Opcode::Load(literal, _) if literal.anchor == Some(Anchor::Literals) => {
                self.linkage.literals.get(literal.offset as usize)
            }
            _ => pinned
                .constants
                .iter()
                .find(|&&constant| pinned.constant(constant) == backing),
        };
        match (variable, constant) {
            (Some((&(global, 0), _)), _) => self.names.globals[global].clone(),
            (Some((&(global, offset), _)), _) => {
                format!("{}{offset:+}", self.names.globals[global])
            }
            (None, Some(constant)) => format!("X'{constant:016X}"),
            (None, None) => String::new(),
        }
    }

    fn runtime(&mut self, is_called: impl Fn(Callee) -> bool) {
        for (callee, name, label, code) in [
            (
                Callee::Divide,
                "runtime::divide",
                runtime::DIVIDE_LABEL,
                runtime::DIVIDE,
            ),
            (
                Callee::SwitchTask,
                "runtime::switch",
                runtime::SWITCH_LABEL,
                runtime::SWITCH,
            ),
        ] {
            if is_called(callee) {
                self.symbol(SymbolKind::Routine, name, label, 0);
                self.text.0.verbatim(code);
            }
        }
    }

    fn data(&mut self) {
        let Linkage {
            program,
            memory,
            pinned,
            literals,
            ..
        } = self.linkage;
        let pools = [
            ("runtime::t_constants", "$TCONST", &pinned.constants),
            ("runtime::literals", names::LITERALS, literals),
        ];
        for (name, label, words) in pools.into_iter().filter(|(.., words)| !words.is_empty()) {
            self.symbol(SymbolKind::Data, name, label, words.len() as u32);
            self.text.words(label, words);
        }
        self.symbol(
            SymbolKind::Data,
            "runtime::console",
            "CONSOLE",
            CONSOLE_WORDS,
        );
        self.text.line("CONSOLE", "BSS", &CONSOLE_WORDS.to_string());
        for &id in &memory.shared {
            let (global, label) = (&program.globals[id], self.names.globals[id].clone());
            self.symbol(SymbolKind::Data, &global.name, &label, global.words);
            match &global.storage {
                Storage::Constant(words) => self.text.words(&label, words),
                Storage::Preset(words) => self.text.sparse_words(&label, words, global.words),
                Storage::Common | Storage::Private => {
                    self.text.line(&label, "BSS", &global.words.to_string());
                }
            }
        }
        self.text.heading("The private blocks");
        self.text
            .line("$PRIVATE", "BSS", &format!("{}*$BLOCK", self.block.copies));
        for &id in &memory.private {
            let (global, label) = (&program.globals[id], self.names.globals[id].clone());
            self.record(SymbolKind::Data, &global.name, &label, global.words);
        }
    }
}
