//! Every parameter, with its value on the X-MP/48.
//!
//! No X-MP manual was at hand. "MiSTer" is the Cray-XMP_MiSTer FPGA project, which transcribes the
//! one-CPU machine's manual, and "Cray-on-FPGA" is Zorislav Shoyat's. That machine's memory is
//! slower than the /48's, so nearly all the memory figures here are recalled.

use sim_core::Kind::{self, ClockPeriod, Configuration, Simulation};
use sim_core::Range::{self, OnOrOff, PowerOfTwo, Whole};
use sim_core::Unit::{Banks, ClockPeriods as CP, Megawords, Picoseconds, Ports, Switch};
use sim_core::{Origin, Parameter, Subsystem};

const TIME: Range = Whole(1, 100);
const DELAY: Range = Whole(0, 100);
const BRANCH: Range = Whole(2, 100);

const MEMORY: Kind = Kind::Latency(Subsystem::Memory);
const ARITHMETIC: Kind = Kind::Latency(Subsystem::Arithmetic);
const IO: Kind = Kind::Latency(Subsystem::InputOutput);
const FETCH: Kind = Kind::Latency(Subsystem::Fetch);
const SHARED: Kind = Kind::Latency(Subsystem::SharedRegisters);

macro_rules! parameters {
    ($($key:ident $name:literal = $value:literal $unit:ident, $range:expr, $kind:ident, $origin:ident, $note:literal;)*) => {
        /// Names a parameter inside the crate.
        #[derive(Clone, Copy)]
        pub(crate) enum Key { $($key),* }

        impl Key {
            pub const COUNT: usize = [$($name),*].len();
        }

        pub(super) const PARAMETERS: [Parameter; Key::COUNT] = [$(Parameter {
            name: $name,
            kind: $kind,
            value: $value,
            unit: $unit,
            range: $range,
            origin: Origin::$origin,
            note: $note,
        }),*];
    };
}

