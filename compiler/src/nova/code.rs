//! Nova instructions, with addresses that are still symbolic.

use super::runtime::Libcall;
use crate::ir::{
    BlockId, Buffer, ExternalId, FunctionId, GlobalId, ProbeId, Pulse, Reg, Trap, define_ids,
};
use crate::source::Span;

define_ids! {
    /// A spill slot: a word that variables share when their live ranges do not overlap.
    SpillSlotId;
}

/// An accumulator. In a pattern, the number of the operand that will be given one.
pub type Ac = usize;

pub const ACCUMULATORS: usize = 4;
/// Where `JSR` leaves the return address.
pub const LINK: Ac = 3;

/// Something whose address is known only when the program is linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    Function(FunctionId),
    Block(FunctionId, BlockId),
    Runtime(Libcall),
    External(ExternalId),
    Global(GlobalId),
    /// The memory of one of the routine's variables, until it is given a [`Label::SpillSlot`].
    Variable(Reg),
    SpillSlot(SpillSlotId),
}

/// A number, or an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word {
    pub label: Option<Label>,
    pub offset: i16,
}

impl Word {
    pub fn number(offset: i16) -> Self {
        Self {
            label: None,
            offset,
        }
    }

    pub fn plus(self, words: i16) -> Self {
        Self {
            offset: self.offset.wrapping_add(words),
            ..self
        }
    }

    /// The sum of two words, unless both are addresses, which an assembler cannot add.
    pub fn sum(self, other: Self) -> Option<Self> {
        let label = self.label.xor(other.label);
        (label.is_some() || self.label.is_none()).then(|| Self {
            label,
            ..self.plus(other.offset)
        })
    }

    pub fn as_number(self) -> Option<i16> {
        self.label.is_none().then_some(self.offset)
    }
}

impl From<Label> for Word {
    fn from(label: Label) -> Self {
        Self {
            label: Some(label),
            offset: 0,
        }
    }
}

/// The operand of a memory-reference instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The word at this address. If that is out of reach, the linker goes through a pointer.
    At(Word),
    /// The word that the one at this address points to.
    Through(Word),
    /// Any word that holds this constant.
    Literal(Word),
    /// AC2 or AC3, plus a displacement.
    Indexed(Ac, Word),
    /// `.-1`.
    Previous,
}

