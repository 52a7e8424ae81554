//! The instruction table, in the manual's order.
//!
//! A code is six octal digits, with letters for the fields. `I` is an i field of 4 or more, and
//! `J` a j field of 3 or less. In the text, braces stand for an expression: see `Operand`. In
//! Y-mode, the jkm of a constant or a memory reference is a jk of zero and two more parcels.

use super::Feature;

/// What an instruction does. The scalar and vector halves of a pair, such as 140 and 141, share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
#[repr(u8)]
pub(crate) enum Op {
    Undefined,
    ErrorExit, Pass, SetVl, EnableFloatInterrupt, DisableFloatInterrupt, EnableRangeInterrupt,
    DisableRangeInterrupt, DisableBidirectional, EnableBidirectional, SetVm, TestAndSet,
    ClearSemaphore, SetSemaphore, Exit, JumpToB, Jump, ReturnJump, JumpAZero, JumpANonzero,
    JumpAPlus, JumpAMinus, JumpSZero, JumpSNonzero, JumpSPlus, JumpSMinus, AWide, AConstant,
    AComplement, AShort, AFromS, AFromVl, AFromB, BFromA, Population, Parity, AFromSb,
    LeadingZeros, SbFromA, AAdd, ASubtract, AMultiply, ChannelStatus, LoadB, StoreB, LoadT,
    StoreT, SConstant, SComplement, MaskRight, MaskLeft, And, AndNot, Xor, Xnor, Merge, Or,
    ShiftLeftToS0, ShiftRightToS0, ShiftLeft, ShiftRight, DoubleShiftLeft, DoubleShiftRight,
    SAdd, SSubtract, FloatAdd, FloatSubtract, FloatMultiply, HalfMultiply, RoundedMultiply,
    Iterate, Reciprocal, SFromA, SFromSignedA, FloatFromA, FloatConstant, ReadClock,
    ReadSemaphores, SFromSt, ReadVm, ReadStatus, WriteSemaphores, StFromS, SFromT, TFromS,
    ReadElement, WriteElement, LoadA, StoreA, LoadS, StoreS,

    VAnd, VOr, VXor, VMerge, VShiftLeft, VShiftRight, VDoubleShiftLeft, VDoubleShiftRight, VAdd,
    VSubtract, VFloatMultiply, VHalfMultiply, VRoundedMultiply, VIterate, VIntegerMultiply,
    VFloatAdd, VFloatSubtract, VReciprocal, VPopulation, VParity, VTest, VCompress, VLoad, Gather,
    VStore, Scatter,
}

macro_rules! classes {
    ($($class:ident,)*) => {
        /// Instructions of one class are timed alike. The order matters to the predicates below.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Class { $($class),* }

        impl Class {
            pub const ALL: [Self; [$(Self::$class),*].len()] = [$(Self::$class),*];
        }
    };
}

classes! {
    // These wait for registers and units, and for nothing else.
    Transmit, SetVl, SetB, SetT, Population, LeadingZeros, AddressAdd, AddressMultiply, Channel,
    Logical, Shift, DoubleShift, ScalarAdd, FloatAdd, FloatMultiply, Reciprocal, AToS, ReadElement,
    SetVm, Jump, JumpToB,
    // These have further rules.
    BranchOnA, BranchOnS, CompleteReferences,
    VectorLogical, VectorMerge, VectorShift, VectorDoubleShift, VectorAdd, VectorFloatMultiply,
    VectorFloatAdd, VectorReciprocal, VectorPopulation, VectorTest, VectorCompress,
    // These also touch what the CPUs have in common, or read a time that others can change.
    VectorLoad, Gather, VectorStore, Scatter,
    BlockLoad, BlockStore, ScalarLoad, ScalarStore, Shared, ReadClock, Exit,
}

impl Class {
    pub fn has_further_rules(self) -> bool {
        self >= Self::BranchOnA
    }

    /// Whether it must happen in order with the other CPUs' instructions.
    pub fn is_visible_to_others(self) -> bool {
        self >= Self::VectorLoad
    }

    /// Whether it moves a stream of words through a port.
    pub fn is_transfer(self) -> bool {
        (Self::VectorLoad..=Self::BlockStore).contains(&self)
    }

