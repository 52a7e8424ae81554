//! Names: those of the source, and those that the assembler knows already.

use std::collections::{BTreeMap, HashMap};

use sim_core::Constant;

use super::NameMatching;
use super::directive::Directive;
use super::error::{Cause, Diagnostic};
use super::instruction::{Format, mnemonics};
use crate::isa::{Skip, code};

/// Data General's assembler looked at no more of a name than this.
const SIGNIFICANT: usize = 5;

fn abbreviation(text: &str) -> &str {
    &text[..text.len().min(SIGNIFICANT)]
}

/// An index into [`Symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Name(usize);

#[derive(Clone, Copy, Debug)]
pub(super) enum Builtin {
    Instruction(Format, u16),
    Directive(Directive),
    Constant(Meaning, u16),
}

/// What the name of a skip or of a device stands for in a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Skip,
    Device,
    HidingLabel,
}

impl Meaning {
    pub fn description(self) -> &'static str {
        match self {
            Self::Skip => "the name of a skip",
            Self::Device => "the name of a device",
            Self::HidingLabel => "a label here, which hides the assembler's own name",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Definition {
    Label,
    /// `NAME=value`, which may be repeated.
    Equate,
}

/// What a name that the source does not define stands for.
#[derive(Clone, Copy, Default)]
enum Fallback {
    #[default]
    Nothing,
    Unique(Name),
    Ambiguous(Name, Name),
}

#[derive(Default)]
struct Symbol {
    text: String,
    builtin: Option<Builtin>,
    /// How the source defines it, somewhere.
    in_source: Option<Definition>,
    /// Its value from outside the source, which stands whatever the source says.
    given: Option<Constant>,
    external: bool,
    fallback: Fallback,
    /// From this pass if the definition has been reached, and otherwise from the last.
    value: Option<u16>,
    /// How this pass defined it.
    defined: Option<Definition>,
    /// The line that last defined it.
    line: usize,
}

#[derive(Default)]
pub(super) struct Symbols {
    names: HashMap<String, Name>,
    symbols: Vec<Symbol>,
    matching: NameMatching,
}

impl Symbols {
    pub fn new(matching: NameMatching) -> Self {
        let mut symbols = Self {
            matching,
            ..Self::default()
        };
        let mut add = |text: &str, builtin| {
            let name = symbols.intern(text);
            symbols.symbols[name.0].builtin = Some(builtin);
        };
        for (text, format, word) in mnemonics() {
            add(&text, Builtin::Instruction(format, word));
        }
        for skip in &Skip::ALL[1..] {
            add(skip.text(), Builtin::Constant(Meaning::Skip, skip.bits()));
        }
        for (text, device) in code::NAMES {
            add(text, Builtin::Constant(Meaning::Device, device.into()));
        }
        symbols
    }

    pub fn intern(&mut self, text: &str) -> Name {
        let symbols = &mut self.symbols;
        *self
            .names
            .entry(text.to_ascii_uppercase())
            .or_insert_with_key(|text| {
                let builtin = Directive::named(text).map(Builtin::Directive);
                symbols.push(Symbol {
                    text: text.clone(),
                    builtin,
                    ..Symbol::default()
                });
                Name(symbols.len() - 1)
            })
    }

    pub fn text(&self, name: Name) -> String {
        self.symbols[name.0].text.clone()
    }

    pub fn builtin(&self, name: Name) -> Option<Builtin> {
        self.symbols[name.0].builtin
    }

    /// Notes that the source has a definition of `name` somewhere.
    pub fn expect_definition(&mut self, name: Name, how: Definition) {
        self.symbols[name.0].in_source = Some(how);
    }

    pub fn is_in_source(&self, name: Name) -> bool {
        self.symbols[name.0].in_source.is_some()
    }

    pub fn meaning(&self, name: Name) -> Option<Meaning> {
        let symbol = &self.symbols[name.0];
        match (symbol.builtin?, symbol.in_source) {
            (Builtin::Constant(meaning, _), None) => Some(meaning),
            (Builtin::Constant(..), Some(Definition::Label)) => Some(Meaning::HidingLabel),
            _ => None,
        }
    }

    /// Gives a name its value from outside, if the source has the name at all.
    pub fn give(&mut self, definition: &sim_core::Definition) {
        if let Some(name) = self.names.get(&definition.name.to_ascii_uppercase()) {
            let symbol = &mut self.symbols[name.0];
            if symbol.builtin.is_none() || symbol.in_source.is_some() {
                symbol.given = Some(definition.value);
            }
        }
    }

    pub fn declare_external(&mut self, name: Name) {
        self.symbols[name.0].external = true;
    }

    /// Pairs each name with the defined names that share its first five characters.
    pub fn match_abbreviations(&mut self) {
        let mut matches = HashMap::<String, Fallback>::new();
        let numbered = self.symbols.iter().enumerate();
        for (index, symbol) in numbered.filter(|(_, symbol)| symbol.in_source.is_some()) {
            let found = matches
                .entry(abbreviation(&symbol.text).to_owned())
                .or_default();
            match *found {
                Fallback::Nothing => *found = Fallback::Unique(Name(index)),
                Fallback::Unique(first) => *found = Fallback::Ambiguous(first, Name(index)),
                Fallback::Ambiguous(..) => {}
            }
        }
        for symbol in &mut self.symbols {
            symbol.fallback = matches
                .get(abbreviation(&symbol.text))
                .copied()
                .unwrap_or_default();
        }
    }

    pub fn value(&self, name: Name) -> Result<u16, Cause> {
        let symbol = &self.symbols[name.0];
        if let Some(given) = symbol.given {
            return word(given)
                .ok_or_else(|| Cause::GivenMisfit(self.text(name), given.to_string()));
        }
        if symbol.in_source.is_some() {
            return symbol.value.ok_or_else(|| Cause::NoValue(self.text(name)));
        }
        match (symbol.builtin, symbol.fallback) {
            (Some(Builtin::Constant(_, value) | Builtin::Instruction(_, value)), _) => Ok(value),
            (_, Fallback::Unique(other)) if self.matching == NameMatching::FiveCharacters => {
                self.value(other)
            }
            _ if symbol.external => Err(Cause::External(self.text(name))),
            (_, Fallback::Unique(other)) => {
                Err(Cause::Abbreviated(self.text(name), self.text(other)))
            }
            (_, Fallback::Ambiguous(one, other)) => Err(Cause::Ambiguous(
                self.text(name),
                self.text(one),
                self.text(other),
            )),
            _ => Err(Cause::Undefined(self.text(name))),
        }
    }

    pub fn define(
        &mut self,
        name: Name,
        value: u16,
        how: Definition,
        line: usize,
    ) -> Result<(), Cause> {
        let symbol = &mut self.symbols[name.0];
        // Alone on a line, such a name could be either the instruction or a pointer to the label.
        let reserved = matches!(
            symbol.builtin,
            Some(Builtin::Instruction(Format::Bare, _) | Builtin::Directive(_))
        );
        match symbol.defined {
            _ if reserved && how == Definition::Label => Err(Cause::Reserved(self.text(name))),
            _ if symbol.given.is_some() && how == Definition::Label => {
                Err(Cause::GivenLabel(self.text(name)))
            }
            Some(before) if before == Definition::Label || how == Definition::Label => {
                Err(Cause::Redefined(symbol.text.clone(), symbol.line))
            }
            _ => {
                symbol.value = Some(value);
                (symbol.defined, symbol.line) = (Some(how), line);
                Ok(())
            }
        }
    }

    pub fn begin_pass(&mut self) {
        for symbol in &mut self.symbols {
            symbol.defined = None;
        }
    }

    /// Forgets what an earlier pass defined and a condition has since left out.
    pub fn end_pass(&mut self) {
        for symbol in self
            .symbols
            .iter_mut()
            .filter(|symbol| symbol.defined.is_none())
        {
            symbol.value = None;
        }
    }

    pub fn values(&self) -> Vec<Option<u16>> {
        self.symbols.iter().map(|symbol| symbol.value).collect()
    }

    /// A complaint about the first symbol whose value is not what it was.
    pub fn unsettled_since(&self, values: &[Option<u16>]) -> Option<Diagnostic> {
        let (symbol, _) = self
            .symbols
            .iter()
            .zip(values)
            .find(|(now, then)| now.value != **then)?;
        let cause = Cause::Unsettled(symbol.text.clone());
        Some(Diagnostic::new(symbol.line, cause))
    }

    pub fn into_table(self) -> BTreeMap<String, u16> {
        let entry = |symbol: Symbol| match symbol.given {
            Some(given) => Some((symbol.text, word(given)?)),
            None => Some((symbol.text, symbol.defined.and(symbol.value)?)),
        };
        self.symbols.into_iter().filter_map(entry).collect()
    }
}

fn word(constant: Constant) -> Option<u16> {
    match constant {
        Constant::Integer(integer @ -0x8000..=0xffff) => Some(integer as u16),
        Constant::Bool(truth) => Some(truth.into()),
        Constant::Integer(_) | Constant::Float(_) => None,
    }
}
