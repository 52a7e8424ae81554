//! Writes a linked program as assembly text, and lists its symbols.

pub mod syntax;
mod traps;

use std::collections::BTreeMap;

use super::code::{Instruction, Label, Place, Word};
use super::frame::Stack;
use super::link::{Entry, Image, Literal, MEMORY_WORDS, Route};
use super::near_tables::NearTables;
use super::runtime::Libcall;
use crate::backend::{AssemblyText, printable};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Cause, GlobalId, Program, Storage, Trap};
use crate::line_table::{self, LineTable};
use crate::linker::Linked;
use crate::output::{Compiled, Symbol, SymbolKind};
use crate::source::SourceMap;
use syntax::{Names, octal};

pub struct Listing<'a> {
    program: &'a Program,
    image: &'a Image,
    near_tables: &'a NearTables,
    stack: Option<&'a Stack>,
    names: Names,
    /// The labels of the literals on page zero, and of those in pools.
    shared: BTreeMap<Literal, String>,
    pooled: Vec<String>,
    /// Each `HALT` that ends a faulty run, with its label and address.
    traps: Vec<(Trap, String, u32)>,
    text: AssemblyText,
    symbols: Vec<Symbol>,
}

impl<'a> Listing<'a> {
    pub fn new(
        program: &'a Program,
        linked: &Linked,
        image: &'a Image,
        near_tables: &'a NearTables,
        stack: Option<&'a Stack>,
        sources: &SourceMap,
    ) -> Result<Self> {
        let mut listing = Self {
            program,
            image,
            near_tables,
            stack,
            names: Names::new(),
            shared: BTreeMap::new(),
            pooled: Vec::new(),
            text: AssemblyText::default(),
            symbols: Vec::new(),
            traps: Vec::new(),
        };
        listing.name_everything();
        listing.comment(&format!(
            "{}, compiled by Ironmate for the Data General Nova.",
            program.functions[program.entry].name
        ));
        listing.comment(
            "Numbers are octal. K labels are constants; V labels are words that variables share.",
        );
        listing.page_zero();
        listing.modules(linked, sources);
        listing.runtime();
        listing.code(sources);
        listing.heading("Data");
        let mut next = image.code.addresses[image.statements.len()];
        for &(label, address) in &image.data {
            listing.move_to(next, address);
            next = address + listing.data(label, address);
        }
        listing.trap_table(sources)?;
        listing.text.push("");
        listing.line("", ".END", ".GO", "");
        listing
            .symbols
            .sort_by_key(|symbol| (symbol.kind, symbol.address));
        Ok(listing)
    }

    pub fn assemble(mut self) -> Result<Compiled> {
        let program = self.program;
        let assembly = sim_nova::assemble(&self.text.text).map_err(|error| {
            let message = format!(
                "the assembler refused `{}`: {error}",
                self.text.line(error.line())
            );
            Diagnostic::new(program.functions[program.entry].span, message)
        })?;
        let assembled = assembly.listing().iter().filter_map(|line| {
            Some((
                line.line,
                line.address.value().into(),
                [*line.words.first()?, 0, 0],
            ))
        });
        let label = |(name, &address): (&String, &u16)| {
            (name.clone(), line_table::Label::Code(address.into()))
        };
        let lines = LineTable {
            entries: self.text.take_entries(assembled),
            labels: assembly.symbols().iter().map(label).collect(),
            ..LineTable::default()
        };
        let binary = assembly.tape().to_bytes();
        Ok(Compiled::new(
            program,
            self.text.text,
            binary,
            self.symbols,
            lines,
        ))
    }

    /// Chooses all the labels. Functions and globals go first, so that theirs stay closest to their
    /// Rust names.
    fn name_everything(&mut self) {
        let Names { unused, given } = &mut self.names;
        for (id, function) in self.program.functions.iter() {
            given.insert(Label::Function(id), unused.named(&function.name));
        }
        for (id, routine) in self.program.assembly.routines.iter() {
            given.insert(Label::External(id), unused.named(&routine.label));
        }
        for (id, global) in self.program.globals.iter() {
            let field = global.name.rsplit('.').next().unwrap_or_default();
            given.insert(Label::Global(id), unused.named(field));
        }
        for &libcall in self.image.libcalls.keys() {
            given.insert(
                Label::Runtime(libcall),
                libcall.definition().1.label().to_owned(),
            );
        }
        for statement in &self.image.statements {
            let mut name = None;
            for &label in &statement.labels {
                match label {
                    Label::Block(function, _) => {
                        let name = name.get_or_insert_with(|| {
                            unused.after(&given[&Label::Function(function)])
                        });
                        given.insert(label, name.clone());
                    }
                    _ => name = Some(given[&label].clone()),
                }
            }
        }
        let above = self.image.data.iter().map(|&(label, _)| Entry::Data(label));
        for entry in self.image.page_zero.addresses.keys().copied().chain(above) {
            match entry {
                Entry::Data(label @ Label::SpillSlot(_)) => {
                    given.insert(label, unused.after("V"));
                }
                Entry::Literal(literal) => {
                    self.shared.insert(literal, unused.after("K"));
                }
                Entry::Data(_) => {}
            }
        }
        let literals = self.image.code.pools.iter().flat_map(|pool| &pool.literals);
        self.pooled = literals.map(|_| unused.after("K")).collect();
    }