    pub fn is_vector(self) -> bool {
        (Self::VectorLogical..=Self::Scatter).contains(&self)
    }
}

/// Code, general CAL form, operation and timing class. Monitor instructions pass in user mode.
#[rustfmt::skip]
pub(super) const INSTRUCTIONS: &[(&str, &str, Op, Class)] = &[
    ("000000",  "ERR",             Op::ErrorExit,              Class::Exit),
    ("0010jk",  "CA,Aj Ak",        Op::Pass,                   Class::Transmit),
    ("001000",  "PASS",            Op::Pass,                   Class::Transmit),
    ("0011jk",  "CL,Aj Ak",        Op::Pass,                   Class::Transmit),
    ("0012j0",  "CI,Aj",           Op::Pass,                   Class::Transmit),
    ("0012j1",  "MC,Aj",           Op::Pass,                   Class::Transmit),
    ("0013j0",  "XA Aj",           Op::Pass,                   Class::Transmit),
    ("0014j0",  "RT Sj",           Op::Pass,                   Class::Transmit),
    ("0014j1",  "SIPI {j}",        Op::Pass,                   Class::Transmit),
    ("001402",  "CIPI",            Op::Pass,                   Class::Transmit),
    ("0014j3",  "CLN {j}",         Op::Pass,                   Class::Transmit),
    ("0014j4",  "PCI Sj",          Op::Pass,                   Class::Transmit),
    ("001405",  "CCI",             Op::Pass,                   Class::Transmit),
    ("001406",  "ECI",             Op::Pass,                   Class::Transmit),
    ("001407",  "DCI",             Op::Pass,                   Class::Transmit),
    ("00200k",  "VL Ak",           Op::SetVl,                  Class::SetVl),
    ("002100",  "EFI",             Op::EnableFloatInterrupt,   Class::Transmit),
    ("002200",  "DFI",             Op::DisableFloatInterrupt,  Class::Transmit),
    ("002300",  "ERI",             Op::EnableRangeInterrupt,   Class::Transmit),
    ("002400",  "DRI",             Op::DisableRangeInterrupt,  Class::Transmit),
    ("002500",  "DBM",             Op::DisableBidirectional,   Class::Transmit),
    ("002600",  "EBM",             Op::EnableBidirectional,    Class::Transmit),
    ("002700",  "CMR",             Op::Pass,                   Class::CompleteReferences),
    ("0030j0",  "VM Sj",           Op::SetVm,                  Class::SetVm),
    ("0034Jk",  "SMjk {1},TS",     Op::TestAndSet,             Class::Shared),
    ("0036Jk",  "SMjk {0}",        Op::ClearSemaphore,         Class::Shared),
    ("0037Jk",  "SMjk {1}",        Op::SetSemaphore,           Class::Shared),
    ("004000",  "EX",              Op::Exit,                   Class::Exit),
    ("0050jk",  "J Bjk",           Op::JumpToB,                Class::JumpToB),
    ("006ijkm", "J {parcel}",      Op::Jump,                   Class::Jump),
    ("007ijkm", "R {parcel}",      Op::ReturnJump,             Class::Jump),
    ("010ijkm", "JAZ {parcel}",    Op::JumpAZero,              Class::BranchOnA),
    ("011ijkm", "JAN {parcel}",    Op::JumpANonzero,           Class::BranchOnA),
    ("012ijkm", "JAP {parcel}",    Op::JumpAPlus,              Class::BranchOnA),
    ("013ijkm", "JAM {parcel}",    Op::JumpAMinus,             Class::BranchOnA),
    ("014ijkm", "JSZ {parcel}",    Op::JumpSZero,              Class::BranchOnS),
    ("015ijkm", "JSN {parcel}",    Op::JumpSNonzero,           Class::BranchOnS),
    ("016ijkm", "JSP {parcel}",    Op::JumpSPlus,              Class::BranchOnS),
    ("017ijkm", "JSM {parcel}",    Op::JumpSMinus,             Class::BranchOnS),
    ("01hIjkm", "Ah {ijkm}",       Op::AWide,                  Class::Transmit),
    ("020ijkm", "Ai {jkm}",        Op::AConstant,              Class::Transmit),
    ("021ijkm", "Ai {#jkm}",       Op::AComplement,            Class::Transmit),
    ("022ijk",  "Ai {jk}",         Op::AShort,                 Class::Transmit),
    ("023ij0",  "Ai Sj",           Op::AFromS,                 Class::Transmit),
    ("023i01",  "Ai VL",           Op::AFromVl,                Class::Transmit),
    ("024ijk",  "Ai Bjk",          Op::AFromB,                 Class::Transmit),
    ("025ijk",  "Bjk Ai",          Op::BFromA,                 Class::SetB),
    ("026ij0",  "Ai PSj",          Op::Population,             Class::Population),
    ("026ij1",  "Ai QSj",          Op::Parity,                 Class::Population),
    ("026ij7",  "Ai SBj",          Op::AFromSb,                Class::Shared),
    ("027ij0",  "Ai ZSj",          Op::LeadingZeros,           Class::LeadingZeros),
    ("027ij7",  "SBj Ai",          Op::SbFromA,                Class::Shared),
    ("030ijk",  "Ai Aj+Ak",        Op::AAdd,                   Class::AddressAdd),
    ("031ijk",  "Ai Aj-Ak",        Op::ASubtract,              Class::AddressAdd),
    ("032ijk",  "Ai Aj*Ak",        Op::AMultiply,              Class::AddressMultiply),
    ("033ij0",  "Ai CA,Aj",        Op::ChannelStatus,          Class::Channel),
    ("033ij1",  "Ai CE,Aj",        Op::ChannelStatus,          Class::Channel),
    ("034ijk",  "Bjk,Ai ,A0",      Op::LoadB,                  Class::BlockLoad),
    ("035ijk",  ",A0 Bjk,Ai",      Op::StoreB,                 Class::BlockStore),
    ("036ijk",  "Tjk,Ai ,A0",      Op::LoadT,                  Class::BlockLoad),
    ("037ijk",  ",A0 Tjk,Ai",      Op::StoreT,                 Class::BlockStore),
    ("040ijkm", "Si {jkm}",        Op::SConstant,              Class::Transmit),
    ("041ijkm", "Si {#jkm}",       Op::SComplement,            Class::Transmit),
    ("042ijk",  "Si <{64-jk}",     Op::MaskRight,              Class::Logical),
    ("043ijk",  "Si >{jk}",        Op::MaskLeft,               Class::Logical),
    ("044ijk",  "Si Sj&Sk",        Op::And,                    Class::Logical),
    ("045ijk",  "Si #Sk&Sj",       Op::AndNot,                 Class::Logical),
    ("046ijk",  r"Si Sj\Sk",       Op::Xor,                    Class::Logical),
    ("047ijk",  r"Si #Sj\Sk",      Op::Xnor,                   Class::Logical),
    ("050ijk",  "Si Sj!Si&Sk",     Op::Merge,                  Class::Logical),
    ("051ijk",  "Si Sj!Sk",        Op::Or,                     Class::Logical),
    ("052ijk",  "S0 Si<{jk}",      Op::ShiftLeftToS0,          Class::Shift),
    ("053ijk",  "S0 Si>{64-jk}",   Op::ShiftRightToS0,         Class::Shift),
    ("054ijk",  "Si Si<{jk}",      Op::ShiftLeft,              Class::Shift),
    ("055ijk",  "Si Si>{64-jk}",   Op::ShiftRight,             Class::Shift),
    ("056ijk",  "Si Si,Sj<Ak",     Op::DoubleShiftLeft,        Class::DoubleShift),
    ("057ijk",  "Si Sj,Si>Ak",     Op::DoubleShiftRight,       Class::DoubleShift),
    ("060ijk",  "Si Sj+Sk",        Op::SAdd,                   Class::ScalarAdd),
    ("061ijk",  "Si Sj-Sk",        Op::SSubtract,              Class::ScalarAdd),
    ("062ijk",  "Si Sj+FSk",       Op::FloatAdd,               Class::FloatAdd),
    ("063ijk",  "Si Sj-FSk",       Op::FloatSubtract,          Class::FloatAdd),
    ("064ijk",  "Si Sj*FSk",       Op::FloatMultiply,          Class::FloatMultiply),
    ("065ijk",  "Si Sj*HSk",       Op::HalfMultiply,           Class::FloatMultiply),
    ("066ijk",  "Si Sj*RSk",       Op::RoundedMultiply,        Class::FloatMultiply),
    ("067ijk",  "Si Sj*ISk",       Op::Iterate,                Class::FloatMultiply),
    ("070ij0",  "Si /HSj",         Op::Reciprocal,             Class::Reciprocal),
    ("071i0k",  "Si Ak",           Op::SFromA,                 Class::AToS),
    ("071i1k",  "Si +Ak",          Op::SFromSignedA,           Class::AToS),
    ("071i2k",  "Si +FAk",         Op::FloatFromA,             Class::AToS),
    ("071i30",  "Si 0.6",          Op::FloatConstant,          Class::AToS),
    ("071i40",  "Si 0.4",          Op::FloatConstant,          Class::AToS),
    ("071i50",  "Si 1.",           Op::FloatConstant,          Class::AToS),
    ("071i60",  "Si 2.",           Op::FloatConstant,          Class::AToS),
    ("071i70",  "Si 4.",           Op::FloatConstant,          Class::AToS),
    ("072i00",  "Si RT",           Op::ReadClock,              Class::ReadClock),
    ("072i02",  "Si SM",           Op::ReadSemaphores,         Class::Shared),
    ("072ij3",  "Si STj",          Op::SFromSt,                Class::Shared),
    ("073i00",  "Si VM",           Op::ReadVm,                 Class::Transmit),
    ("073i01",  "Si SR0",          Op::ReadStatus,             Class::Transmit),
    ("073i02",  "SM Si",           Op::WriteSemaphores,        Class::Shared),
    ("073ij3",  "STj Si",          Op::StFromS,                Class::Shared),
    ("074ijk",  "Si Tjk",          Op::SFromT,                 Class::Transmit),
    ("075ijk",  "Tjk Si",          Op::TFromS,                 Class::SetT),
    ("076ijk",  "Si Vj,Ak",        Op::ReadElement,            Class::ReadElement),
    ("077ijk",  "Vi,Ak Sj",        Op::WriteElement,           Class::Transmit),
    ("10hijkm", "Ai {word},Ah",    Op::LoadA,                  Class::ScalarLoad),
    ("11hijkm", "{word},Ah Ai",    Op::StoreA,                 Class::ScalarStore),
    ("12hijkm", "Si {word},Ah",    Op::LoadS,                  Class::ScalarLoad),
    ("13hijkm", "{word},Ah Si",    Op::StoreS,                 Class::ScalarStore),
    ("140ijk",  "Vi Sj&Vk",        Op::VAnd,                   Class::VectorLogical),
    ("141ijk",  "Vi Vj&Vk",        Op::VAnd,                   Class::VectorLogical),
    ("142ijk",  "Vi Sj!Vk",        Op::VOr,                    Class::VectorLogical),
    ("143ijk",  "Vi Vj!Vk",        Op::VOr,                    Class::VectorLogical),
    ("144ijk",  r"Vi Sj\Vk",       Op::VXor,                   Class::VectorLogical),
    ("145ijk",  r"Vi Vj\Vk",       Op::VXor,                   Class::VectorLogical),
    ("146ijk",  "Vi Sj!Vk&VM",     Op::VMerge,                 Class::VectorMerge),
    ("147ijk",  "Vi Vj!Vk&VM",     Op::VMerge,                 Class::VectorMerge),
    ("150ijk",  "Vi Vj<Ak",        Op::VShiftLeft,             Class::VectorShift),
    ("151ijk",  "Vi Vj>Ak",        Op::VShiftRight,            Class::VectorShift),
    ("152ijk",  "Vi Vj,Vj<Ak",     Op::VDoubleShiftLeft,       Class::VectorDoubleShift),
    ("153ijk",  "Vi Vj,Vj>Ak",     Op::VDoubleShiftRight,      Class::VectorShift),
    ("154ijk",  "Vi Sj+Vk",        Op::VAdd,                   Class::VectorAdd),
    ("155ijk",  "Vi Vj+Vk",        Op::VAdd,                   Class::VectorAdd),
    ("156ijk",  "Vi Sj-Vk",        Op::VSubtract,              Class::VectorAdd),
    ("157ijk",  "Vi Vj-Vk",        Op::VSubtract,              Class::VectorAdd),
    ("160ijk",  "Vi Sj*FVk",       Op::VFloatMultiply,         Class::VectorFloatMultiply),
    ("161ijk",  "Vi Vj*FVk",       Op::VFloatMultiply,         Class::VectorFloatMultiply),
    ("162ijk",  "Vi Sj*HVk",       Op::VHalfMultiply,          Class::VectorFloatMultiply),
    ("163ijk",  "Vi Vj*HVk",       Op::VHalfMultiply,          Class::VectorFloatMultiply),
    ("164ijk",  "Vi Sj*RVk",       Op::VRoundedMultiply,       Class::VectorFloatMultiply),
    ("165ijk",  "Vi Vj*RVk",       Op::VRoundedMultiply,       Class::VectorFloatMultiply),
    ("166ijk",  "Vi Sj*IVk",       Op::VIterate,               Class::VectorFloatMultiply),
    ("167ijk",  "Vi Vj*IVk",       Op::VIterate,               Class::VectorFloatMultiply),
    ("170ijk",  "Vi Sj+FVk",       Op::VFloatAdd,              Class::VectorFloatAdd),
    ("171ijk",  "Vi Vj+FVk",       Op::VFloatAdd,              Class::VectorFloatAdd),
    ("172ijk",  "Vi Sj-FVk",       Op::VFloatSubtract,         Class::VectorFloatAdd),
    ("173ijk",  "Vi Vj-FVk",       Op::VFloatSubtract,         Class::VectorFloatAdd),
    ("174ij0",  "Vi /HVj",         Op::VReciprocal,            Class::VectorReciprocal),
    ("174ij1",  "Vi PVj",          Op::VPopulation,            Class::VectorPopulation),
    ("174ij2",  "Vi QVj",          Op::VParity,                Class::VectorPopulation),
    ("1750j0",  "VM Vj,Z",         Op::VTest,                  Class::VectorTest),
    ("1750j1",  "VM Vj,N",         Op::VTest,                  Class::VectorTest),
    ("1750j2",  "VM Vj,P",         Op::VTest,                  Class::VectorTest),
    ("1750j3",  "VM Vj,M",         Op::VTest,                  Class::VectorTest),
    ("175ij4",  "Vi,VM Vj,Z",      Op::VCompress,              Class::VectorCompress),
    ("175ij5",  "Vi,VM Vj,N",      Op::VCompress,              Class::VectorCompress),
    ("175ij6",  "Vi,VM Vj,P",      Op::VCompress,              Class::VectorCompress),
    ("175ij7",  "Vi,VM Vj,M",      Op::VCompress,              Class::VectorCompress),
    ("176i0k",  "Vi ,A0,Ak",       Op::VLoad,                  Class::VectorLoad),
    ("176i1k",  "Vi ,A0,Vk",       Op::Gather,                 Class::Gather),
    ("1770jk",  ",A0,Ak Vj",       Op::VStore,                 Class::VectorStore),
    ("1771jk",  ",A0,Vk Vj",       Op::Scatter,                Class::Scatter),
];

