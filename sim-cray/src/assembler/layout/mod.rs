//! Lays out one module: gives every label its address and every piece its place in a section.

mod data;
mod linkage;
mod placement;
mod sections;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::comment::{self, Term};
use super::directive::LayoutOp;
use super::expression::{Base, Comparison, Expression, Kind, Literal, Scope};
use super::line::{self, Fields, excerpt};
use super::object::{Assertion, Content, Object, Piece};
use super::statement::Statement;
use super::symbols::{self, Symbols};
use super::{AssemblyOptions, Errors, Problem, Site};
use crate::{InstructionSet, WordAddress};
pub(super) use linkage::Linkage;
use sections::Sections;
pub(super) use sections::{Counters, Position, Section, SectionId, SectionKind};

// Positions are counted in bits.
pub(super) const PARCEL: u64 = 16;
pub(super) const WORD: u64 = 64;
pub(super) const CODE_END: u64 = (1 << 22) * WORD;

/// `S1 S1`, which fills out a word of code that execution may run through.
const FILLER: u16 = 0o051101;

/// What the text ahead of an `IDENT` leaves to every module after it.
#[derive(Clone)]
pub(super) struct Globals {
    pub symbols: Symbols,
    pub base: Base,
}

pub(super) struct Layout {
    set: InstructionSet,
    instruction_buffer: u64,
    /// The module's origin, if it is laid out in place.
    home: Option<WordAddress>,
    symbols: Symbols,
    sections: Sections,
    pieces: Vec<Piece>,
    linkage: Linkage,
    assertions: Vec<Assertion>,
    /// The statement in hand, and its number.
    site: Site,
    serial: usize,
    /// Each base that `BASE` has set, and `BASE *` has not taken back.
    bases: Vec<Base>,
    /// Literals with no place yet, where each was first used, and their size.
    literals: BTreeMap<Literal, Site>,
    literal_words: usize,
    /// Labels on lines of their own, since the last statement.
    lone_labels: Vec<String>,
    /// Comments that are errors if the name in them turns out to be defined.
    doubtful_comments: Vec<(String, Site, Problem)>,
    /// Whether there has been nothing yet that belongs to one module alone.
    is_blank: bool,
}

