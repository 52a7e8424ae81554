//! A form pairs a bit pattern, such as `030ijk`, with its CAL text, such as `Ai Aj+Ak`.

use sim_core::Code;

use super::{Instruction, Mode};

/// A field of the first parcel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    H,
    I,
    J,
    K,
    Jk,
}

impl Field {
    pub const fn shift(self) -> u32 {
        match self {
            Self::H => 9,
            Self::I => 6,
            Self::J => 3,
            Self::K | Self::Jk => 0,
        }
    }

    pub const fn mask(self) -> u16 {
        match self {
            Self::Jk => 0o77,
            _ => 0o7,
        }
    }
}

/// A set of numbered registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum File {
    A,
    B,
    S,
    T,
    V,
    Sb,
    St,
    Sm,
}

impl File {
    pub const ALL: [Self; 8] = {
        use File::*;
        [A, B, S, T, V, Sb, St, Sm]
    };

    pub const fn prefix(self) -> &'static str {
        match self {
            Self::A => "A",
            Self::B => "B",
            Self::S => "S",
            Self::T => "T",
            Self::V => "V",
            Self::Sb => "SB",
            Self::St => "ST",
            Self::Sm => "SM",
        }
    }

    pub const fn size(self) -> u16 {
        match self {
            Self::B | Self::T => 64,
            Self::Sm => 32,
            _ => 8,
        }
    }
}

/// How the value of an expression is held in an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    /// `{1}`: not held at all; the form is for this one value.
    Exactly(i64),
    /// `{j}`
    J,
    /// `{jk}`
    Jk,
    /// `{64-jk}`
    JkFrom64,
    /// `{jkm}`: 22 bits, or 32 in Y-mode.
    Jkm,
    /// `{#jkm}`: the field holds the one's complement.
    NotJkm,
    /// `{ijkm}`: any 24-bit constant.
    Wide,
    /// `{parcel}`: a branch target in ijkm.
    Parcel,
    /// `{word}`: a signed word address in jkm.
    Word,
}

impl Operand {
    fn named(name: &str) -> Self {
        match name {
            "j" => Self::J,
            "jk" => Self::Jk,
            "64-jk" => Self::JkFrom64,
            "jkm" => Self::Jkm,
            "#jkm" => Self::NotJkm,
            "ijkm" => Self::Wide,
            "parcel" => Self::Parcel,
            "word" => Self::Word,
            number => Self::Exactly(number.parse().expect("the table names known operands")),
        }
    }

    /// The least and greatest values that fit.
    pub fn limits(self, mode: Mode) -> (i64, i64) {
        let constants = 1 << mode.constant_bits();
        match self {
            Self::Exactly(value) => (value, value),
            Self::J => (0, 7),
            Self::Jk => (0, 63),
            Self::JkFrom64 => (1, 64),
            Self::Jkm => (0, constants - 1),
            Self::NotJkm => (-constants, -1),
            Self::Wide => (-(1 << 23), (1 << 24) - 1),
            Self::Parcel => (0, (1 << 24) - 1),
            Self::Word => (-constants / 2, constants / 2 - 1),
        }
    }

    /// The bits for `value`, if it fits.
    pub fn encode(self, value: i64, mode: Mode) -> Option<Code> {
        let (least, greatest) = self.limits(mode);
        let bits = value as u32;
        let two_parcels = |bits: u32| [(bits >> 16) as u16, bits as u16, 0];
        let constant = |bits: u32| match mode {
            Mode::X => two_parcels(bits & 0x3f_ffff),
            Mode::Y => [0, bits as u16, (bits >> 16) as u16],
        };
        (least..=greatest).contains(&value).then(|| match self {
            Self::Exactly(_) => Code::default(),
            Self::J => two_parcels(bits << 19),
            Self::Jk => two_parcels(bits << 16),
            Self::JkFrom64 => two_parcels((64 - bits) << 16),
            Self::Jkm | Self::Word => constant(bits),
            Self::NotJkm => constant(!bits),
            Self::Wide | Self::Parcel => two_parcels(bits & 0xff_ffff),
        })
    }

