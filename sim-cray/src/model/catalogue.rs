//! The named machines, each as its differences from the X-MP/48.
//!
//! Besides the sources of `parameters`: "manual" is the CRAY-1 Hardware Reference Manual, 2240004;
//! "Ibbett" is Roland Ibbett's account of the Cray-1; "Open64" is Cray's later table of machines.

use sim_core::Origin::{self, Estimated, Recalled, Sourced};
use sim_core::{Family, Kind};

use super::Model;
use super::parameters::Key::{self, *};
use super::parameters::PARAMETERS;

/// A parameter's value on one model, with its origin and note.
type Figure = (Key, u64, Origin, &'static str);

/// How far the X-MP/48's figures speak for a model that gives none of its own.
#[derive(Clone, Copy, PartialEq)]
enum Kinship {
    /// It has the same CPU, so they keep their origins.
    XMp,
    /// They are only our estimates.
    Other,
}

impl Default for Model {
    fn default() -> Self {
        let description = "Cray X-MP/48: four CPUs, 8 M words, 9.5 ns clock";
        Self::new("xmp48", description, Kinship::XMp, &[])
    }
}

impl Model {
    /// Every model, with the default first.
    pub fn all() -> Vec<Self> {
        let xmp416 = "Cray X-MP/416: four CPUs, 16 M words, 8.5 ns clock";
        let xmp22 = "Cray X-MP/22: two CPUs, 2 M words, 9.5 ns clock, no gather";
        let cray1 = "Cray-1A: one CPU, 1 M words, 12.5 ns clock, one memory port";
        let ymp = "Cray Y-MP/832: eight CPUs, 32 M words, 6.0 ns clock, 32-bit addresses";
        vec![
            Self::default(),
            Self::new("xmp416", xmp416, Kinship::XMp, XMP416),
            Self::new("xmp22", xmp22, Kinship::XMp, XMP22),
            Self::new("cray1", cray1, Kinship::Other, CRAY1),
            Self::new("ymp", ymp, Kinship::Other, YMP),
        ]
    }

    fn new(
        name: &'static str,
        description: &'static str,
        kinship: Kinship,
        figures: &[Figure],
    ) -> Self {
        let mut parameters = PARAMETERS;
        for parameter in &mut parameters {
            if kinship == Kinship::Other && parameter.kind != Kind::Simulation {
                (parameter.origin, parameter.note) = (Estimated, "taken over from the X-MP/48");
            }
        }
        for &(key, value, origin, note) in figures {
            let parameter = &mut parameters[key as usize];
            (parameter.value, parameter.origin, parameter.note) = (value, origin, note);
        }
        let model = sim_core::Model::new(Family::Cray, name, description, parameters);
        Self(model)
    }
}

#[rustfmt::skip]
const XMP416: &[Figure] = &[
    (ClockPeriod,     8500, Sourced,   "clock period from serial 213 on; HR-0097, record of revision"),
    (MemorySize,        16, Recalled,  "size of memory, as the name says"),
    (Banks,             64, Recalled,  "as on the X-MP/48; COS has no record of this model"),
    (BankBusy,           4, Recalled,  "as on the X-MP/48; COS has no record of this model"),
    (ScalarLoad,        14, Recalled,  "as on the X-MP/48; COS has no record of this model"),
];

#[rustfmt::skip]
const XMP22: &[Figure] = &[
    (Cpus,               2, Sourced,   "the most that a run can use; COS"),
    (MemorySize,         2, Sourced,   "size of memory; COS"),
    (Banks,             16, Sourced,   "chosen by the low address bits; COS"),
    (SectionRun,         1, Recalled,  "consecutive banks are in different sections"),
    (SecondLogical,      0, Sourced,   "it has no second vector logical unit; COS"),
    (HasGather,          0, Sourced,   "gather and scatter; COS"),
    (HasCompress,        0, Sourced,   "compress index; COS"),
    (HasExtendedAddressing, 0, Sourced, "24-bit constants, by opcode 01h; COS"),
];

#[rustfmt::skip]
const CRAY1: &[Figure] = &[
    (ClockPeriod,   12_500, Sourced,   "clock period; COS"),
    (Cpus,               1, Sourced,   "COS"),
    (MemorySize,         1, Sourced,   "size of memory; COS"),
    (VectorLength,      64, Recalled,  "length of a V register"),
    (BufferWords,       16, Sourced,   "size of each of the four instruction buffers; COS"),
    (Banks,             16, Sourced,   "chosen by the low address bits; COS"),
    (BankBusy,           4, Sourced,   "cycle of a bank; COS"),
    (Ports,              1, Sourced,   "one port for everything; Ibbett"),
    (Chaining,           1, Sourced,   "a vector result can be used as it arrives; Ibbett"),
    (ChainSlot,          1, Sourced,   "a consumer chains only by issuing just as element 0 arrives; Ibbett"),
    (ChainedStores,      0, Sourced,   "a store waits for the whole vector; manual"),
    (ResultPaths,        1, Sourced,   "only one A and one S result can land in a clock period; Ibbett"),
    (BlockHoldsIssue,    1, Sourced,   "nothing issues during a transfer of B or T registers; manual, 3-9"),
    (SecondLogical,      0, Sourced,   "it has no second vector logical unit; COS"),

    (HasPopulation,      0, Sourced,   "vector population count and parity, from the Cray-1S on; COS"),
    (HasClock,           0, Sourced,   "the programmable clock, from the Cray-1S on; COS"),
    (HasControls,        0, Sourced,   "reading VL and the status register, ERI and DRI, and bidirectional memory; COS"),
    (HasSharedRegisters, 0, Sourced,   "shared registers and semaphores; COS"),
    (HasGather,          0, Sourced,   "gather and scatter; COS"),
    (HasCompress,        0, Sourced,   "compress index; COS"),
    (HasExtendedAddressing, 0, Sourced, "24-bit constants, by opcode 01h; COS"),
    (HasRecursion,       1, Sourced,   "results feed back; COS. That they lag by the unit time and 2 is recalled"),
    (HasYMode,           0, Sourced,   "32-bit addresses, and three-parcel instructions; cray-sim"),

    (AddressAdd,         2, Sourced,   "manual, 3-11"),
    (AddressMultiply,    6, Sourced,   "manual, 3-11"),
    (Population,         4, Sourced,   "population count; MiSTer"),
    (LeadingZeros,       3, Recalled,  "leading zero count"),
    (Logical,            1, Recalled,  "mask, logical and merge"),
    (Shift,              2, Sourced,   "shift by a constant; Ibbett"),
    (DoubleShift,        3, Sourced,   "shift by an A register; Ibbett"),
    (ScalarAdd,          3, Sourced,   "Ibbett"),
    (AToS,               2, Recalled,  "A to S"),
    (ReadElement,        5, Recalled,  "vector element to S"),
    (FloatAdd,           6, Sourced,   "scalar and vector; MiSTer, Cray-on-FPGA"),
    (FloatMultiply,      7, Recalled,  "scalar and vector"),
    (Reciprocal,        14, Sourced,   "scalar and vector; MiSTer, Cray-on-FPGA"),

    (BranchHold,         2, Recalled,  "A0 or S0 must have been ready this long"),
    (BranchTaken,        5, Recalled,  "target in a buffer"),
    (JumpToB,            7, Recalled,  "subroutine return, target in a buffer"),
    (BufferChange,       2, Sourced,   "running on into another filled buffer; manual, 3-36"),
    (FetchAfterJump,     9, Recalled,  "added when the target is in no buffer, making a taken branch 14"),
    (FetchInLine,       12, Estimated, "added on running into code that is in no buffer; 2 less than the X-MP, as for a jump"),
    (FetchSecondParcel, 11, Estimated, "added when only the second parcel is in no buffer; likewise"),
    (FetchFewBanks,      4, Recalled,  "added to any fetch when the banks are few"),
    (FewBanks,           8, Recalled,  "this many banks, or fewer, slow a fetch"),

    (VectorLogical,      2, Recalled,  "unit time"),
    (VectorShift,        4, Recalled,  "unit time"),
    (VectorDoubleShift,  4, Recalled,  "unit time"),
    (VectorAdd,          3, Recalled,  "unit time"),
    (VectorPopulation,   6, Sourced,   "unit time on the Cray-1S; MiSTer"),
    (ChainDelay,         2, Recalled,  "added to a unit time, until element 0 can be used; MiSTer has it for one unit"),
    (ShortestVector,     5, Recalled,  "a shorter vector keeps its registers as long as this one; likewise"),
    (OperandRelease,     0, Recalled,  "added to VL, until an operand register is free; likewise"),
    (UnitRelease,        4, Recalled,  "added to VL, until the unit is free; likewise"),

    (ScalarLoad,        11, Sourced,   "until the value can be used; the memory speed in COS"),
    (VectorLoad,         9, Recalled,  "until element 0 can be used"),
    (LoadPort,           4, Recalled,  "added to a load's length, until the port is free"),
    (StorePort,          5, Recalled,  "added to a store's length, until the port is free"),
    (BlockLoad,         14, Recalled,  "added to the length, until the next instruction issues"),
    (BlockStore,         6, Recalled,  "added to the length, until the next instruction issues"),
];

#[rustfmt::skip]
const YMP: &[Figure] = &[
    (ClockPeriod,     6000, Sourced,   "clock period; COS"),
    (Cpus,               8, Sourced,   "the most that a run can use; COS"),
    (MemorySize,        32, Sourced,   "size of memory; COS"),
    (VectorLength,      64, Recalled,  "length of a V register"),
    (BufferWords,       32, Sourced,   "size of an instruction buffer; COS. That there are four is recalled"),
    (Banks,            256, Sourced,   "chosen by the low address bits; COS"),
    (BankBusy,           5, Sourced,   "cycle of a bank; Open64, where the earlier COS has 4"),
    (SectionRun,         1, Recalled,  "consecutive banks are in different sections"),
    (Subsections,        8, Recalled,  "parts of a section, chosen by the next address bits"),
    (SubsectionBusy,     5, Recalled,  "a CPU's reference closes the subsection to that CPU this long"),
    (Ports,              3, Sourced,   "per CPU: two load and one store; Klausler, 1991"),
    (SecondLogical,      0, Estimated, "use the second vector logical unit, which each job could turn on or off"),

    (HasPopulation,      1, Sourced,   "vector population count and parity; COS"),
    (HasClock,           1, Sourced,   "the programmable clock; COS"),
    (HasControls,        1, Sourced,   "reading VL and the status register, ERI and DRI, and bidirectional memory; COS"),
    (HasSharedRegisters, 1, Sourced,   "shared registers and semaphores; COS"),
    (HasGather,          1, Sourced,   "gather and scatter; COS"),
    (HasCompress,        1, Sourced,   "compress index; COS"),
    (HasExtendedAddressing, 1, Sourced, "24-bit constants, by opcode 01h, in X-mode only; cray-sim"),
    (HasRecursion,       0, Sourced,   "a V register that is both operand and result feeds results back; COS"),
    (HasYMode,           1, Sourced,   "32-bit addresses, and three-parcel instructions; cray-sim"),

    (AddressMultiply,    5, Estimated, "derived from Cray Blitz's clock probe"),
    (BranchHold,         4, Estimated, "A0 or S0 must have been ready this long; derived from Cray Blitz's clock probe"),
    (FetchAfterJump,    14, Estimated, "added when the target is in no buffer; 3 more than the X-MP, as for a scalar load"),
    (FetchInLine,       17, Estimated, "added on running into code that is in no buffer; likewise"),
    (FetchSecondParcel, 16, Estimated, "added when only a later parcel is in no buffer; likewise"),
    (ScalarLoad,        17, Sourced,   "until the value can be used; the memory speed in COS"),
    (VectorLoad,        20, Estimated, "until element 0 can be used; 3 more than the X-MP, as for a scalar load"),
    (Gather,            24, Estimated, "until element 0 can be used; likewise"),
    (BlockLoad,         19, Estimated, "added to the length, until the B or T registers are free; likewise"),
];