impl Layout {
    pub fn new(options: &AssemblyOptions, in_place: bool, globals: Globals, site: Site) -> Self {
        Self {
            set: options.model.instruction_set(),
            instruction_buffer: u64::from(options.model.buffer_words()) * WORD,
            home: in_place.then(|| options.first_word()),
            symbols: globals.symbols,
            sections: Sections::new(options, in_place, &site),
            pieces: Vec::new(),
            linkage: Linkage::new(&site),
            assertions: Vec::new(),
            site,
            serial: 0,
            bases: vec![globals.base],
            literals: BTreeMap::new(),
            literal_words: 0,
            lone_labels: Vec::new(),
            doubtful_comments: Vec::new(),
            is_blank: true,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.is_blank
    }

    /// Whether `IDENT` has been read.
    pub fn is_named(&self) -> bool {
        self.linkage.name.is_some()
    }

    /// The instructions, fields and words so far.
    pub fn item_count(&self) -> usize {
        self.pieces.len() + self.literal_words
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope {
            symbols: &self.symbols,
            base: self.bases.last().copied().unwrap_or_default(),
            counters: &self.sections.current().counters,
        }
    }

    pub fn make_global(&mut self) -> Globals {
        Globals {
            base: self.scope().base,
            symbols: self.symbols.make_global(),
        }
    }

    /// Obeys a directive, or without one assembles an instruction or a lone label.
    pub fn add(
        &mut self,
        directive: Option<LayoutOp>,
        fields: &Fields,
        site: &Site,
    ) -> Result<(), Problem> {
        self.site.clone_from(site);
        self.serial += 1;
        let outcome = match directive {
            Some(directive) => self.directive(directive, fields),
            None if fields.result.is_empty() => return self.lone_label(&fields.label, site),
            None => self.instruction(fields),
        };
        self.lone_labels.clear();
        self.check_comment(fields, site).and(outcome)
    }

    /// Defines a label, if there is one, for whatever statement comes next.
    pub fn lone_label(&mut self, label: &str, site: &Site) -> Result<(), Problem> {
        if line::takes_no_operand(label) {
            return Err(Problem::ReservedName(label.to_owned()));
        }
        if !label.is_empty() {
            self.site.clone_from(site);
            self.label(label, Kind::Parcel)?;
            self.lone_labels.push(label.to_owned());
        }
        Ok(())
    }

    pub fn check_comment(&mut self, fields: &Fields, site: &Site) -> Result<(), Problem> {
        let problem = || Problem::SplitOperand(excerpt(fields.comment.trim()));
        match comment::continuation(fields) {
            Some(Term::Name(name)) => self.doubtful_comments.push((name, site.clone(), problem())),
            Some(Term::Register | Term::Constant) => return Err(problem()),
            None => {}
        }
        Ok(())
    }

    fn directive(&mut self, directive: LayoutOp, fields: &Fields) -> Result<(), Problem> {
        use LayoutOp::*;
        let (label, operand) = (fields.label.as_str(), fields.operand.as_str());
        self.is_blank &= matches!(
            directive,
            Ident | Abs | Ext | Base | Qual | Equate | Set | Errif | Listing
        );
        let reads_own_label = matches!(
            directive,
            Equate | Set | Errif | Con | Data | Vwd | Bss | Section | Org | Align
        );
        if !reads_own_label {
            self.label(label, Kind::Parcel)?;
        }
        match directive {
            Ident => self.linkage.ident(operand, &self.site),
            End => self.linkage.end(fields.comment, &self.site),
            Abs => self.linkage.is_absolute = true,
            Entry => self.linkage.enter(operand, &self.site)?,
            Ext => self.declare_externals(operand),
            Start => self.linkage.start(operand, &self.site)?,
            Base => self.change_base(operand)?,
            Qual => self.symbols.change_qualifier(operand)?,
            Equate | Set if label.is_empty() => {
                return Err(Problem::usage("a definition", "a name in column 1"));
            }
            Equate => self.equate(label, operand)?,
            Set => (self.symbols).set(label, self.scope().value(operand)?, &self.site)?,
            Errif => self.assert(label, operand)?,
            Con => self.constants(label, operand)?,
            Data => self.data(label, operand)?,
            Vwd => self.bit_fields(label, operand)?,
            Bss => self.reserve(label, operand)?,
            Block => self.sections.block(operand, &self.site)?,
            Common => self.sections.common(operand, &self.site)?,
            Section => self.sections.section(label, operand, &self.site)?,
            Org => self.origin(label, operand)?,
            Loc => self.relocate(operand)?,
            Align => self.align_to_buffer(label)?,
            Bitw => self.move_within(WORD, operand)?,
            Bitp => self.move_within(PARCEL, operand)?,
            Listing => {}
            Unsupported => return Err(Problem::Unsupported(fields.result.clone())),
        }
        Ok(())
    }

    fn change_base(&mut self, operand: &str) -> Result<(), Problem> {
        match operand {
            "O" => self.bases.push(Base::Octal),
            "D" => self.bases.push(Base::Decimal),
            "M" => self.bases.push(Base::Mixed),
            "*" => _ = self.bases.pop(),
            _ => return Err(Problem::usage("BASE", "O, D, M or *")),
        }
        Ok(())
    }

    fn equate(&mut self, name: &str, operand: &str) -> Result<(), Problem> {
        let expression = Expression::parse_all(operand, self.scope())?;
        self.note_literals(&expression);
        self.symbols.equate(name, expression, &self.site)
    }

    /// `ERRIF` may use later symbols, so it is tested in the second pass.
    fn assert(&mut self, code: &str, operand: &str) -> Result<(), Problem> {
        let (comparison, rest) = Comparison::parse(operand, self.scope())?;
        if !rest.is_empty() {
            return Err(Problem::BadExpression(excerpt(operand)));
        }
        if !line::is_warning(code) {
            comparison.sides.iter().for_each(|e| self.note_literals(e));
            self.assertions.push(Assertion {
                comparison,
                text: excerpt(operand),
                site: self.site.clone(),
            });
        }
        Ok(())
    }

    fn instruction(&mut self, fields: &Fields) -> Result<(), Problem> {
        self.is_blank = false;
        self.label(&fields.label, Kind::Parcel)?;
        let section = self.sections.current_mut();
        let position = section.counters.origin.bit.next_multiple_of(PARCEL);
        section.counters.move_to(position);
        let statement = Statement::parse(&fields.result, &fields.operand, self.scope(), self.set)?;
        statement.expressions().for_each(|e| self.note_literals(e));
        let width = statement.parcel_count() as u64 * PARCEL;
        if self.sections.current().is_common() {
            return Err(Problem::CodeInCommon);
        }
        if position + width > CODE_END {
            return Err(Problem::TooLarge);
        }
        self.place(width, Content::Instruction(statement))
    }

    fn label(&mut self, name: &str, kind: Kind) -> Result<(), Problem> {
        if name.is_empty() {
            return Ok(());
        }
        self.is_blank = false;
        let address = self.sections.current().counters.location.address(kind);
        self.symbols.define_label(name, address, &self.site)
    }

    /// Ends the first pass. The object has no sources yet.
    pub fn finish(mut self, errors: &mut Errors) -> Object {
        self.sections.return_to_main();
        if let Err(problem) = self.place_literals() {
            errors.add(&self.site, problem);
            errors.lose(symbols::LITERAL);
        }
        for (name, site, problem) in self.doubtful_comments {
            if self.symbols.place_of(&name).is_some() {
                errors.add(&site, problem);
            }
        }
        Object {
            set: self.set,
            home: self.home,
            symbols: self.symbols,
            sections: self.sections.into_all(),
            pieces: self.pieces,
            linkage: self.linkage,
            assertions: self.assertions,
            sources: Arc::default(),
        }
    }
}
