//! The input and output of Fortran 77, as a front-end computer serves them to a Cray.
//!
//! Compiled code makes the requests of [`request`], and a [`Station`] serves them. The rules are
//! those of ANSI X3.9-1978, chapters 12 and 13, whose sections the comments cite.
//!
//! ```
//! use ironmate_fortran_io::Station;
//! use sim_cray::{Machine, Model};
//!
//! let station = Station::new(None);
//! let mut machine = Machine::new(Model::default(), 1)?;
//! machine.set_front_end(Box::new(station.clone()));
//! // Load a program and run it. Then, however it has ended:
//! station.flush()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// What a compiler needs.
pub mod binary;
pub mod format;
pub mod real;
pub mod request;

// From requests to statements.
mod condition;
mod cost;
mod guest;
pub mod limits;
mod specifiers;
mod statement;
mod station;

// From items to records, and from records to files.
mod edit;
mod folder;
mod keyboard;
mod transfer;
mod unit;

pub use folder::{Store, StoreError, UnkeptFile};
pub use station::Station;
