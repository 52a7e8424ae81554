//! The guest side of the console protocol that Ironmate's engines speak.
//!
//! [`nova`] and [`cray`] have the same names and mount the same source, which is in the guest
//! subset. `docs/protocol.md` describes the lines themselves.
//!
//! ```
//! use ironmate_machine::host::transcript;
//! use ironmate_protocol::nova::{Command, Refusal, Request, print_total, refuse, reply_ok};
//!
//! fn engine() {
//!     let mut request = Request::default();
//!     loop {
//!         match request.read() {
//!             Command::Evaluate => {
//!                 print_total(25);
//!                 reply_ok();
//!             }
//!             _ => refuse(Refusal::Syntax),
//!         }
//!     }
//! }
//!
//! assert_eq!(transcript("EVAL\nHELLO\n", engine), "TOTAL 25\nOK\nERR SYNTAX\n");
//! ```

#![allow(clippy::duplicate_mod)]

pub mod cray;
pub mod nova;

/// The crate's source, for the guest compiler.
pub static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
