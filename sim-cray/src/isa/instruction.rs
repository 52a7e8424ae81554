//! One instruction, and its fields.

use sim_core::Code;

use super::{Class, Definition, Encoding, Feature, Field, Form, Mode, Op, SPELLINGS};

/// One machine instruction. It parses from CAL and displays as CAL.
///
/// ```
/// let add: sim_cray::Instruction = "a5 a2+a6".parse()?;
/// assert_eq!(add.parcels(), [0o030526]);
/// assert_eq!(add.to_string(), "A5 A2+A6");
/// # Ok::<(), sim_cray::AssemblyError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub struct Instruction {
    parcels: Code,
    mode: Mode,
}

impl Instruction {
    /// The instruction at the start of `parcels`. Any that it lacks are taken as zero.
    pub fn decode(mode: Mode, parcels: &[u16]) -> Self {
        let length = mode.parcel_count(parcels.first().copied().unwrap_or(0));
        let mut code = Code::default();
        (code.iter_mut().take(length).zip(parcels)).for_each(|(to, from)| *to = *from);
        Self::from_parts(mode, code)
    }

    /// As [`Self::decode`], but keeps parcels that are no part of the instruction.
    #[inline(always)]
    pub(crate) fn from_parts(mode: Mode, parcels: Code) -> Self {
        Self { parcels, mode }
    }

    /// An instruction of one parcel, for its fields, which are the same in both modes.
    #[inline(always)]
    pub(crate) fn short(parcel: u16) -> Self {
        Self::from_parts(Mode::X, [parcel, 0, 0])
    }

    /// Drops what [`Self::from_parts`] kept needlessly, so that it compares properly.
    pub(crate) fn trimmed(self) -> Self {
        Self::decode(self.mode, &self.parcels)
    }

    /// Its parcels, in the form that all machines share.
    pub fn code(self) -> Code {
        self.trimmed().parcels
    }

    /// Its one to three parcels.
    pub fn parcels(&self) -> &[u16] {
        &self.parcels[..self.mode.parcel_count(self.first())]
    }

    /// Whether any Cray has such an instruction.
    pub fn is_defined(self) -> bool {
        self.definition().is_some()
    }

    /// What a machine must have to execute it, unless every Cray does.
    pub fn feature(self) -> Option<Feature> {
        self.definition()?.feature
    }

    /// Whether [`Feature::VectorRecursion`] changes its result: it is a vector operation that has
    /// its result register for an operand, and does more than clear it.
    pub fn is_recursive(self) -> bool {
        self.definition().is_some_and(|definition| {
            let clears = matches!(definition.op, Op::VXor | Op::VSubtract)
                && self.h() % 2 == 1
                && self.j() == self.k();
            let operands = self.vector_operands(definition.class);
            (Class::VectorLogical..=Class::VectorPopulation).contains(&definition.class)
                && operands.is_some_and(|operands| operands.contains(&self.i()))
                && !clears
        })
    }

    /// The V registers that a vector instruction or a transfer reads. One may be given twice.
    pub(crate) fn vector_operands(self, class: Class) -> Option<[usize; 2]> {
        use Class::*;
        let (j, k) = (self.j(), self.k());
        match class {
            VectorLogical | VectorMerge | VectorAdd | VectorFloatMultiply | VectorFloatAdd => {
                Some([if self.h().is_multiple_of(2) { k } else { j }, k])
            }
            Gather => Some([k, k]),
            Scatter => Some([j, k]),
            VectorLoad | BlockLoad | BlockStore => None,
            _ => Some([j, j]),
        }
    }

    pub(crate) fn definition(self) -> Option<&'static Definition> {
        Encoding::of(self.mode).definition(self.first())
    }

    /// The most natural way to write it.
    pub(crate) fn form(self) -> Option<&'static Form> {
        let general = &self.definition()?.form;
        let special = SPELLINGS.iter().find(|form| form.spells(self));
        Some(special.unwrap_or(general))
    }

    pub(crate) fn mode(self) -> Mode {
        self.mode
    }

    #[inline(always)]
    pub(crate) fn first(self) -> u16 {
        self.parcels[0]
    }

    pub(crate) fn field(self, field: Field) -> usize {
        usize::from(self.first() >> field.shift() & field.mask())
    }

    pub(crate) fn h(self) -> usize {
        self.field(Field::H)
    }

    pub(crate) fn i(self) -> usize {
        self.field(Field::I)
    }

    pub(crate) fn j(self) -> usize {
        self.field(Field::J)
    }

    pub(crate) fn k(self) -> usize {
        self.field(Field::K)
    }

    pub(crate) fn jk(self) -> usize {
        self.field(Field::Jk)
    }

    /// The jkm field, or in Y-mode the nm field, whose low half comes first.
    pub(crate) fn constant(self) -> u32 {
        match self.mode {
            Mode::X => self.ijkm() & 0x3f_ffff,
            Mode::Y => u32::from(self.parcels[2]) << 16 | u32::from(self.parcels[1]),
        }
    }

    /// [`Self::constant`] as two's complement.
    pub(crate) fn displacement(self) -> i32 {
        let spare = 32 - self.mode.constant_bits();
        (self.constant() << spare).cast_signed() >> spare
    }

    /// The low 24 bits of the ijkm field.
    pub(crate) fn ijkm(self) -> u32 {
        u32::from(self.first() & 0xff) << 16 | u32::from(self.parcels[1])
    }
}
