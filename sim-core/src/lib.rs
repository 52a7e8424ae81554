//! What every simulated machine has, whichever family it belongs to.
//!
//! The simulators implement the interfaces of this crate, and the tools that run or inspect a
//! program are written against them. Nothing here knows an instruction set.
//!
//! | To | Use |
//! |---|---|
//! | Run a program and talk to it | [`Machine`], [`Console`], [`Stop`] |
//! | Step it, profile it, read and change its state | [`Inspect`], [`Observer`], [`Step`], [`Register`] |
//! | Choose how instructions are executed on the host | [`Tier`], [`TierCounters`] |
//! | Describe a model | [`Model`], [`Parameter`], [`Family`] |

// Models.
mod definition;
mod family;
mod model;
mod parameter;
mod time;

// Assembling for one.
mod diagnostic;

// Running a machine.
mod console;
mod machine;
mod stop;
mod tier;

// Looking inside it.
mod breakdown;
mod inspect;
mod observer;
mod register;
mod source;
mod step;

pub use breakdown::{Breakdown, Cause};
pub use console::{Console, printable};
pub use definition::{Constant, ConstantError, Definition};
pub use diagnostic::{AssemblyError, Diagnostic};
pub use family::Family;
pub use inspect::{Inspect, Usage};
pub use machine::Machine;
pub use model::{Model, ParameterError};
pub use observer::{Code, Executed, Observer, Unobserved};
pub use parameter::{Kind, Origin, Parameter, Range, Subsystem, Unit};
pub use register::{Register, RegisterFile, Role};
pub use source::{Includes, Source};
pub use step::{BankCycle, Delay, Pipeline, Resource, Step, Work};
pub use stop::{Fault, Stop};
pub use tier::{Tier, TierCounters};
pub use time::{Clocks, Ticks, Time};
