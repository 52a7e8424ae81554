//! A cycle-approximate Cray-1, X-MP and Y-MP, and a CAL assembler and disassembler.
//!
//! ```
//! use sim_cray::{Machine, Model, Stop, Time, assemble};
//!
//! let assembly = assemble(
//!     "
//! START    A1        6
//!          A2        7
//!          A3        A1*A2
//!          EX
//! ",
//! )?;
//! let mut machine = Machine::new(Model::default(), 1)?;
//! machine.load(assembly.image())?;
//! assert_eq!(machine.run(Time::from_millis(1)), Stop::Exit);
//! assert_eq!(machine.cpu(0).a(3), 42);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Parts of the fast path serve only the JIT.
#![cfg_attr(
    not(all(feature = "jit", target_arch = "x86_64")),
    allow(dead_code, unused_imports)
)]

// The instruction set, and programs as text and as files.
mod assembler;
mod disassembler;
mod image;
mod isa;
mod linker;

// The hardware's state, what instructions do to it, and what they cost.
mod cluster;
mod console;
mod cpu;
mod execute;
mod memory;
mod model;
mod scalars;
mod timing;

// The whole machine, and what it reports.
mod address;
mod fast;
mod fault;
mod front_end;
mod interface;
mod machine;
pub mod registers;

pub use address::{ParcelAddress, WordAddress};
pub use assembler::{
    Assembly, AssemblyError, AssemblyOptions, Common, Diagnostic, Imports, ListingLine, MapKind,
    MapRow, Module, Named, Place, Symbol, assemble, assemble_with, modules,
};
pub use cluster::Cluster;
pub use console::Console;
pub use cpu::Cpu;
pub use disassembler::{disassemble, disassemble_segments};
pub use execute::float;
pub use fault::{Fault, FaultKind, Stop};
pub use front_end::{Call, FrontEnd, Keystroke, REQUEST_MARK, Reply, Terminal};
pub use image::{Image, ImageError, Mismatch, Segment};
pub use isa::{Dataflow, Feature, Instruction, InstructionSet, LaneFlow, Mode};
pub use linker::link;
pub use machine::{Machine, MachineError};
pub use memory::Memory;
pub use model::Model;
pub use sim_core::{
    Breakdown, Cause, Clocks, Executed, Observer, Origin, Parameter, ParameterError, Tier,
    TierCounters, Time,
};
pub use timing::{Cost, Unit};