    fn line(&mut self, label: &str, mnemonic: &str, operands: &str, remark: &str) {
        let label = if label.is_empty() {
            String::new()
        } else {
            format!("{label}:")
        };
        let columns = format!("{label:8}{mnemonic:7} {operands:15} ");
        self.text.statement(&columns, [mnemonic, operands], remark);
    }

    fn comment(&mut self, text: &str) {
        self.text.push(&format!("; {}", printable(text)));
    }

    fn heading(&mut self, title: &str) {
        self.text.heading(&format!("\n;{}", "-".repeat(71)));
        self.comment(title);
    }

    fn symbol(&mut self, kind: SymbolKind, name: &str, label: &str, address: u32, length: u32) {
        self.symbols.push(Symbol {
            kind,
            name: name.to_owned(),
            label: label.to_owned(),
            address,
            length,
        });
    }

    fn move_to(&mut self, current: u32, address: u32) {
        if current != address {
            self.line("", ".LOC", &format!("{address:o}"), "");
        }
    }

    fn page_zero(&mut self) {
        self.heading("Page zero");
        let mut entries: Vec<_> = self.image.page_zero.addresses.iter().collect();
        entries.sort_by_key(|&(_, &address)| address);
        let mut next = 0;
        for (&entry, &address) in entries {
            self.move_to(next, address);
            next = address
                + match entry {
                    Entry::Data(label) => self.data(label, address),
                    Entry::Literal(literal) => {
                        self.literal(&self.shared[&literal].clone(), literal);
                        1
                    }
                };
        }
    }

    fn literal(&mut self, label: &str, literal: Literal) {
        let word = self.names.word(literal.word);
        self.line(
            label,
            &if literal.chains {
                format!("@{word}")
            } else {
                word
            },
            "",
            "",
        );
    }

    /// Writes a global or a spill slot, and returns its length.
    fn data(&mut self, label: Label, address: u32) -> u32 {
        let name = self.names.given[&label].clone();
        let Label::Global(id) = label else {
            self.line(&name, ".BLK", "1", "");
            return 1;
        };
        let global = &self.program.globals[id];
        let is_stack = self.stack.is_some_and(|stack| stack.space == id);
        let length = if is_stack {
            self.image.stack_end - address
        } else {
            global.words
        };
        self.symbol(SymbolKind::Data, &global.name, &name, address, length);
        match self.initial_words(id).filter(|words| !words.is_empty()) {
            None => self.line(&name, ".BLK", &format!("{length:o}"), &global.name),
            Some(words) => {
                for (position, &word) in words.iter().enumerate() {
                    let (label, remark) = if position == 0 {
                        (&*name, &*global.name)
                    } else {
                        ("", "")
                    };
                    self.line(label, &octal(word as i16), "", remark);
                }
            }
        }
        length
    }

    /// What the tape puts in a global.
    fn initial_words(&self, id: GlobalId) -> Option<Vec<i64>> {
        let global = &self.program.globals[id];
        match &global.storage {
            _ if self.stack.is_some_and(|stack| stack.pointer.global == id) => {
                Some(vec![self.image.stack_end.into()])
            }
            Storage::Constant(words) => Some(words.clone()),
            Storage::Common => Some(vec![0; global.words as usize]),
            Storage::Private => None,
            Storage::Preset(_) => unreachable!("only Fortran presets storage"),
        }
    }

    fn modules(&mut self, linked: &Linked, sources: &SourceMap) {
        for (name, text) in linked.modules.iter().map(|module| module.text(sources)) {
            self.heading(&format!("{name}, as it was assembled"));
            self.text.push(text);
        }
        for (id, address) in linked.addresses.iter() {
            let label = &self.names.given[&Label::External(id)];
            self.text.push(&format!("{label}={address:o}"));
        }
        for &(line, address) in &linked.halts {
            let (cause, place) = (Cause::Halt, Some(line));
            (self.traps).push((Trap { cause, place }, format!("{address:o}"), address));
        }
    }

