//! The instruction set: one description for the processor, the assembler and the disassembler.
//!
//! As in Data General's manuals, bit 0 is the most significant.

use std::ops::Range;

use crate::address::Address;

/// Declares an instruction field: its place in the word, and its values in numeric order with
/// their spellings in assembly language.
macro_rules! field {
    ($(#[$doc:meta])* $name:ident, ending at bit $last:literal: $($value:ident $text:literal),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name { $($value),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$value),+];

            #[inline(always)]
            pub fn of(word: u16) -> Self {
                // A match, unlike a look-up in `ALL`, compiles to a bare shift and mask.
                match usize::from(word >> (15 - $last)) % Self::ALL.len() {
                    $(code if code == Self::$value as usize => Self::$value,)+
                    _ => unreachable!(),
                }
            }

            pub const fn bits(self) -> u16 {
                (self as u16) << (15 - $last)
            }

            pub const fn text(self) -> &'static str {
                match self { $(Self::$value => $text),+ }
            }
        }
    };
}

field! {
    /// The memory reference instructions that name no accumulator.
    Control, ending at bit 4: Jmp "JMP", Jsr "JSR", Isz "ISZ", Dsz "DSZ"
}
field! {
    /// What a displacement is added to.
    Mode, ending at bit 7: PageZero "0", Relative "1", Ac2 "2", Ac3 "3"
}
field! {
    /// The arithmetic and logical functions.
    Function, ending at bit 7:
    Com "COM", Neg "NEG", Mov "MOV", Inc "INC", Adc "ADC", Sub "SUB", Add "ADD", And "AND"
}
field! {
    /// What is done with a function's result.
    Shift, ending at bit 9: None "", Left "L", Right "R", Swap "S"
}
field! {
    /// The carry that a function starts with.
    Carry, ending at bit 11: Keep "", Zero "Z", One "O", Complement "C"
}
field! {
    /// When an arithmetic or logical instruction skips.
    Skip, ending at bit 15:
    Never "", Always "SKP", ZeroCarry "SZC", NonzeroCarry "SNC",
    ZeroResult "SZR", NonzeroResult "SNR", EitherZero "SEZ", BothNonzero "SBN"
}
field! {
    /// The input-output operations.
    Transfer, ending at bit 7:
    Nio "NIO", Dia "DIA", Doa "DOA", Dib "DIB", Dob "DOB", Dic "DIC", Doc "DOC", Skp "SKP"
}
field! {
    /// The control pulse that follows a transfer.
    Pulse, ending at bit 9: None "", Start "S", Clear "C", Special "P"
}
field! {
    /// The flag test of an input-output skip.
    Test, ending at bit 9: Busy "BN", NotBusy "BZ", Done "DN", NotDone "DZ"
}

pub(crate) const LDA: u16 = 0o020000;
pub(crate) const STA: u16 = 0o040000;
pub(crate) const IO: u16 = 0o060000;
pub(crate) const ALC: u16 = 0o100000;
pub(crate) const MUL: u16 = 0o073301;
pub(crate) const DIV: u16 = 0o073101;

/// Marks a memory reference instruction as indirect.
pub(crate) const INDIRECT: u16 = 0o002000;
/// Marks an indirect address as pointing to another.
pub(crate) const CHAIN: u16 = 0o100000;
/// Makes an arithmetic or logical instruction discard its result.
pub(crate) const NO_LOAD: u16 = 0o000010;
/// Where the source accumulator sits in a word.
pub(crate) const SOURCE_SHIFT: u32 = 13;
/// Where the destination, or only, accumulator sits in a word.
pub(crate) const AC_SHIFT: u32 = 11;
/// The number of words that an instruction can address without a base.
pub(crate) const PAGE_ZERO_WORDS: u16 = 0o400;
/// The first half count up, and the rest down.
pub(crate) const AUTO_INDEX_WORDS: Range<u16> = 0o20..0o40;

