//! Every parameter, with its value on the X-MP/48.
//!
//! No X-MP manual was at hand. "MiSTer" is the Cray-XMP_MiSTer FPGA project, which transcribes the
//! one-CPU machine's manual, and "Cray-on-FPGA" is Zorislav Shoyat's. That machine's memory is
//! slower than the /48's, so most memory figures here are recalled. "COS" is Cray's table of its
//! own machines, in version 1.17 of its operating system.

use sim_core::Kind::{self, ClockPeriod, Configuration, Simulation};
use sim_core::Range::{self, OnOrOff, PowerOfTwo, Whole};
use sim_core::Unit::{
    Banks, ClockPeriods as CP, Cpus, Elements, Megawords, Picoseconds, Ports, Subsections, Switch,
    Words,
};
use sim_core::{Origin, Parameter, Subsystem};

use crate::machine::MAX_CPUS;
use crate::{Feature, InstructionSet};

const LONGEST: u64 = InstructionSet::MAX_VECTOR_LENGTH as u64;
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

impl Key {
    /// The switch for a feature.
    pub(super) fn of(feature: Feature) -> Self {
        match feature {
            Feature::VectorPopulation => Self::HasPopulation,
            Feature::ProgrammableClock => Self::HasClock,
            Feature::Controls => Self::HasControls,
            Feature::SharedRegisters => Self::HasSharedRegisters,
            Feature::Gather => Self::HasGather,
            Feature::Compress => Self::HasCompress,
            Feature::ExtendedAddressing => Self::HasExtendedAddressing,
            Feature::VectorRecursion => Self::HasRecursion,
            Feature::YMode => Self::HasYMode,
        }
    }
}

parameters! {
    // The machine's shape.
    ClockPeriod "clock" = 9500 Picoseconds, Whole(1000, 100_000), ClockPeriod, Sourced,
        "clock period; COS";
    Cpus "cpus" = 4 Cpus, Whole(1, MAX_CPUS as u64), Configuration, Sourced,
        "the most that a run can use; COS";
    MemorySize "memory" = 8 Megawords, Whole(1, 128), Configuration, Sourced,
        "size of memory; COS";
    VectorLength "vector_length" = 64 Elements, PowerOfTwo(8, LONGEST), Configuration, Sourced,
        "length of a V register; MiSTer";
    BufferWords "buffer_words" = 32 Words, PowerOfTwo(4, 32), Configuration, Sourced,
        "size of each of the four instruction buffers; COS";
    Banks "banks" = 64 Banks, PowerOfTwo(4, 1024), Configuration, Sourced,
        "chosen by the low address bits; COS";
    BankBusy "bank_busy" = 4 CP, Whole(1, 32), MEMORY, Sourced,
        "cycle of a bank; COS";
    SectionRun "section_run" = 4 Banks, PowerOfTwo(1, 16), Configuration, Recalled,
        "consecutive banks in one of the four sections";
    Subsections "subsections" = 1 Subsections, PowerOfTwo(1, 16), Configuration, Recalled,
        "parts of a section, chosen by the next address bits";
    SubsectionBusy "subsection_busy" = 1 CP, Whole(1, 32), Configuration, Recalled,
        "a CPU's reference closes the subsection to that CPU this long";
    PriorityTurn "priority_turn" = 4 CP, TIME, Configuration, Recalled,
        "first claim on the banks passes to the next CPU this often";
    Ports "ports" = 3 Ports, Whole(1, 3), Configuration, Sourced,
        "per CPU: two load and one store (2: one of each; 1: one for both); Klausler, 1991";
    Chaining "chaining" = 1 Switch, OnOrOff, Configuration, Sourced,
        "a vector result can be used as it arrives; MiSTer";
    ChainSlot "chain_slot" = 0 Switch, OnOrOff, Configuration, Sourced,
        "a consumer can chain only by issuing just as element 0 arrives; Ibbett";
    ChainedStores "chained_stores" = 1 Switch, OnOrOff, Configuration, Sourced,
        "a store can chain too; MiSTer";
    ResultPaths "result_paths" = 0 Switch, OnOrOff, Configuration, Sourced,
        "only one A and one S result can land in a clock period; MiSTer lists no such hold";
    BlockHoldsIssue "block_holds_issue" = 0 Switch, OnOrOff, Configuration, Sourced,
        "nothing issues during a transfer of B or T registers; MiSTer";
    SecondLogical "second_logical" = 0 Switch, OnOrOff, Configuration, Estimated,
        "use the second vector logical unit, which each job could turn on or off";

    // The instruction set.
    HasPopulation "has_population" = 1 Switch, OnOrOff, Configuration, Sourced,
        "vector population count and parity; COS";
    HasClock "has_clock" = 1 Switch, OnOrOff, Configuration, Sourced,
        "the programmable clock; COS";
    HasControls "has_controls" = 1 Switch, OnOrOff, Configuration, Sourced,
        "reading VL and the status register, ERI and DRI, and bidirectional memory; COS";
    HasSharedRegisters "has_shared_registers" = 1 Switch, OnOrOff, Configuration, Sourced,
        "shared registers and semaphores; COS";
    HasGather "has_gather" = 1 Switch, OnOrOff, Configuration, Sourced,
        "gather and scatter; COS";
    HasCompress "has_compress" = 1 Switch, OnOrOff, Configuration, Sourced,
        "compress index; COS";
    HasExtendedAddressing "has_extended_addressing" = 1 Switch, OnOrOff, Configuration, Sourced,
        "24-bit constants, by opcode 01h; COS";
    HasRecursion "has_recursion" = 0 Switch, OnOrOff, Configuration, Sourced,
        "a V register that is both operand and result feeds results back; COS";
    HasYMode "has_y_mode" = 0 Switch, OnOrOff, Configuration, Sourced,
        "32-bit addresses, and three-parcel instructions; cray-sim";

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
        "added to any fetch when the banks are few";
    FewBanks "few_banks" = 16 Banks, PowerOfTwo(4, 1024), Configuration, Recalled,
        "this many banks, or fewer, slow a fetch";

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
    ShortestVector "shortest_vector" = 1 Elements, Whole(1, 8), Configuration, Sourced,
        "a shorter vector keeps its registers as long as this one; MiSTer";
    OperandRelease "operand_release" = 3 CP, DELAY, ARITHMETIC, Sourced,
        "added to VL, until an operand register is free; MiSTer";
    UnitRelease "unit_release" = 4 CP, DELAY, ARITHMETIC, Sourced,
        "added to VL, until the unit is free; MiSTer";
    MaskRelease "mask_release" = 5 CP, DELAY, ARITHMETIC, Sourced,
        "added to VL, until a test's mask can be read; MiSTer";

    // Memory references.
    ScalarLoad "scalar_load" = 14 CP, TIME, MEMORY, Sourced,
        "until the value can be used; the memory speed in COS";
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
    PrioritySlack "priority_slack" = 16 CP, Whole(0, 1024), Simulation, Estimated,
        "a wait this short for banks goes by order of issue; 0 applies the priorities to all";
    Interleave "interleave" = 1 CP, PowerOfTwo(1, 1024), Simulation, Estimated,
        "the simulator runs each CPU this long in turn; 1 is the exact order, and more is quicker";
}