impl Place {
    pub fn label(self) -> Option<Label> {
        match self {
            Self::At(word) | Self::Through(word) => word.label,
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Com,
    Neg,
    Mov,
    Inc,
    Adc,
    Sub,
    Add,
    And,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Carry {
    Zero,
    One,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    Left,
    Right,
    Swap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Skip {
    Skp,
    Szc,
    Snc,
    Szr,
    Snr,
    Sez,
    Sbn,
}

/// An arithmetic and logical instruction. Its modifiers are methods named by their letters, so
/// `ADDZL 0,1` is `Add.of(0, 1).z().l()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Alc {
    pub function: Function,
    pub source: Ac,
    pub destination: Ac,
    pub carry: Option<Carry>,
    pub shift: Option<Shift>,
    pub skip: Option<Skip>,
    /// The `#` bit. Only [`Alc::test`] sets it, since without a skip it would be a trap on a Nova
    /// 3.
    no_load: bool,
}

impl Function {
    pub fn of(self, source: Ac, destination: Ac) -> Alc {
        Alc {
            function: self,
            source,
            destination,
            carry: None,
            shift: None,
            skip: None,
            no_load: false,
        }
    }
}

impl Alc {
    pub fn z(self) -> Self {
        Self {
            carry: Some(Carry::Zero),
            ..self
        }
    }

    pub fn o(self) -> Self {
        Self {
            carry: Some(Carry::One),
            ..self
        }
    }

    pub fn c(self) -> Self {
        Self {
            carry: Some(Carry::Complement),
            ..self
        }
    }

    pub fn l(self) -> Self {
        Self {
            shift: Some(Shift::Left),
            ..self
        }
    }

    pub fn r(self) -> Self {
        Self {
            shift: Some(Shift::Right),
            ..self
        }
    }

    pub fn s(self) -> Self {
        Self {
            shift: Some(Shift::Swap),
            ..self
        }
    }

    pub fn skip(self, skip: Skip) -> Self {
        Self {
            skip: Some(skip),
            ..self
        }
    }

    /// Skips, and changes nothing: the `#` form.
    pub fn test(self, skip: Skip) -> Self {
        Self {
            no_load: true,
            ..self.skip(skip)
        }
    }

    pub fn is_test(self) -> bool {
        self.no_load
    }

    /// The instruction that makes `number` out of nothing, if there is one.
    pub fn making(number: i16, ac: Ac) -> Option<Self> {
        let (zero, ones) = (Function::Sub.of(ac, ac), Function::Adc.of(ac, ac));
        match number {
            0 => Some(zero),
            1 => Some(zero.z().l()),
            -1 => Some(ones),
            -2 => Some(ones.z().l()),
            i16::MIN => Some(zero.z().r()),
            i16::MAX => Some(ones.z().r()),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flag {
    Busy,
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Io {
    In(Ac, Buffer, Option<Pulse>),
    Out(Ac, Buffer, Option<Pulse>),
    Pulse(Pulse),
    /// Skips if the flag has this value.
    Skip(Flag, bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Alc(Alc),
    Lda(Ac, Place),
    Sta(Ac, Place),
    /// `ISZ` or `DSZ`. It does not skip if the count is known never to reach zero.
    Count {
        up: bool,
        place: Place,
        may_skip: bool,
    },
    Jmp(Place),
    Jsr(Label),
    Io(Io, u8),
    /// Ends a faulty run.
    Halt(Trap),
    /// A no-op, which follows a count that may skip when nothing depends on the skip.
    Nothing,
    /// Does nothing, but is counted.
    Probe(ProbeId),
}

impl From<Alc> for Instruction {
    fn from(alc: Alc) -> Self {
        Self::Alc(alc)
    }
}

impl Instruction {
    pub fn jump(label: Label) -> Self {
        Self::Jmp(Place::At(label.into()))
    }

    /// The cheapest way to put a constant in an accumulator.
    pub fn constant(ac: Ac, word: Word) -> Self {
        let made = word.as_number().and_then(|number| Alc::making(number, ac));
        made.map_or(Self::Lda(ac, Place::Literal(word)), Self::Alc)
    }

    pub fn place_mut(&mut self) -> Option<&mut Place> {
        match self {
            Self::Lda(_, place)
            | Self::Sta(_, place)
            | Self::Count { place, .. }
            | Self::Jmp(place) => Some(place),
            _ => None,
        }
    }

    pub fn place(mut self) -> Option<Place> {
        match self {
            Self::Jsr(label) => Some(Place::At(label.into())),
            _ => self.place_mut().copied(),
        }
    }

    pub fn may_skip(self) -> bool {
        match self {
            Self::Alc(alc) => alc.skip.is_some(),
            Self::Count { may_skip, .. } => may_skip,
            Self::Io(Io::Skip(..), _) => true,
            _ => false,
        }
    }

    /// The same instruction, skipping exactly when this one does not.
    pub fn inverted(self) -> Option<Self> {
        match self {
            Self::Alc(alc) => Some(Self::Alc(alc.skip(match alc.skip? {
                Skip::Skp => return None,
                Skip::Szc => Skip::Snc,
                Skip::Snc => Skip::Szc,
                Skip::Szr => Skip::Snr,
                Skip::Snr => Skip::Szr,
                Skip::Sez => Skip::Sbn,
                Skip::Sbn => Skip::Sez,
            }))),
            Self::Io(Io::Skip(flag, set), device) => Some(Self::Io(Io::Skip(flag, !set), device)),
            _ => None,
        }
    }

    /// Replaces the number of each operand by that of its accumulator.
    pub fn assigned(mut self, acs: [Ac; ACCUMULATORS]) -> Self {
        match &mut self {
            Self::Alc(alc) => {
                (alc.source, alc.destination) = (acs[alc.source], acs[alc.destination]);
            }
            Self::Lda(ac, _) | Self::Sta(ac, _) | Self::Io(Io::In(ac, ..) | Io::Out(ac, ..), _) => {
                *ac = acs[*ac];
            }
            _ => {}
        }
        if let Some(Place::Indexed(ac, _)) = self.place_mut() {
            *ac = acs[*ac];
        }
        self
    }

    /// The cost in time and space together: four for each memory cycle of a core SuperNOVA, and one
    /// for each word.
    pub fn cost(self) -> u32 {
        let operand = match self.place() {
            Some(Place::Through(_)) => 4,
            Some(Place::Literal(_)) => 1,
            _ => 0,
        };
        operand
            + match self {
                Self::Alc(_) | Self::Jmp(_) | Self::Nothing | Self::Probe(_) => 5,
                Self::Lda(..) | Self::Sta(..) | Self::Jsr(_) => 9,
                Self::Count { .. } => 10,
                Self::Io(..) => 17,
                Self::Halt(_) => 1,
            }
    }
}

/// An instruction, and the Rust that it comes from.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub instruction: Instruction,
    pub span: Span,
}
