//! Names for addresses, and addresses for names.

use std::collections::BTreeMap;
use std::path::Path;

use ironmate_compiler::debug_info::DebugInfo;
use ironmate_compiler::{IntermediateRegister, Label, LineEntry, LineTable, SourceLine};
use sim_core::{Code, Register};

use super::calls::Calls;
use super::source::Site;
use super::{Result, listing, usage};
use crate::Machine;
use crate::isa::Isa;
use crate::program::{Program, Symbol, SymbolKind, SymbolMap};

const MOST_SUGGESTED: usize = 8;

/// What a name was found to mean.
#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    pub name: Label,
    /// The size of a routine or variable in the compiler's map.
    pub length: Option<u32>,
}

pub(super) struct Symbols {
    pub isa: Isa,
    map: Option<SymbolMap>,
    lines: LineTable,
    code_labels: BTreeMap<u32, String>,
    data_labels: BTreeMap<u32, String>,

    /// What each trap means.
    pub traps: BTreeMap<u32, String>,
}

impl Symbols {
    /// Only a compiled program has a `map`.
    pub fn new(isa: Isa, map: Option<SymbolMap>, lines: LineTable) -> Self {
        let traps = map.iter().flat_map(|map| map.of_kind(SymbolKind::Trap));
        let mut symbols = Self {
            isa,
            traps: traps
                .map(|trap| (trap.address, trap.name.clone()))
                .collect(),
            map,
            lines,
            code_labels: BTreeMap::new(),
            data_labels: BTreeMap::new(),
        };
        let mapped = symbols.mapped().filter(|symbol| symbol.label != "-");
        let mapped = mapped.map(|symbol| (symbol.label.clone(), found(symbol).name));
        let names: Vec<_> = (symbols.lines.labels.clone().into_iter().chain(mapped)).collect();
        for (label, name) in names {
            match name {
                Label::Code(address) => symbols.code_labels.insert(address, label),
                Label::Data(address) => symbols.data_labels.insert(address, label),
                Label::Number(_) => None,
            };
        }
        symbols
    }

    pub fn of(program: &Program, machine: &Machine) -> Self {
        let (isa, map) = (program.isa_on(machine), program.symbols().cloned());
        let lines = match (program.line_table(), program.assembly_source()) {
            (Some(lines), _) => lines.clone(),
            (None, Some(source)) => listing::line_table(isa, source),
            (None, None) => LineTable::default(),
        };
        let mut symbols = Self::new(isa, map, lines);
        let traps = program.traps().iter();
        symbols.traps = traps.map(|t| (t.address, t.to_string())).collect();
        symbols
    }

    pub fn debug_info(&self) -> &DebugInfo {
        &self.lines.debug
    }

    pub fn is_debug_build(&self) -> bool {
        self.lines.debug.newest_frame.is_some()
    }

    /// What was written at `address`, whatever is there now.
    pub fn entry(&self, address: u32) -> Option<&LineEntry> {
        self.lines.at(address)
    }