    pub fn decode(self, instruction: Instruction) -> i64 {
        match self {
            Self::Exactly(value) => value,
            Self::J => instruction.j() as i64,
            Self::Jk => instruction.jk() as i64,
            Self::JkFrom64 => 64 - instruction.jk() as i64,
            Self::Jkm => instruction.constant().into(),
            Self::NotJkm => !i64::from(instruction.constant()),
            Self::Wide | Self::Parcel => instruction.ijkm().into(),
            Self::Word => instruction.displacement().into(),
        }
    }
}

/// A piece of a form's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Character(char),
    Register(File, Field),
    Expression(Operand),
}

#[derive(Debug)]
pub(crate) struct Form {
    /// The fixed bits of the first parcel.
    pub bits: u16,
    /// Which bits are fixed.
    mask: u16,
    /// Whether j and k repeat i, as in `145iii`.
    repeats_i: bool,
    pub result: Vec<Token>,
    pub operand: Vec<Token>,
}

impl Form {
    pub fn new(code: &str, cal: &str) -> Self {
        let (mut bits, mut mask) = (0, 0);
        for digit in code.chars().take(6) {
            let (value, fixed) = match digit {
                '0'..='7' => (digit as u16 - u16::from(b'0'), 7),
                'I' => (4, 4),
                'J' => (0, 4),
                _ => (0, 0),
            };
            bits = bits << 3 | value;
            mask = mask << 3 | fixed;
        }
        let (result, operand) = cal.split_once(' ').unwrap_or((cal, ""));
        Self {
            bits,
            mask,
            repeats_i: code.ends_with("iii"),
            result: tokens(result),
            operand: tokens(operand),
        }
    }

    /// The bits of the first parcel that put `number` in `field`.
    fn place(&self, field: Field, number: u16) -> u16 {
        if self.repeats_i {
            number * 0o111
        } else {
            number << field.shift()
        }
    }

    pub fn tokens(&self) -> impl Iterator<Item = Token> {
        self.result.iter().chain(&self.operand).copied()
    }

    /// Every first parcel that fits the pattern.
    pub fn first_parcels(&self, mode: Mode) -> impl Iterator<Item = u16> {
        let is_long = mode.parcel_count(self.bits) == 3;
        let mask = self.mask | if is_long { Field::Jk.mask() } else { 0 };
        (self.bits..=self.bits | !mask).filter(move |parcel| parcel & mask == self.bits)
    }

    /// The instruction with these registers in its fields, and these [encoded](Operand::encode)
    /// expressions.
    pub fn fill(
        &self,
        mode: Mode,
        register: impl Fn(Field) -> u16,
        expressions: impl IntoIterator<Item = Code>,
    ) -> Instruction {
        let mut code = [self.bits, 0, 0];
        for token in self.tokens() {
            if let Token::Register(_, field) = token {
                code[0] |= self.place(field, register(field));
            }
        }
        for bits in expressions {
            code = std::array::from_fn(|parcel| code[parcel] | bits[parcel]);
        }
        Instruction::from_parts(mode, code)
    }

    /// Whether this form's text says all that there is to say about `instruction`.
    pub fn spells(&self, instruction: Instruction) -> bool {
        let mode = instruction.mode();
        let expressions = self.tokens().filter_map(|token| match token {
            Token::Expression(operand) => operand.encode(operand.decode(instruction), mode),
            _ => None,
        });
        self.fill(mode, |field| instruction.field(field) as u16, expressions) == instruction
    }
}

fn tokens(mut text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let (token, rest) = (expression(text).or_else(|| register(text)))
            .unwrap_or((Token::Character(first), &text[1..]));
        tokens.push(token);
        text = rest;
    }
    tokens
}

fn expression(text: &str) -> Option<(Token, &str)> {
    let (name, rest) = text.strip_prefix('{')?.split_once('}')?;
    Some((Token::Expression(Operand::named(name)), rest))
}

fn register(text: &str) -> Option<(Token, &str)> {
    use Field::*;
    File::ALL.into_iter().find_map(|file| {
        let rest = text.strip_prefix(file.prefix())?;
        [("jk", Jk), ("h", H), ("i", I), ("j", J), ("k", K)]
            .into_iter()
            .find_map(|(name, field)| {
                Some((Token::Register(file, field), rest.strip_prefix(name)?))
            })
    })
}