    fn runtime(&mut self) {
        self.heading("runtime::start");
        self.move_to(0, self.image.start);
        self.text.push(".GO:");
        for preparation in self
            .image
            .libcalls
            .keys()
            .filter_map(|libcall| libcall.preparation())
        {
            self.text.verbatim(preparation.0);
        }
        self.line("", "JMP", "@.+1", "");
        self.line(
            "",
            &self.names.word(Label::Function(self.program.entry).into()),
            "",
            "",
        );
        self.symbol(
            SymbolKind::Routine,
            "runtime::start",
            ".GO",
            self.image.start,
            self.image.start_end - self.image.start,
        );
        for (&libcall, &address) in &self.image.libcalls {
            let (name, text) = libcall.definition();
            self.heading(name);
            self.text.verbatim(text.0);
            if libcall == Libcall::DivisionByZero {
                let (cause, place) = (Cause::DivisionByZero, None);
                let label = text.label().to_owned();
                self.traps.push((Trap { cause, place }, label, address));
            } else {
                self.symbol(
                    SymbolKind::Routine,
                    name,
                    text.label(),
                    address,
                    text.words(),
                );
            }
        }
    }

    fn code(&mut self, sources: &SourceMap) {
        let Image {
            statements, code, ..
        } = self.image;
        let mut pools = code.pools.iter().peekable();
        let mut labels = self.pooled.clone().into_iter();
        let mut current = None;
        for (position, &address) in code.addresses.iter().enumerate() {
            if let Some(pool) = pools.next_if(|pool| pool.before == position) {
                if pool.is_in_the_way {
                    self.line("", "JMP", &format!(".+{:o}", pool.literals.len() + 1), "");
                }
                for (&literal, label) in pool.literals.iter().zip(&mut labels) {
                    self.literal(&label, literal);
                }
            }
            if let Some(index) = current {
                let routine: &mut Symbol = &mut self.symbols[index];
                routine.length = address - routine.address;
            }
            let Some(statement) = statements.get(position) else {
                break;
            };
            let mut label = statement
                .labels
                .first()
                .map_or(String::new(), |label| self.names.given[label].clone());
            if let Some(&Label::Function(id)) = statement.labels.first() {
                let name = &self.program.functions[id].name;
                self.heading(name);
                current = Some(self.symbols.len());
                self.symbol(SymbolKind::Routine, name, &label, address, 0);
            }
            if let Some(source) = self.text.set_source(statement.span, sources) {
                self.comment(&source);
            }
            if let Instruction::Halt(trap) = statement.instruction {
                if label.is_empty() {
                    label = self.names.unused.after("T");
                }
                self.line(&label, "HALT", "", &trap.cause.describe(sources));
                self.traps.push((trap, label, address));
            } else {
                let place = statement.instruction.place();
                let (operand, remark) = place
                    .map(|place| self.operand(place, code.routes[position]))
                    .unwrap_or_default();
                let (mnemonic, operands) = syntax::instruction(statement.instruction, &operand);
                self.line(&label, &mnemonic, &operands, &remark);
            }
            self.text.mark_check(statement.span.is_check);
            if let Instruction::Probe(probe) = statement.instruction {
                self.text.mark_probe(probe);
            }
            let is_marker = statement.instruction == Instruction::Nothing;
            self.text
                .mark_statement(is_marker && statement.span.is_statement);
        }
    }

    /// The text of an address, and a remark on what lies behind a literal.
    fn operand(&self, place: Place, route: Route) -> (String, String) {
        let (literal, label) = match route {
            Route::PageZero(literal) => (literal, &self.shared[&literal]),
            Route::Pooled(literal, number) => (literal, &self.pooled[number]),
            Route::Direct => {
                let text = match place {
                    Place::At(word) | Place::Literal(word) => self.names.word(word),
                    Place::Through(word) => format!("@{}", self.names.word(word)),
                    Place::Indexed(ac, word) => format!("{},{ac}", self.displacement(word)),
                    Place::Previous => ".-1".to_owned(),
                };
                return (text, String::new());
            }
        };
        let meaning = self.names.word(literal.word);
        match place {
            Place::Literal(_) => (label.clone(), format!("={meaning}")),
            _ => (
                format!("@{label}"),
                if literal.chains {
                    format!("@{meaning}")
                } else {
                    meaning
                },
            ),
        }
    }

    /// The text of a displacement. A table at the top of memory is reached backwards from address
    /// 0.
    fn displacement(&self, word: Word) -> String {
        match word.label {
            Some(Label::Global(global)) if self.near_tables.addresses[&global] < 0 => {
                format!("{}-{MEMORY_WORDS:o}", self.names.word(word))
            }
            _ => self.names.word(word),
        }
    }
}