/// The rows that in Y-mode replace those of the same code.
#[rustfmt::skip]
pub(super) const Y_MODE: &[(&str, &str, Op, Class)] = &[
    ("166ijk",  "Vi Sj*Vk",        Op::VIntegerMultiply,       Class::VectorFloatMultiply),
];

/// The codes of the instructions that not every model has.
#[rustfmt::skip]
pub(super) const FEATURES: &[(Feature, &str)] = &[
    (Feature::VectorPopulation,    "174ij1 174ij2"),
    (Feature::ProgrammableClock,   "0014j4 001405 001406 001407"),
    (Feature::Controls,            "002300 002400 002500 002600 002700 023i01 073i01"),
    (Feature::SharedRegisters,     "0014j1 001402 0014j3 0034Jk 0036Jk 0037Jk"),
    (Feature::SharedRegisters,     "026ij7 027ij7 072i02 072ij3 073i02 073ij3"),
    (Feature::Gather,              "176i1k 1771jk"),
    (Feature::Compress,            "175ij4 175ij5 175ij6 175ij7"),
    (Feature::ExtendedAddressing,  "01hIjkm"),
];

/// How special cases are written, mostly those where register 0 stands for a constant.
#[rustfmt::skip]
pub(super) const SPELLINGS: &[(&str, &str)] = &[
    ("002000",  "VL {1}"),
    ("003000",  "VM {0}"),
    ("030i0k",  "Ai Ak"),
    ("030ij0",  "Ai Aj+{1}"),
    ("031i00",  "Ai {-1}"),
    ("031i0k",  "Ai -Ak"),
    ("031ij0",  "Ai Aj-{1}"),
    ("033i00",  "Ai CI"),
    ("042i00",  "Si {-1}"),
    ("042i77",  "Si {1}"),
    ("043i00",  "Si {0}"),
    ("044ij0",  "Si Sj&SB"),
    ("045ij0",  "Si #SB&Sj"),
    ("046ij0",  r"Si Sj\SB"),
    ("047i00",  "Si #SB"),
    ("047i0k",  "Si #Sk"),
    ("047ij0",  r"Si #Sj\SB"),
    ("050ij0",  "Si Sj!Si&SB"),
    ("051i00",  "Si SB"),
    ("051i0k",  "Si Sk"),
    ("051ij0",  "Si Sj!SB"),
    ("056i0k",  "Si Si<Ak"),
    ("056ij0",  "Si Si,Sj<{1}"),
    ("057i0k",  "Si Si>Ak"),
    ("057ij0",  "Si Sj,Si>{1}"),
    ("061i0k",  "Si -Sk"),
    ("062i0k",  "Si +FSk"),
    ("063i0k",  "Si -FSk"),
    ("077i0k",  "Vi,Ak {0}"),
    ("100ijkm", "Ai {word},{0}"),
    ("10hi00",  "Ai ,Ah"),
    ("110ijkm", "{word},{0} Ai"),
    ("11hi00",  ",Ah Ai"),
    ("120ijkm", "Si {word},{0}"),
    ("12hi00",  "Si ,Ah"),
    ("130ijkm", "{word},{0} Si"),
    ("13hi00",  ",Ah Si"),
    ("142i0k",  "Vi Vk"),
    ("146i0k",  "Vi #VM&Vk"),
    ("150ij0",  "Vi Vj<{1}"),
    ("151ij0",  "Vi Vj>{1}"),
    ("152ij0",  "Vi Vj,Vj<{1}"),
    ("153ij0",  "Vi Vj,Vj>{1}"),
    ("156i0k",  "Vi -Vk"),
    ("170i0k",  "Vi +FVk"),
    ("172i0k",  "Vi -FVk"),
    ("176i00",  "Vi ,A0,{1}"),
    ("1770j0",  ",A0,{1} Vj"),
];

