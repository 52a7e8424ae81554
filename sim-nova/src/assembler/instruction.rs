//! Statements that make one word: instructions and data.

use super::error::Cause;
use super::expression::Operands;
use super::lexer::{Line, Token};
use super::symbols::{Builtin, Meaning};
use crate::address::{Address, MEMORY_WORDS};
use crate::isa::{
    self, AC_SHIFT, Carry, Control, Function, Mode, PAGE_ZERO_WORDS, Pulse, SOURCE_SHIFT, Shift,
    Test, Transfer,
};

/// The operands that follow a mnemonic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    /// `HALT`
    Bare,
    /// `READS ac`
    Ac,
    /// `JMP address[,index]`
    Reference,
    /// `LDA ac,address[,index]`
    AcReference,
    /// `ADD source,destination[,skip]`
    Alc,
    /// `NIO device`
    Device,
    /// `DOA ac,device`
    AcDevice,
}

/// Every mnemonic, with its format and the bits that it sets.
pub(super) fn mnemonics() -> Vec<(String, Format, u16)> {
    let mut all = Vec::new();
    let mut add = |parts: &[&str], format, word| all.push((parts.concat(), format, word));
    add(&["LDA"], Format::AcReference, isa::LDA);
    add(&["STA"], Format::AcReference, isa::STA);
    for control in Control::ALL {
        add(&[control.text()], Format::Reference, control.bits());
    }
    for function in Function::ALL {
        for carry in Carry::ALL {
            for shift in Shift::ALL {
                let word = isa::ALC | function.bits() | carry.bits() | shift.bits();
                add(
                    &[function.text(), carry.text(), shift.text()],
                    Format::Alc,
                    word,
                );
            }
        }
    }
    for &transfer in Transfer::ALL {
        let word = isa::IO | transfer.bits();
        if transfer == Transfer::Skp {
            for test in Test::ALL {
                add(
                    &[transfer.text(), test.text()],
                    Format::Device,
                    word | test.bits(),
                );
            }
        } else {
            let format = if transfer == Transfer::Nio {
                Format::Device
            } else {
                Format::AcDevice
            };
            for pulse in Pulse::ALL {
                add(
                    &[transfer.text(), pulse.text()],
                    format,
                    word | pulse.bits(),
                );
            }
        }
    }
    for (text, word) in isa::NAMED {
        add(&[text], Format::Bare, word);
    }
    for (text, word) in isa::NAMED_WITH_AC {
        add(&[text], Format::Ac, word);
    }
    all
}

impl Operands<'_> {
    /// The word that all the remaining tokens of `line` stand for.
    pub fn word(mut self, line: &Line<'_>) -> Result<u16, Cause> {
        let (format, word) = match self.mnemonic()? {
            Some((format, bits)) => (Some(format), bits | self.fields(format)?),
            None => (None, self.value("an instruction or a value")?),
        };
        self.finish()?;
        let indirect = match format {
            _ if !line.indirect => 0,
            Some(Format::Reference | Format::AcReference) => isa::INDIRECT,
            None => isa::CHAIN,
            Some(_) => return Err(Cause::Misplaced('@')),
        };
        let no_load = match format {
            _ if !line.no_load => 0,
            Some(Format::Alc) => isa::NO_LOAD,
            _ => return Err(Cause::Misplaced('#')),
        };
        Ok(word | indirect | no_load)
    }

    /// Takes the mnemonic, if the statement is an instruction.
    fn mnemonic(&mut self) -> Result<Option<(Format, u16)>, Cause> {
        let [Token::Name(name), rest @ ..] = self.tokens else {
            return Ok(None);
        };
        // `NIOS-1` is arithmetic, but in `JMP @-1,3` the sign begins an operand.
        let has_operands = rest.contains(&Token::Mark(','))
            || !matches!(
                rest,
                [] | [Token::Mark('+' | '-' | '*' | '/' | '&' | '!'), ..]
            );
        match self.symbols.builtin(*name) {
            // A program may call a routine SUB, and have a word that points to it.
            _ if !has_operands && self.symbols.is_in_source(*name) => Ok(None),
            // In `JMP *+2`, the `*` is other assemblers' name for `.`, and no product.
            Some(Builtin::Instruction(..)) if rest.first() == Some(&Token::Mark('*')) => {
                Err(Cause::Expected("an operand; the current address is `.`"))
            }
            Some(Builtin::Instruction(format, bits)) if has_operands || rest.is_empty() => {
                self.tokens = rest;
                Ok(Some((format, bits)))
            }
            _ if has_operands && (rest[0] != Token::Gap || rest.contains(&Token::Mark(','))) => {
                let text = self.symbols.text(*name);
                let is_directive = text.starts_with('.');
                Err(if is_directive {
                    Cause::UnknownDirective(text)
                } else {
                    Cause::UnknownInstruction(text)
                })
            }
            _ => Ok(None),
        }
    }

    fn fields(&mut self, format: Format) -> Result<u16, Cause> {
        Ok(match format {
            Format::Bare => 0,
            Format::Ac => self.accumulator()? << AC_SHIFT,
            Format::Reference => self.reference()?,
            Format::AcReference => self.accumulator()? << AC_SHIFT | self.reference()?,
            Format::Alc => {
                self.accumulator()? << SOURCE_SHIFT
                    | self.accumulator()? << AC_SHIFT
                    | self.skip()?
            }
            Format::Device => self.device()?,
            Format::AcDevice => self.accumulator()? << AC_SHIFT | self.device()?,
        })
    }

    fn skip(&mut self) -> Result<u16, Cause> {
        self.refuse("a skip", &[Meaning::Device, Meaning::HidingLabel])?;
        self.optional("a skip", 7)
    }

    fn device(&mut self) -> Result<u16, Cause> {
        self.refuse("a device code", &[Meaning::Skip, Meaning::HidingLabel])?;
        self.within("a device code", 0..=0o77)
    }

    fn reference(&mut self) -> Result<u16, Cause> {
        // With an index, a device code may well be the offset into a table.
        if self.tokens.len() == 1 {
            self.refuse("an address", &[Meaning::Skip, Meaning::Device])?;
        }
        let address = self.value("an address")?;
        self.refuse("an index", &[Meaning::Skip, Meaning::Device])?;
        let (mode, displacement) = match Mode::ALL[usize::from(self.optional("an index", 3)?)] {
            Mode::PageZero if address < PAGE_ZERO_WORDS => return Ok(address),
            Mode::PageZero => {
                let distance = i8::try_from(address.wrapping_sub(self.here) as i16).ok();
                let distance = distance.filter(|_| usize::from(address) < MEMORY_WORDS);
                let out_of_reach = Cause::OutOfReach(address, Address::new(self.here));
                (Mode::Relative, distance.ok_or(out_of_reach)?)
            }
            mode => {
                let signed = address as i16;
                (
                    mode,
                    i8::try_from(signed).map_err(|_| Cause::Displacement(signed))?,
                )
            }
        };
        Ok(mode.bits() | u16::from(displacement as u8))
    }
}
