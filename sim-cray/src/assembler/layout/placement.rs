//! Moves the counters of the current section, and places the literal pool.

use super::sections::Tail;
use super::{FILLER, Layout, PARCEL, Position, SectionId, WORD};
use crate::assembler::expression::{Expression, Kind};
use crate::assembler::object::{Content, Piece};
use crate::assembler::problem::within;
use crate::assembler::{Problem, Site};

impl Layout {
    /// The bit of the current section that comes next.
    pub(super) fn position(&self) -> u64 {
        self.sections.current().counters.origin.bit
    }

    pub(super) fn place(&mut self, width: u64, content: Content) -> Result<(), Problem> {
        self.place_for(self.site.clone(), width, content)
    }

    fn place_for(&mut self, site: Site, width: u64, content: Content) -> Result<(), Problem> {
        let section = self.sections.current_mut();
        let position = section.counters.origin;
        section.set_tail(position.bit + width, Tail::of(&content));
        self.pieces.push(Piece {
            site,
            statement: self.serial,
            position,
            width,
            content,
        });
        self.advance(width)
    }

    pub(super) fn advance(&mut self, bits: u64) -> Result<(), Problem> {
        if self.position() + bits > self.memory_words() * WORD {
            return Err(Problem::TooLarge);
        }
        self.sections.current_mut().take(bits);
        Ok(())
    }

    pub(super) fn memory_words(&self) -> u64 {
        self.set.mode().address_space().into()
    }

    /// Moves up to a boundary. After an instruction the gap is filled with `filler`.
    pub(super) fn align(&mut self, boundary: u64, filler: u16) -> Result<(), Problem> {
        let follows_code = self.sections.current().tail() == Some(Tail::Code);
        while follows_code && !self.position().is_multiple_of(boundary) {
            self.place(PARCEL, Content::Filler(filler))?;
        }
        self.advance(self.position().next_multiple_of(boundary) - self.position())
    }

    /// `ALIGN`, which holds after linking because the section starts on such a boundary too.
    pub(super) fn align_to_buffer(&mut self, label: &str) -> Result<(), Problem> {
        self.sections.current_mut().boundary = self.instruction_buffer / WORD;
        self.align(self.instruction_buffer, FILLER)?;
        self.label(label, Kind::Parcel)
    }

    /// `BITW` and `BITP`.
    pub(super) fn move_within(&mut self, unit: u64, operand: &str) -> Result<(), Problem> {
        let bit = self.scope().for_counts().value(operand)?.as_number()?;
        let position = self.position() / unit * unit + within(bit, 0, unit)?;
        self.sections.current_mut().counters.move_to(position);
        self.advance(0)
    }

    /// The position that a word address stands for.
    fn position_of(&self, operand: &str) -> Result<Position, Problem> {
        let address = self.scope().value(operand)?;
        Ok(Position {
            section: address.section,
            bit: within(address.word_offset()?, 0, self.memory_words() - 1)? * WORD,
        })
    }

    /// `ORG`
    pub(super) fn origin(&mut self, label: &str, operand: &str) -> Result<(), Problem> {
        let position = self.position_of(operand)?;
        if position.bit >= self.direct_reach() && self.sections.is_in_main() {
            self.place_literals()?;
        }
        self.sections.go_to(position)?;
        if position.section == SectionId::ABSOLUTE {
            (self.linkage.origins).push((position.bit / WORD, self.site.clone()));
        }
        self.label(label, Kind::Word)
    }

    /// `LOC`: what follows stays here, and its labels are as if it stood at another address.
    pub(super) fn relocate(&mut self, operand: &str) -> Result<(), Problem> {
        self.align(WORD, FILLER)?;
        self.sections.current_mut().counters.location = self.position_of(operand)?;
        Ok(())
    }

    /// A scalar load can name no word beyond this.
    fn direct_reach(&self) -> u64 {
        (1 << (self.set.mode().constant_bits() - 1)) * WORD
    }

    pub(super) fn note_literals(&mut self, expression: &Expression) {
        for literal in expression.literals() {
            if self.symbols.literal(literal).is_err() && !self.literals.contains_key(literal) {
                self.literals.insert(literal.clone(), self.site.clone());
                for word in literal.words() {
                    self.literal_words += 1;
                    self.note_literals(&word);
                }
            }
        }
    }

    /// Places the literals now if a table of this size would put them out of reach.
    pub(super) fn keep_literals_in_reach(&mut self, size: u64) -> Result<(), Problem> {
        let end = self.position() + size + self.literal_words as u64 * WORD;
        match self.sections.is_in_main()
            && (self.position() + 1..end).contains(&self.direct_reach())
        {
            true => self.place_literals(),
            false => Ok(()),
        }
    }

    /// Literals go after everything else in the main section.
    pub(super) fn place_literals(&mut self) -> Result<(), Problem> {
        self.literal_words = 0;
        for (literal, site) in std::mem::take(&mut self.literals) {
            let section = self.sections.current_mut();
            section.counters.move_to(section.words() * WORD);
            let address = section.counters.origin.address(Kind::Word);
            for word in literal.words() {
                self.place_for(site.clone(), WORD, Content::Literal(word))?;
            }
            self.symbols.place_literal(literal, address);
        }
        Ok(())
    }
}