parameters! {
    // The machine's shape.
    ClockPeriod "clock" = 9500 Picoseconds, Whole(1000, 100_000), ClockPeriod, Sourced,
        "clock period; MiSTer";
    MemorySize "memory" = 8 Megawords, Whole(4, 16), Configuration, Sourced,
        "size of memory; Wikipedia, Cray X-MP";
    Banks "banks" = 64 Banks, PowerOfTwo(4, 64), Configuration, Recalled,
        "chosen by the low address bits; some accounts say 32";
    BankBusy "bank_busy" = 4 CP, Whole(1, 32), MEMORY, Recalled,
        "cycle of a bank of bipolar memory";
    SectionRun "section_run" = 4 Banks, PowerOfTwo(1, 16), Configuration, Recalled,
        "consecutive banks in one of the four sections; 1 on two-CPU machines";
    Ports "ports" = 3 Ports, Whole(1, 3), Configuration, Sourced,
        "per CPU: two load and one store (2: one of each; 1: one for both); Klausler, 1991";
    Chaining "chaining" = 1 Switch, OnOrOff, Configuration, Sourced,
        "a vector result can be used as it arrives; MiSTer";
    SecondLogical "second_logical" = 0 Switch, OnOrOff, Configuration, Estimated,
        "use the second vector logical unit, which each job could turn on or off";

    // Clock periods until a scalar result can be used.
    Transmit "transmit" = 1 CP, TIME, ARITHMETIC, Sourced,
        "constant or copy to A or S; MiSTer, Cray-on-FPGA";
    SetSpare "set_b_or_t" = 2 CP, TIME, ARITHMETIC, Sourced,
        "A to B or S to T, until that file can be read; MiSTer (recalled for 024)";
    // Counted with memory, since VL is the length of every vector reference.
    SetVl "set_vl" = 1 CP, TIME, MEMORY, Recalled,
        "A to VL";
    SetVm "set_vm" = 2 CP, TIME, ARITHMETIC, Sourced,
        "S to VM; MiSTer";
    AddressAdd "address_add" = 2 CP, TIME, ARITHMETIC, Sourced,
        "MiSTer";
    AddressMultiply "address_multiply" = 4 CP, TIME, ARITHMETIC, Sourced,
        "MiSTer; agrees with Cray Blitz's clock probe";
    Population "population" = 4 CP, TIME, ARITHMETIC, Sourced,
        "population count and parity; Cray-on-FPGA";
    LeadingZeros "leading_zeros" = 3 CP, TIME, ARITHMETIC, Sourced,
        "Cray-on-FPGA";
    Channel "channel_status" = 4 CP, TIME, IO, Sourced,
        "Cray-on-FPGA";
    Logical "logical" = 1 CP, TIME, ARITHMETIC, Sourced,
        "mask, logical and merge; MiSTer";
    Shift "shift" = 2 CP, TIME, ARITHMETIC, Sourced,
        "shift by a constant; MiSTer";
    DoubleShift "double_shift" = 3 CP, TIME, ARITHMETIC, Sourced,
        "shift by an A register; Cray-on-FPGA";
    ScalarAdd "scalar_add" = 3 CP, TIME, ARITHMETIC, Sourced,
        "MiSTer";
    AToS "a_to_s" = 2 CP, TIME, ARITHMETIC, Sourced,
        "Cray-on-FPGA";
    ReadElement "read_element" = 4 CP, TIME, ARITHMETIC, Sourced,
        "vector element to S; MiSTer";
    FloatAdd "float_add" = 6 CP, TIME, ARITHMETIC, Sourced,
        "scalar and vector; MiSTer";
    FloatMultiply "float_multiply" = 7 CP, TIME, ARITHMETIC, Sourced,
        "scalar and vector; MiSTer";
    Reciprocal "reciprocal" = 14 CP, TIME, ARITHMETIC, Sourced,
        "scalar and vector; MiSTer";

    // Branches and instruction fetch.
    BranchHold "branch_hold" = 3 CP, DELAY, FETCH, Sourced,
        "A0 or S0 must have been ready this long; MiSTer";
    BranchTaken "branch_taken" = 5 CP, BRANCH, FETCH, Sourced,
        "target in a buffer; MiSTer";
    JumpToB "jump_to_b" = 7 CP, BRANCH, FETCH, Sourced,
        "subroutine return, target in a buffer; MiSTer";
    BufferChange "buffer_change" = 2 CP, DELAY, FETCH, Sourced,
        "running on into another filled buffer; MiSTer";
    FetchAfterJump "fetch_after_jump" = 11 CP, DELAY, FETCH, Recalled,
        "added when the target is in no buffer, making a taken branch 16";
    FetchInLine "fetch_in_line" = 14 CP, DELAY, FETCH, Recalled,
        "added on running into code that is in no buffer";
    FetchSecondParcel "fetch_second_parcel" = 13 CP, DELAY, FETCH, Recalled,
        "added when only the second parcel is in no buffer";
    FetchFewBanks "fetch_few_banks" = 2 CP, DELAY, FETCH, Recalled,
        "added to any fetch with 16 banks or fewer";

    // Vector units.
    VectorLogical "vector_logical" = 2 CP, TIME, ARITHMETIC, Sourced,
        "unit time; MiSTer";
    VectorSecondLogical "vector_second_logical" = 4 CP, TIME, ARITHMETIC, Sourced,
        "unit time; MiSTer";
    VectorShift "vector_shift" = 3 CP, TIME, ARITHMETIC, Sourced,
        "unit time; MiSTer";
    VectorDoubleShift "vector_double_shift" = 4 CP, TIME, ARITHMETIC, Sourced,
        "unit time of the left double shift; MiSTer";
    VectorAdd "vector_add" = 3 CP, TIME, ARITHMETIC, Sourced,
        "unit time; MiSTer";
    VectorPopulation "vector_population" = 5 CP, TIME, ARITHMETIC, Sourced,
        "unit time; MiSTer";
    VectorCompress "vector_compress" = 5 CP, TIME, ARITHMETIC, Sourced,
        "unit time of compress index, whose result is free at VL + 10; MiSTer";
    ChainDelay "chain_delay" = 5 CP, DELAY, ARITHMETIC, Sourced,
        "added to a unit time, until element 0 can be used; inferred by MiSTer";
    OperandRelease "operand_release" = 3 CP, DELAY, ARITHMETIC, Sourced,
        "added to VL, until an operand register is free; MiSTer";
    UnitRelease "unit_release" = 4 CP, DELAY, ARITHMETIC, Sourced,
        "added to VL, until the unit is free; MiSTer";
    MaskRelease "mask_release" = 5 CP, DELAY, ARITHMETIC, Sourced,
        "added to VL, until a test's mask can be read; MiSTer";

    // Memory references.
    ScalarLoad "scalar_load" = 14 CP, TIME, MEMORY, Recalled,
        "until the value can be used; 17 on the X-MP/14";
    IndexHold "index_hold" = 1 CP, DELAY, MEMORY, Sourced,
        "an index register must have been ready this long; MiSTer";
    AfterScalar "after_scalar" = 4 CP, DELAY, MEMORY, Recalled,
        "between a scalar reference and a vector or block transfer";
    VectorLoad "vector_load" = 17 CP, TIME, MEMORY, Recalled,
        "until element 0 can be used";
    Gather "gather" = 21 CP, TIME, MEMORY, Recalled,
        "until element 0 can be used";
    LoadPort "load_port" = 6 CP, DELAY, MEMORY, Recalled,
        "added to a load's length, until its port is free";
    StorePort "store_port" = 7 CP, DELAY, MEMORY, Recalled,
        "added to a store's length, until its port is free";
    IndexedPort "indexed_port" = 10 CP, DELAY, MEMORY, Recalled,
        "added to a gather's or scatter's length, until its port is free";
    BlockLoad "block_load" = 16 CP, DELAY, MEMORY, Recalled,
        "added to the length, until the B or T registers are free";
    BlockStore "block_store" = 5 CP, DELAY, MEMORY, Recalled,
        "added to the length, until the B or T registers are free";
    EmptyBlockLoad "empty_block_load" = 6 CP, DELAY, MEMORY, Recalled,
        "a load of no words, until the B or T registers are free";
    EmptyBlock "empty_block" = 4 CP, DELAY, MEMORY, Recalled,
        "a transfer of no words, until the port, and after a store the registers, are free";

    // Shared registers.
    SharedRead "shared_read" = 1 CP, TIME, SHARED, Sourced,
        "until the value can be used; MiSTer, for one CPU";
    SharedAccess "shared_access" = 1 CP, DELAY, SHARED, Recalled,
        "one CPU's use of the shared registers keeps the others out this long";
    HandOver "hand_over" = 1 CP, TIME, SHARED, Estimated,
        "from clearing a semaphore until a waiting CPU goes on";

    // Not of the hardware.
    Interleave "interleave" = 1 CP, PowerOfTwo(1, 1024), Simulation, Estimated,
        "the simulator runs each CPU this long in turn; 1 is the exact order, and more is quicker";
}