/// What is added to the word at `address` when it is fetched as an indirect address.
#[inline(always)]
pub(crate) fn auto_index_step(address: Address) -> Option<i16> {
    let Range { start, end } = AUTO_INDEX_WORDS;
    let counts_up = address.value() < start.midpoint(end);
    (AUTO_INDEX_WORDS.contains(&address.value())).then_some(if counts_up { 1 } else { -1 })
}

/// Input-output instructions with names of their own, which take no operand.
pub(crate) const NAMED: [(&str, u16); 6] = [
    ("INTEN", 0o060177),
    ("INTDS", 0o060277),
    ("IORST", 0o062677),
    ("HALT", 0o063077),
    ("MUL", MUL),
    ("DIV", DIV),
];

/// Input-output instructions with names of their own, which take an accumulator.
pub(crate) const NAMED_WITH_AC: [(&str, u16); 3] =
    [("READS", 0o060477), ("INTA", 0o061477), ("MSKO", 0o062077)];

/// Device codes.
pub(crate) mod code {
    pub const MCAT: u8 = 0o06;
    pub const MCAR: u8 = 0o07;
    pub const TTI: u8 = 0o10;
    pub const TTO: u8 = 0o11;
    pub const PTR: u8 = 0o12;
    pub const PTP: u8 = 0o13;
    pub const RTC: u8 = 0o14;
    pub const CPU: u8 = 0o77;

    /// The names that the assembler knows, some of them for devices that are not modelled.
    pub const NAMES: [(&str, u8); 13] = [
        ("MDV", 0o01),
        ("MCAT", MCAT),
        ("MCAR", MCAR),
        ("TTI", TTI),
        ("TTO", TTO),
        ("PTR", PTR),
        ("PTP", PTP),
        ("RTC", RTC),
        ("LPT", 0o17),
        ("DSK", 0o20),
        ("MTA", 0o22),
        ("DKP", 0o33),
        ("CPU", CPU),
    ];
}

/// The kinds of instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Control(Control),
    Load,
    Store,
    Io,
    Alc(Function),
}

/// An instruction word. Every word is an instruction; its class says which fields mean anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Instruction(pub u16);

impl Instruction {
    #[inline(always)]
    pub fn class(self) -> Class {
        match self.0 {
            ALC.. => Class::Alc(Function::of(self.0)),
            IO.. => Class::Io,
            STA.. => Class::Store,
            LDA.. => Class::Load,
            _ => Class::Control(Control::of(self.0)),
        }
    }

    /// Whether it is input-output, and not `MUL` or `DIV` in its guise.
    #[inline(always)]
    pub fn needs_the_bus(self) -> bool {
        self.class() == Class::Io && !matches!(self.0, MUL | DIV)
    }

    #[inline(always)]
    pub fn source(self) -> usize {
        usize::from(self.0 >> SOURCE_SHIFT & 3)
    }

    #[inline(always)]
    pub fn ac(self) -> usize {
        usize::from(self.0 >> AC_SHIFT & 3)
    }

    #[inline(always)]
    pub fn is_indirect(self) -> bool {
        self.0 & INDIRECT != 0
    }

    #[inline(always)]
    pub fn page_zero_address(self) -> u16 {
        self.0 % PAGE_ZERO_WORDS
    }

    #[inline(always)]
    pub fn displacement(self) -> i16 {
        i16::from(self.0 as i8)
    }

    /// The address that a memory reference at `at` names, unless it is relative to an accumulator.
    pub fn fixed_address(self, at: Address) -> Option<Address> {
        match Mode::of(self.0) {
            Mode::PageZero => Some(Address::new(self.page_zero_address())),
            Mode::Relative => Some(at.offset(self.displacement())),
            Mode::Ac2 | Mode::Ac3 => None,
        }
    }

    /// Whether it is `JMP` or `JSR`.
    pub fn jumps(self) -> bool {
        matches!(self.class(), Class::Control(Control::Jmp | Control::Jsr))
    }

    #[inline(always)]
    pub fn loads(self) -> bool {
        self.0 & NO_LOAD == 0
    }

    pub fn device(self) -> u8 {
        self.0 as u8 & 0o77
    }
}