/// Other ways to write the same, which the assembler reads and the disassembler never writes.
#[rustfmt::skip]
pub(super) const SYNONYMS: &[(&str, &str)] = &[
    ("001401",  "SIPI"),
    ("001401",  "IP {1}"),
    ("001402",  "IP {0}"),
    ("034ijk",  "Bjk,Ai {0},A0"),
    ("035ijk",  "{0},A0 Bjk,Ai"),
    ("036ijk",  "Tjk,Ai {0},A0"),
    ("037ijk",  "{0},A0 Tjk,Ai"),
    ("042i00",  "Si >{64}"),
    ("042i00",  "Si #<{0}"),
    ("042ijk",  "Si #>{jk}"),
    ("043i00",  "Si <{0}"),
    ("043i00",  "Si #>{64}"),
    ("043ijk",  "Si #<{64-jk}"),
    ("044ij0",  "Si SB&Sj"),
    ("046ij0",  r"Si SB\Sj"),
    ("047ij0",  r"Si #SB\Sj"),
    ("051ij0",  "Si SB!Sj"),
    ("052i00",  "S0 Si>{0}"),
    ("053i00",  "S0 Si<{64}"),
    ("054i00",  "Si Si>{0}"),
    ("055i00",  "Si Si<{64}"),
    ("100ijkm", "Ai {word},"),
    ("110ijkm", "{word}, Ai"),
    ("120ijkm", "Si {word},"),
    ("130ijkm", "{word}, Si"),
    ("145iii",  "Vi {0}"),
];