    /// The routine and the line of Rust that an instruction belongs to.
    pub fn site(&self, address: u32) -> Site<'_> {
        let line = self.entry(address).and_then(|it| it.source.as_deref());
        Site {
            routine: self.routine(address).map(|(name, _)| name),
            line: line.map(|line| (line.file.as_str(), line.number)),
        }
    }

    /// The line that an instruction came from: of Rust, or of the assembly in `file`.
    pub fn source_line(&self, address: u32, file: &str) -> Option<SourceLine> {
        let entry = self.entry(address)?;
        if self.is_compiled() {
            return entry.source.as_deref().cloned();
        }
        Some(SourceLine {
            file: file.to_owned(),
            number: entry.assembly_line,
            text: entry.text.to_string(),
        })
    }

    /// Where a function of a debug build has received its parameters, if `address` is its start.
    pub fn first_statement(&self, address: u32) -> Option<u32> {
        let routine = self.routine(address).filter(|it| it.1 == address)?;
        let later = (self.lines.entries.iter()).skip_while(|entry| entry.address < address);
        let mut statements = later.filter(|entry| entry.is_statement);
        (statements.next().map(|entry| entry.address))
            .filter(|&at| self.routine(at) == Some(routine))
    }

    /// The words of variables that live in B and T registers, and never reach their addresses.
    pub fn pinned_variables(&self) -> impl Iterator<Item = (u32, Register)> {
        (self.lines.pinned_variables.iter()).filter_map(|(&address, &register)| {
            let (first, number) = match register {
                IntermediateRegister::B(number) => ("B0", number as usize),
                IntermediateRegister::T(number) => ("T0", number as usize),
            };
            Some((address, self.isa.register(first)?.file.register(number)))
        })
    }

    pub fn is_compiled(&self) -> bool {
        self.map.is_some()
    }

    /// A follower of calls for each CPU.
    pub fn calls(&self, cpus: usize) -> Vec<Calls> {
        vec![Calls::new(self.isa, self.is_compiled()); cpus]
    }

    /// The routines and variables of a compiled program.
    pub fn mapped(&self) -> impl Iterator<Item = &Symbol> {
        self.map.iter().flat_map(|map| {
            let routines = map.of_kind(SymbolKind::Routine);
            routines.chain(map.of_kind(SymbolKind::Data))
        })
    }

    pub fn label(&self, address: u32) -> Option<&str> {
        self.code_labels.get(&address).map(String::as_str)
    }

    /// The routine that holds an instruction, or in assembly the label before it, and its start.
    pub fn routine(&self, address: u32) -> Option<(&str, u32)> {
        if self.is_compiled() {
            let routine = self.map.as_ref()?.find(SymbolKind::Routine, address)?;
            return Some((short(&routine.name), routine.address));
        }
        self.lines.at(address)?;
        let (&start, label) = self.code_labels.range(..=address).next_back()?;
        Some((label, start))
    }

    /// The variable that holds a word, where `own` says where this CPU has each, or else its label.
    pub fn variable(&self, address: u32, own: impl Fn(u32) -> u32) -> Option<String> {
        let variables = self.map.iter().flat_map(|m| m.of_kind(SymbolKind::Data));
        let mut holding = variables.filter_map(|symbol| {
            let offset = address.checked_sub(own(symbol.address))?;
            let name = symbol.name.rsplit("::").next()?;
            (offset < symbol.length).then_some((name, offset))
        });
        // Routines that never run together share words, and then no one name is right.
        match (holding.next(), holding.next()) {
            (Some((name, 0)), None) => Some(name.to_owned()),
            (Some((name, offset)), None) => Some(format!("{name}+{offset:o}")),
            _ => {
                let parcel = address.checked_mul(self.isa.parcels_per_word());
                let code_label = || self.code_labels.get(&parcel?);
                self.data_labels.get(&address).or_else(code_label).cloned()
            }
        }
    }

    /// Every routine and variable, or in assembly every name: its value, and what it is called.
    pub fn directory(&self) -> Vec<(String, String)> {
        let value = |name| match name {
            Label::Code(address) => self.isa.address(address),
            Label::Data(address) => format!("{address:05o}"),
            Label::Number(number) => format!("{number:o}"),
        };
        if self.is_compiled() {
            let names = |symbol: &Symbol| format!("{:8}  {}", symbol.label, short(&symbol.name));
            let entry = |symbol| (value(found(symbol).name), names(symbol));
            return self.mapped().map(entry).collect();
        }
        let entry = |(label, &name): (&String, _)| (value(name), label.clone());
        self.lines.labels.iter().map(entry).collect()
    }

    /// The first instruction of a source line, in each routine that has it, or in a debug build the
    /// statements on it. The file is named by the end of its path; assembly has but one.
    pub fn addresses_of_line(&self, file: &str, number: usize) -> Result<Vec<u32>> {
        let (file, is_compiled) = (Path::new(file), self.is_compiled());
        let is_wanted = |statement: &LineEntry| match &statement.source {
            Some(line) => {
                line.number == number
                    && (file.ends_with(&line.file) || Path::new(&line.file).ends_with(file))
            }
            None => !is_compiled && statement.assembly_line == number,
        };
        let statements = self.lines.entries.iter();
        let wanted = statements.filter(|statement| is_wanted(statement));
        let (marked, plain): (Vec<_>, Vec<_>) = wanted.partition(|entry| entry.is_statement);
        let mut addresses = Vec::from_iter(marked.iter().map(|entry| entry.address));
        if addresses.is_empty() {
            addresses.extend(plain.iter().map(|entry| entry.address));
            addresses.dedup_by_key(|address| self.routine(*address));
            for address in &mut addresses {
                *address = self.first_statement(*address).unwrap_or(*address);
            }
        }
        if addresses.is_empty() {
            return usage(format!(
                "no instruction is known to come from {}:{number}",
                file.display()
            ));
        }
        Ok(addresses)
    }

    /// What was written at `address`, unless the code there has since changed.
    pub fn statement(&self, address: u32, code: Code) -> Option<&LineEntry> {
        let statement = self.lines.at(address)?;
        (statement.code == code).then_some(statement)
    }

    /// An instruction as it was written, if that is known.
    pub fn text(&self, address: u32, code: Code) -> String {
        match self.statement(address, code) {
            Some(statement) => statement.text.to_string(),
            None => self.isa.disassemble(address, code),
        }
    }

    /// Looks up a label in either case, or the end of a Rust path. Where a routine and a variable
    /// both fit, the `preferred` kind wins.
    pub fn find(&self, text: &str, preferred: SymbolKind) -> Result<Found> {
        let upper = text.to_ascii_uppercase();
        let labelled = self.mapped().find(|symbol| symbol.label == upper);
        let labelled = labelled.map(found).or_else(|| {
            let name = *self.lines.labels.get(&upper)?;
            Some(Found { name, length: None })
        });
        let mut paths: Vec<_> = (self.mapped().filter(|s| ends_with(&s.name, text))).collect();
        if paths.iter().any(|symbol| symbol.kind == preferred) {
            paths.retain(|symbol| symbol.kind == preferred);
        }
        match (labelled, &paths[..]) {
            (Some(label), _) if upper == text || paths.is_empty() => Ok(label),
            (_, [only]) => Ok(found(only)),
            (_, []) => usage(self.unknown(text)),
            _ => usage(format!("`{text}` could be {}", alternatives(&paths))),
        }
    }

    fn unknown(&self, text: &str) -> String {
        let lower = text.to_ascii_lowercase();
        let is_like = |symbol: &&Symbol| short(&symbol.name).to_lowercase().contains(&lower);
        let like: Vec<_> = self.mapped().filter(is_like).collect();
        let advice = match &like[..] {
            [] if self.is_compiled() => {
                "; the optimiser may have inlined it or put it in a register".to_owned()
            }
            [] if self.lines.labels.is_empty() => "; this program has no symbols".to_owned(),
            [] => String::new(),
            _ => format!("; try {}", alternatives(&like)),
        };
        format!("there is no symbol `{text}`{advice}")
    }
}

fn found(symbol: &Symbol) -> Found {
    Found {
        name: match symbol.kind {
            SymbolKind::Data => Label::Data(symbol.address),
            _ => Label::Code(symbol.address),
        },
        length: Some(symbol.length),
    }
}

/// A Rust path without its crate.
pub(super) fn short(path: &str) -> &str {
    match path.split_once("::") {
        Some((first, rest)) if first != "runtime" => rest,
        _ => path,
    }
}

pub(super) fn ends_with(path: &str, tail: &str) -> bool {
    (path.strip_suffix(tail)).is_some_and(|head| head.is_empty() || head.ends_with([':', '.']))
}

fn alternatives(symbols: &[&Symbol]) -> String {
    let describe = |symbol: &&Symbol| format!("{} ({})", short(&symbol.name), symbol.label);
    let mut names: Vec<_> = symbols.iter().take(MOST_SUGGESTED).map(describe).collect();
    if symbols.len() > MOST_SUGGESTED {
        names.push(format!("{} more", symbols.len() - MOST_SUGGESTED));
    }
    names.join(" or ")
}
