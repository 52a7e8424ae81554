//! Showing code, names and time.

use ironmate_compiler::SourceLine;
use itertools::Itertools;
use sim_core::Code;

use super::expression::count;
use super::{Debugger, HISTORY};
use crate::inspect::{Result, clipped, usage};

const USUALLY_LISTED: usize = 16;
const MOST_LISTED: usize = 100_000;
const WIDTH: usize = 100;

fn quoted(line: &SourceLine) -> String {
    clipped(
        &format!("{}:{}  {}", line.file, line.number, line.text),
        WIDTH,
    )
}

impl Debugger<'_> {
    /// A code address, and where it is in its routine.
    pub(super) fn place(&self, address: u32) -> String {
        let symbols = &self.subject.symbols;
        let number = symbols.isa.address(address);
        match symbols.routine(address) {
            Some((name, start)) if start == address => format!("{number} {name}"),
            Some((name, start)) => format!("{number} {name}+{:o}", address - start),
            None => number,
        }
    }

    pub(super) fn now(&self) -> String {
        format!("{:?}", self.subject.elapsed())
    }

    pub(super) fn instruction_line(&self, address: u32, code: Code, mark: &str) -> String {
        let symbols = &self.subject.symbols;
        let parcels = &code[..symbols.isa.length(code) as usize];
        let octal = parcels.iter().map(|bits| format!("{bits:06o}")).join(" ");
        let width = 7 * symbols.isa.longest() - 1;
        let statement = symbols.statement(address, code);
        let remark = statement.map(|s| &s.remark).filter(|r| !r.is_empty());
        let line = format!(
            "{mark} {:>6}  {octal:width$}  {:8} {:20} {}",
            symbols.isa.address(address),
            symbols.label(address).unwrap_or_default(),
            symbols.text(address, code),
            remark.map_or(String::new(), |remark| format!("; {remark}")),
        );
        clipped(line.trim_end(), WIDTH)
    }

    /// Lists instructions, with the routine and the line of Rust wherever those change.
    fn list(&mut self, instructions: &[(u32, Code)], marked: Option<u32>) {
        let symbols = &self.subject.symbols;
        let (mut last_routine, mut last_line) = (None, None);
        for &(address, code) in instructions {
            let routine = symbols.routine(address).filter(|_| symbols.is_compiled());
            if std::mem::replace(&mut last_routine, routine) != routine
                && let Some((name, _)) = routine
            {
                self.paper.say(&format!("In {name}"));
            }
            let statement = symbols.statement(address, code);
            let rust = statement.and_then(|statement| statement.source.as_ref());
            if std::mem::replace(&mut last_line, rust) != rust
                && let Some(line) = rust
            {
                self.paper.say(&quoted(line));
            }
            let mark = match self.points.breakpoint_at(address) {
                _ if marked == Some(address) => "=>",
                Some(_) => " *",
                None => "  ",
            };
            let line = self.instruction_line(address, code, mark);
            self.paper.say(&line);
        }
    }

    /// So many instructions in memory, each with its address.
    fn instructions_from(&self, address: u32, count: usize) -> Vec<(u32, Code)> {
        let (cpu, isa) = (self.cpu, self.subject.symbols.isa);
        let at = |address| Some((address, self.subject.machine.code(cpu, address)?));
        let after = |&(address, code): &(u32, Code)| at(address + isa.length(code));
        std::iter::successors(at(address), after)
            .take(count)
            .collect()
    }

    pub(super) fn show_position(&mut self) {
        self.show_instruction_at(self.subject.machine.pc(self.cpu));
    }

    pub(super) fn show_instruction_at(&mut self, address: u32) {
        if self.past.len() > 1 {
            self.paper.say(&format!("CPU {}", self.cpu));
        }
        let symbols = &self.subject.symbols;
        let statement = symbols.entry(address).filter(|entry| entry.is_statement);
        match statement.and_then(|entry| symbols.routine(address).zip(entry.source.as_ref())) {
            // The instruction is only a marker.
            Some(((name, _), line)) => self.paper.say(&format!("In {name}\n{}", quoted(line))),
            None => self.list(&self.instructions_from(address, 1), Some(address)),
        }
    }

    pub(super) fn disassemble(&mut self, words: &[&str]) -> Result<()> {
        let first = self.code_addresses(words.first().unwrap_or(&"."))?[0];
        let instructions =
            self.instructions_from(first, count(words.get(1), USUALLY_LISTED, MOST_LISTED)?);
        self.list(&instructions, Some(self.subject.machine.pc(self.cpu)));
        Ok(())
    }

    pub(super) fn history(&mut self, words: &[&str]) -> Result<()> {
        let history = &self.past[self.cpu].history;
        let older = (history.len()).saturating_sub(count(words.first(), USUALLY_LISTED, HISTORY)?);
        let latest = history.range(older..);
        let instructions = latest.map(|past| (past.address, past.code)).collect_vec();
        if instructions.is_empty() {
            self.paper.say("This CPU has executed nothing yet.");
        }
        self.list(&instructions, None);
        Ok(())
    }

    pub(super) fn symbols(&mut self, words: &[&str]) -> Result<()> {
        let wanted = words.first().unwrap_or(&"").to_lowercase();
        let mut lines = self.subject.symbols.directory();
        lines.retain(|(_, names)| names.to_lowercase().contains(&wanted));
        if lines.is_empty() {
            self.paper.say("There is no such symbol.");
        }
        for (value, names) in lines {
            self.paper.say(&format!("{value:>9}  {names}"));
        }
        Ok(())
    }

    pub(super) fn choose_cpu(&mut self, words: &[&str]) -> Result<()> {
        let cpus = self.past.len();
        let [word] = words else {
            for cpu in 0..cpus {
                let mark = if cpu == self.cpu { "=>" } else { "  " };
                let place = self.place(self.subject.machine.pc(cpu));
                self.paper.say(&format!("{mark} CPU {cpu}  {place}"));
            }
            return Ok(());
        };
        let Some(cpu) = word.parse().ok().filter(|&cpu| cpu < cpus) else {
            let last = cpus - 1;
            return usage(format!(
                "`{word}` is not a CPU from 0 to {last}; see --cpus"
            ));
        };
        (self.cpu, self.frame) = (cpu, 0);
        self.show_position();
        Ok(())
    }

    pub(super) fn time(&mut self) -> Result<()> {
        let (nanos, count) = (
            self.subject.elapsed().as_nanos(),
            self.subject.instructions(),
        );
        self.paper.say(&format!("{nanos} ns, {count} instructions"));
        let breakdown = self.subject.machine.breakdown(self.cpu).unwrap_or_default();
        if let total @ 1.. = breakdown.total().get() {
            let causes = breakdown.iter().filter(|(_, clocks)| clocks.get() > 0);
            let mut terms = causes.map(|(cause, clocks)| format!("{} {cause}", clocks.get()));

            let line = format!("CPU {}: {total} clocks = {}", self.cpu, terms.join(" + "));
            self.paper.say(&line);
        }
        Ok(())
    }
}
