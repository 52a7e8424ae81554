//! One pass over the source: it places each line and gives each symbol a value.

use super::directive::{Directive, Parity, Section};
use super::error::Cause;
use super::expression::Operands;
use super::lexer::{Line, Token};
use super::recovery::Errors;
use super::symbols::{Builtin, Definition, Symbols};
use super::{ListingLine, Sections};
use crate::address::{Address, MEMORY_WORDS};
use crate::isa::PAGE_ZERO_WORDS;

const LAST_ADDRESS: u16 = MEMORY_WORDS as u16 - 1;

/// What came of a condition.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Holds,
    Fails,
    /// It has an error. Its lines are skipped, and the names that they define are not missed.
    Unknown,
}

/// What a pass has made.
pub(super) struct Output {
    pub listing: Vec<ListingLine>,
    pub start: Option<Address>,
    pub ends: Sections,
    pub errors: Errors,
}

pub(super) struct Pass<'a> {
    symbols: &'a mut Symbols,
    /// Only a linked module has these.
    origins: Option<Sections>,
    ends: Sections,
    location: usize,
    /// `None` in absolute code.
    section: Option<Section>,
    /// Where each section was left, if it has been entered.
    resume: [Option<usize>; 2],
    radix: u32,
    high_byte_first: bool,
    /// Whether a text of even length is followed by a zero word.
    always_ends_text: bool,
    /// The line of each open condition, and whether its lines are assembled.
    conditions: Vec<(usize, Verdict)>,
    ended: bool,
    start: Option<Address>,
    /// For each address, the line that filled it.
    owners: Vec<Option<usize>>,
    listing: Vec<ListingLine>,
    errors: Errors,
}

impl<'a> Pass<'a> {
    pub fn new(symbols: &'a mut Symbols, origins: Option<Sections>) -> Self {
        symbols.begin_pass();
        Self {
            symbols,
            origins,
            ends: origins.unwrap_or_default(),
            location: origins.map_or(0, |origins| origins.normal.into()),
            section: origins.map(|_| Section::Normal),
            resume: [None; 2],
            radix: 8,
            high_byte_first: false,
            always_ends_text: true,
            conditions: Vec::new(),
            ended: false,
            start: None,
            owners: vec![None; MEMORY_WORDS],
            listing: Vec::new(),
            errors: Errors::default(),
        }
    }

