//! A cycle-approximate Data General Nova and SuperNOVA, with assembler and disassembler.
//!
//! ```
//! use sim_nova::{Machine, Model, Stop, Time, assemble};
//!
//! let program = assemble(
//!     "       .LOC 400
//!     START:  SKPDN TTI       ; wait for a key
//!             JMP .-1
//!             DIAC 0,TTI
//!             INC 0,0
//!             DOAS 0,TTO      ; print the letter after it
//!             HALT
//!             .END START",
//! )?;
//! let mut nova = Machine::new(Model::named("supernova").unwrap());
//! nova.load(program.tape());
//!
//! let limit = Time::from_secs(1);
//! assert_eq!(nova.run(limit), Stop::AwaitingInput);
//! nova.console().type_bytes(b"H");
//! assert_eq!(nova.run(limit), Stop::Halt);
//! assert_eq!(nova.console().take_output(), b"I");
//! # Ok::<(), sim_nova::AssemblyError>(())
//! ```

// The instruction set, and programs in it.
mod address;
mod assembler;
mod disassembler;
mod isa;
mod tape;

// The hardware.
mod cpu;
mod devices;
mod execute;
mod fast;
mod memory;

// What things cost.
mod model;
mod time;
mod timing;

// Whole machines, and the host's dealings with them.
mod console;
mod fault;
mod machine;
mod network;
pub mod registers;
mod system;

pub use address::{Address, MEMORY_WORDS};
pub use assembler::{
    Assembly, AssemblyError, AssemblyOptions, Diagnostic, ListingLine, NameMatching, Sections,
    assemble, assemble_with,
};
pub use console::Console;
pub use cpu::Registers;
pub use disassembler::{disassemble, disassemble_word};
pub use fault::{Fault, FaultKind, Stop};
pub use machine::Machine;
pub use model::Model;
pub use network::{Network, NetworkCounters, NetworkSizeError};
pub use sim_core::{Executed, Observer, Origin, Parameter, ParameterError, Tier, TierCounters};
pub use system::System;
pub use tape::{Tape, TapeError};
pub use time::Time;
