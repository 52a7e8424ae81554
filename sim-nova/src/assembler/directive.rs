//! The directives, or pseudo-operations.

use super::Sections;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Directive {
    Location,
    Block,
    Radix,
    Text(Parity),
    TextMode,
    TextEnding,
    Define,
    Section(Section),
    External,
    If(Condition),
    EndIf,
    End,
    /// Of use only to a linker or a listing.
    Ignored,
}

impl Directive {
    pub fn named(text: &str) -> Option<Self> {
        Some(match text {
            ".LOC" => Self::Location,
            ".BLK" => Self::Block,
            ".RDX" => Self::Radix,
            ".TXT" => Self::Text(Parity::Zero),
            ".TXTE" => Self::Text(Parity::Even),
            ".TXTO" => Self::Text(Parity::Odd),
            ".TXTF" => Self::Text(Parity::One),
            ".TXTM" => Self::TextMode,
            ".TXTN" => Self::TextEnding,
            ".DUSR" => Self::Define,
            ".ZREL" => Self::Section(Section::PageZero),
            ".NREL" => Self::Section(Section::Normal),
            ".EXTN" | ".EXTD" => Self::External,
            ".IFE" => Self::If(Condition::Zero),
            ".IFN" => Self::If(Condition::Nonzero),
            ".IFG" => Self::If(Condition::Positive),
            ".IFL" => Self::If(Condition::Negative),
            ".ENDC" => Self::EndIf,
            ".END" => Self::End,
            ".TITL" | ".TITLE" | ".ENT" | ".EJEC" | ".EJECT" | ".EOT" => Self::Ignored,
            _ => return None,
        })
    }
}

/// The relocatable sections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    PageZero,
    Normal,
}

impl Section {
    pub const ALL: [Self; 2] = [Self::PageZero, Self::Normal];

    pub fn origin(self, origins: Sections) -> usize {
        match self {
            Self::PageZero => origins.page_zero.into(),
            Self::Normal => origins.normal.into(),
        }
    }
}

/// The top bit of each character of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parity {
    Zero,
    One,
    Even,
    Odd,
}

impl Parity {
    pub fn apply(self, code: u8) -> u8 {
        let is_odd = code.count_ones() % 2 == 1;
        match self {
            Self::Zero => code,
            Self::One => code | 0o200,
            Self::Even => code ^ u8::from(is_odd) << 7,
            Self::Odd => code ^ u8::from(!is_odd) << 7,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Condition {
    Zero,
    Nonzero,
    Positive,
    Negative,
}

impl Condition {
    pub fn holds(self, value: i16) -> bool {
        match self {
            Self::Zero => value == 0,
            Self::Nonzero => value != 0,
            Self::Positive => value > 0,
            Self::Negative => value < 0,
        }
    }
}
