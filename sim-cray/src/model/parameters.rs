//! Every parameter, with its value on the X-MP/48.
//!
//! No X-MP manual was at hand. "MiSTer" is the Cray-XMP_MiSTer FPGA project, which transcribes the
//! one-CPU machine's manual, and "Cray-on-FPGA" is Zorislav Shoyat's. That machine's memory is
//! slower than the /48's, so nearly all the memory figures here are recalled.

use std::fmt;

use super::{Origin, Parameter};

/// The values that a parameter can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Values {
    Range(u64, u64),
    PowerOfTwo(u64, u64),
    Switch,
}

impl Values {
    pub fn parse(self, text: &str) -> Option<u64> {
        let text = text.trim().to_ascii_lowercase();
        let within = |least, most| text.parse().ok().filter(|n| (least..=most).contains(n));
        match self {
            Self::Range(least, most) => within(least, most),
            Self::PowerOfTwo(least, most) => {
                within(least, most).filter(|n: &u64| n.is_power_of_two())
            }
            Self::Switch => match text.as_str() {
                "on" | "true" | "1" => Some(1),
                "off" | "false" | "0" => Some(0),
                _ => None,
            },
        }
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Range(least, most) => write!(f, "a whole number from {least} to {most}"),
            Self::PowerOfTwo(least, most) => write!(f, "a power of two from {least} to {most}"),
            Self::Switch => write!(f, "on or off"),
        }
    }
}

const TIME: Values = Values::Range(1, 100);
const DELAY: Values = Values::Range(0, 100);
const BRANCH: Values = Values::Range(2, 100);

macro_rules! parameters {
    ($($key:ident $name:literal = $value:literal $unit:literal, $values:expr, $origin:ident, $note:literal;)*) => {
        /// Names a parameter inside the crate.
        #[derive(Clone, Copy)]
        pub(crate) enum Key { $($key),* }

        impl Key {
            pub const COUNT: usize = [$($name),*].len();
        }

        pub(super) const PARAMETERS: [Parameter; Key::COUNT] = {
            use Values::*;
            [$(Parameter {
                name: $name,
                value: $value,
                unit: $unit,
                origin: Origin::$origin,
                note: $note,
                values: $values,
            }),*]
        };
    };
}