    /// An error does not stop the pass, and may only be for want of a value that a later line
    /// supplies.
    pub fn run(mut self, lines: &[Line<'_>]) -> Output {
        for line in lines {
            self.line(line);
            if self.ended {
                break;
            }
        }
        self.symbols.end_pass();
        for &(line, _) in &self.conditions {
            self.errors.add(line, Cause::OpenCondition);
        }
        Output {
            listing: self.listing,
            start: self.start,
            ends: self.ends,
            errors: self.errors,
        }
    }

    fn line(&mut self, line: &Line<'_>) {
        let directive = match line.tokens.first() {
            Some(&Token::Name(name)) => match self.symbols.builtin(name) {
                Some(Builtin::Directive(directive)) => Some(directive),
                _ => None,
            },
            _ => None,
        };
        if let Some(&(_, verdict @ (Verdict::Fails | Verdict::Unknown))) = self.conditions.last() {
            return self.skip(line, directive, verdict);
        }
        for &label in &line.labels {
            let here = self.location as u16;
            if let Err(cause) = (self.symbols).define(label, here, Definition::Label, line.number) {
                self.errors
                    .note_failed_definition(self.symbols.text(label), &cause);
                self.errors.add(line.number, cause);
            }
        }
        if let Err(cause) = self.statement(line, directive) {
            self.recover(line, directive, &cause);
            self.errors.add(line.number, cause);
        }
    }

    fn skip(&mut self, line: &Line<'_>, directive: Option<Directive>, verdict: Verdict) {
        match directive {
            Some(Directive::If(_)) => self.conditions.push((line.number, verdict)),
            Some(Directive::EndIf) => _ = self.conditions.pop(),
            _ => {}
        }
        if verdict == Verdict::Unknown {
            for name in line.labels.iter().copied().chain(line.equated()) {
                self.errors.lose(self.symbols.text(name));
            }
        }
    }

    /// Keeps a faulty statement from making errors of later ones.
    fn recover(&mut self, line: &Line<'_>, directive: Option<Directive>, cause: &Cause) {
        if let Some(name) = line.equated() {
            self.errors
                .note_failed_definition(self.symbols.text(name), cause);
        }
        match (directive, line.tokens.as_slice()) {
            (Some(Directive::Location), _) | (None, [Token::Here, Token::Mark('='), ..]) => {
                self.errors.location_lost = true;
            }
            (Some(Directive::Radix), _) => self.errors.radix_lost = true,
            (Some(Directive::If(_)), _) => self.conditions.push((line.number, Verdict::Unknown)),
            (Some(Directive::EndIf), _) => _ = self.conditions.pop(),
            (Some(Directive::End), _) => self.ended = true,
            _ => {}
        }
    }

    fn statement(&mut self, line: &Line<'_>, directive: Option<Directive>) -> Result<(), Cause> {
        if let Some(cause) = &line.error {
            return Err(cause.clone());
        }
        match (directive, line.tokens.as_slice()) {
            (Some(_), _) | (None, [Token::Here, Token::Mark('='), ..])
                if (line.indirect || line.no_load) && directive != Some(Directive::Define) =>
            {
                Err(Cause::Misplaced(if line.indirect { '@' } else { '#' }))
            }
            (Some(directive), tokens) => self.directive(directive, &tokens[1..], line),
            (None, []) => Ok(()),
            (None, [Token::Here, Token::Mark('='), rest @ ..]) => self.set_location(rest),
            (None, tokens @ [_, Token::Mark('='), ..]) => self.equate(tokens, line),
            (None, tokens) => {
                // A faulty word keeps its place, so that later labels are right.
                let word = self.operands(tokens).word(line);
                self.emit(vec![*word.as_ref().unwrap_or(&0)], line)?;
                word.map(drop)
            }
        }
    }

    fn directive(
        &mut self,
        directive: Directive,
        tokens: &[Token<'_>],
        line: &Line<'_>,
    ) -> Result<(), Cause> {
        match directive {
            Directive::Location => self.set_location(tokens)?,
            Directive::Block => {
                let size = self.sole(tokens, "a number of words", MEMORY_WORDS as u16)?;
                self.reserve(size.into())?;
            }
            Directive::Radix => {
                let mut operands = Operands {
                    radix: 10,
                    ..self.operands(tokens)
                };
                let radix = operands.within("a radix", 2..=10)?;
                operands.finish()?;
                self.radix = radix.into();
                self.errors.radix_lost = false;
            }
            Directive::Text(parity) => {
                self.text(parity, line)?;
                self.operands(tokens).finish()?;
            }
            Directive::TextMode => {
                self.high_byte_first = self.sole(tokens, "a mode", u16::MAX)? != 0;
            }
            Directive::TextEnding => {
                self.always_ends_text = self.sole(tokens, "a mode", u16::MAX)? == 0;
            }
            Directive::Define => self.equate(tokens, line)?,
            Directive::Section(section) => {
                self.leave_section();
                self.section = Some(section);
                let origin = section.origin(self.origins.unwrap_or_default());
                self.location = self.resume[section as usize].unwrap_or(origin);
                // Later assemblers took a 1 here for shared code. It is never an address.
                if !tokens.is_empty() {
                    self.sole(tokens, "a section's mode", 1)?;
                }
            }
            Directive::External => {
                for token in tokens {
                    if let Token::Name(name) = token {
                        self.symbols.declare_external(*name);
                    }
                }
            }
            Directive::If(condition) => {
                let value = self.sole(tokens, "a value to test", u16::MAX)?;
                let verdict = match condition.holds(value.cast_signed()) {
                    true => Verdict::Holds,
                    false => Verdict::Fails,
                };
                self.conditions.push((line.number, verdict));
            }
            Directive::EndIf => _ = self.conditions.pop().ok_or(Cause::StrayEndc)?,
            Directive::End => {
                self.ended = true;
                if !tokens.is_empty() {
                    let start = self.sole(tokens, "a start address", LAST_ADDRESS)?;
                    self.start = Some(Address::new(start));
                }
            }
            Directive::Ignored => {}
        }
        Ok(())
    }

    fn operands<'b>(&'b self, tokens: &'b [Token<'b>]) -> Operands<'b> {
        Operands {
            tokens,
            symbols: self.symbols,
            here: self.location as u16,
            radix: self.radix,
        }
    }

    /// The one operand in `tokens`.
    fn sole(&self, tokens: &[Token<'_>], what: &'static str, most: u16) -> Result<u16, Cause> {
        let mut operands = self.operands(tokens);
        let value = operands.within(what, 0..=most)?;
        operands.finish().map(|()| value)
    }

    fn equate(&mut self, tokens: &[Token<'_>], line: &Line<'_>) -> Result<(), Cause> {
        let [Token::Name(name), Token::Mark('='), rest @ ..] = tokens else {
            return Err(Cause::Expected("NAME=value"));
        };
        let value = self.operands(rest).word(line)?;
        self.symbols
            .define(*name, value, Definition::Equate, line.number)
    }

    fn leave_section(&mut self) {
        if let Some(section) = self.section.take() {
            self.resume[section as usize] = Some(self.location);
        }
    }

    /// A move counted from `.` stays in its section, and a move to where a section was left
    /// returns to it. Any other begins absolute code.
    fn set_location(&mut self, tokens: &[Token<'_>]) -> Result<(), Cause> {
        let location = self.sole(tokens, "an address", LAST_ADDRESS)?.into();
        if !tokens.contains(&Token::Here) {
            self.leave_section();
            let was_left_there =
                |&section: &Section| self.resume[section as usize] == Some(location);
            self.section = Section::ALL.into_iter().rfind(was_left_there);
        }
        self.location = location;
        Ok(())
    }

    fn text(&mut self, parity: Parity, line: &Line<'_>) -> Result<(), Cause> {
        let code =
            |tokens: &Vec<_>| Ok(parity.apply(self.sole(tokens, "a character code", 0o377)? as u8));
        let mut bytes = line
            .text
            .iter()
            .map(code)
            .collect::<Result<Vec<_>, Cause>>()?;
        let length = bytes.len() + usize::from(self.always_ends_text);
        bytes.resize(length.next_multiple_of(2), 0);
        let pack = if self.high_byte_first {
            u16::from_be_bytes
        } else {
            u16::from_le_bytes
        };
        self.emit(
            bytes.as_chunks().0.iter().copied().map(pack).collect(),
            line,
        )
    }

    fn reserve(&mut self, words: usize) -> Result<(), Cause> {
        let (first, page) = (self.location, usize::from(PAGE_ZERO_WORDS));
        self.location += words;
        if self.section == Some(Section::PageZero) && self.location > page {
            return Err(Cause::BeyondPageZero);
        }
        if self.location > MEMORY_WORDS {
            return Err(Cause::BeyondMemory);
        }
        let is_below = |origins: Sections| {
            first < origins.page_zero.into()
                || self.location > page && first.max(page) < origins.normal.into()
        };
        if self.origins.is_some_and(is_below) {
            return Err(Cause::BelowOrigin);
        }
        if first < page {
            self.ends.page_zero = self.ends.page_zero.max(self.location.min(page) as u16);
        }
        self.ends.normal = self.ends.normal.max(self.location as u16);
        Ok(())
    }

    fn emit(&mut self, words: Vec<u16>, line: &Line<'_>) -> Result<(), Cause> {
        let first = self.location;
        self.reserve(words.len())?;
        for location in first..self.location {
            if let Some(owner) = self.owners[location].replace(line.number) {
                return Err(Cause::Overlap(Address::new(location as u16), owner));
            }
        }
        self.errors.note_good_placement();
        self.listing.push(ListingLine {
            line: line.number,
            address: Address::new(first as u16),
            words,
        });
        Ok(())
    }
}