parameters! {
    // The machine's shape.
    ClockPeriod "clock" = 9500 "ps", Range(1000, 100_000), Sourced,
        "clock period; MiSTer";
    MemorySize "memory" = 8 "M words", Range(4, 16), Sourced,
        "size of memory; Wikipedia, Cray X-MP";
    Banks "banks" = 64 "banks", PowerOfTwo(4, 64), Recalled,
        "chosen by the low address bits; some accounts say 32";
    BankBusy "bank_busy" = 4 "CP", Range(1, 32), Recalled,
        "cycle of a bank of bipolar memory";
    SectionRun "section_run" = 4 "banks", PowerOfTwo(1, 16), Recalled,
        "consecutive banks in one of the four sections; 1 on two-CPU machines";
    Ports "ports" = 3 "ports", Range(1, 3), Sourced,
        "per CPU: two load and one store (2: one of each; 1: one for both); Klausler, 1991";
    Chaining "chaining" = 1 "on/off", Switch, Sourced,
        "a vector result can be used as it arrives; MiSTer";
    SecondLogical "second_logical" = 0 "on/off", Switch, Estimated,
        "use the second vector logical unit, which each job could turn on or off";

    // Clock periods until a scalar result can be used.
    Transmit "transmit" = 1 "CP", TIME, Sourced,
        "constant or copy to A or S; MiSTer, Cray-on-FPGA";
    SetSpare "set_b_or_t" = 2 "CP", TIME, Sourced,
        "A to B or S to T, until that file can be read; MiSTer (recalled for 024)";
    SetVl "set_vl" = 1 "CP", TIME, Recalled,
        "A to VL";
    SetVm "set_vm" = 2 "CP", TIME, Sourced,
        "S to VM; MiSTer";
    AddressAdd "address_add" = 2 "CP", TIME, Sourced,
        "MiSTer";
    AddressMultiply "address_multiply" = 4 "CP", TIME, Sourced,
        "MiSTer; agrees with Cray Blitz's clock probe";
    Population "population" = 4 "CP", TIME, Sourced,
        "population count and parity; Cray-on-FPGA";
    LeadingZeros "leading_zeros" = 3 "CP", TIME, Sourced,
        "Cray-on-FPGA";
    Channel "channel_status" = 4 "CP", TIME, Sourced,
        "Cray-on-FPGA";
    Logical "logical" = 1 "CP", TIME, Sourced,
        "mask, logical and merge; MiSTer";
    Shift "shift" = 2 "CP", TIME, Sourced,
        "shift by a constant; MiSTer";
    DoubleShift "double_shift" = 3 "CP", TIME, Sourced,
        "shift by an A register; Cray-on-FPGA";
    ScalarAdd "scalar_add" = 3 "CP", TIME, Sourced,
        "MiSTer";
    AToS "a_to_s" = 2 "CP", TIME, Sourced,
        "Cray-on-FPGA";
    ReadElement "read_element" = 4 "CP", TIME, Sourced,
        "vector element to S; MiSTer";
    FloatAdd "float_add" = 6 "CP", TIME, Sourced,
        "scalar and vector; MiSTer";
    FloatMultiply "float_multiply" = 7 "CP", TIME, Sourced,
        "scalar and vector; MiSTer";
    Reciprocal "reciprocal" = 14 "CP", TIME, Sourced,
        "scalar and vector; MiSTer";

    // Branches and instruction fetch.
    BranchHold "branch_hold" = 3 "CP", DELAY, Sourced,
        "A0 or S0 must have been ready this long; MiSTer";
    BranchTaken "branch_taken" = 5 "CP", BRANCH, Sourced,
        "target in a buffer; MiSTer";
    JumpToB "jump_to_b" = 7 "CP", BRANCH, Sourced,
        "subroutine return, target in a buffer; MiSTer";
    BufferChange "buffer_change" = 2 "CP", DELAY, Sourced,
        "running on into another filled buffer; MiSTer";
    FetchAfterJump "fetch_after_jump" = 11 "CP", DELAY, Recalled,
        "added when the target is in no buffer, making a taken branch 16";
    FetchInLine "fetch_in_line" = 14 "CP", DELAY, Recalled,
        "added on running into code that is in no buffer";
    FetchSecondParcel "fetch_second_parcel" = 13 "CP", DELAY, Recalled,
        "added when only the second parcel is in no buffer";
    FetchFewBanks "fetch_few_banks" = 2 "CP", DELAY, Recalled,
        "added to any fetch with 16 banks or fewer";

    // Vector units.
    VectorLogical "vector_logical" = 2 "CP", TIME, Sourced,
        "unit time; MiSTer";
    VectorSecondLogical "vector_second_logical" = 4 "CP", TIME, Sourced,
        "unit time; MiSTer";
    VectorShift "vector_shift" = 3 "CP", TIME, Sourced,
        "unit time; MiSTer";
    VectorDoubleShift "vector_double_shift" = 4 "CP", TIME, Sourced,
        "unit time of the left double shift; MiSTer";
    VectorAdd "vector_add" = 3 "CP", TIME, Sourced,
        "unit time; MiSTer";
    VectorPopulation "vector_population" = 5 "CP", TIME, Sourced,
        "unit time; MiSTer";
    VectorCompress "vector_compress" = 5 "CP", TIME, Sourced,
        "unit time of compress index, whose result is free at VL + 10; MiSTer";
    ChainDelay "chain_delay" = 5 "CP", DELAY, Sourced,
        "added to a unit time, until element 0 can be used; inferred by MiSTer";
    OperandRelease "operand_release" = 3 "CP", DELAY, Sourced,
        "added to VL, until an operand register is free; MiSTer";
    UnitRelease "unit_release" = 4 "CP", DELAY, Sourced,
        "added to VL, until the unit is free; MiSTer";
    MaskRelease "mask_release" = 5 "CP", DELAY, Sourced,
        "added to VL, until a test's mask can be read; MiSTer";

    // Memory references.
    ScalarLoad "scalar_load" = 14 "CP", TIME, Recalled,
        "until the value can be used; 17 on the X-MP/14";
    IndexHold "index_hold" = 1 "CP", DELAY, Sourced,
        "an index register must have been ready this long; MiSTer";
    AfterScalar "after_scalar" = 4 "CP", DELAY, Recalled,
        "between a scalar reference and a vector or block transfer";
    VectorLoad "vector_load" = 17 "CP", TIME, Recalled,
        "until element 0 can be used";
    Gather "gather" = 21 "CP", TIME, Recalled,
        "until element 0 can be used";
    LoadPort "load_port" = 6 "CP", DELAY, Recalled,
        "added to a load's length, until its port is free";
    StorePort "store_port" = 7 "CP", DELAY, Recalled,
        "added to a store's length, until its port is free";
    IndexedPort "indexed_port" = 10 "CP", DELAY, Recalled,
        "added to a gather's or scatter's length, until its port is free";
    BlockLoad "block_load" = 16 "CP", DELAY, Recalled,
        "added to the length, until the B or T registers are free";
    BlockStore "block_store" = 5 "CP", DELAY, Recalled,
        "added to the length, until the B or T registers are free";
    EmptyBlockLoad "empty_block_load" = 6 "CP", DELAY, Recalled,
        "a load of no words, until the B or T registers are free";
    EmptyBlock "empty_block" = 4 "CP", DELAY, Recalled,
        "a transfer of no words, until the port, and after a store the registers, are free";

    // Shared registers.
    SharedRead "shared_read" = 1 "CP", TIME, Sourced,
        "until the value can be used; MiSTer, for one CPU";
    SharedAccess "shared_access" = 1 "CP", DELAY, Recalled,
        "one CPU's use of the shared registers keeps the others out this long";
    HandOver "hand_over" = 1 "CP", TIME, Estimated,
        "from clearing a semaphore until a waiting CPU goes on";

    // Not of the hardware.
    Interleave "interleave" = 1 "CP", PowerOfTwo(1, 1024), Estimated,
        "the simulator runs each CPU this long in turn; 1 is the exact order, and more is quicker";
}
