//! The front end through its requests, in one test binary.
//!
//! Expected text is what gfortran 12 gives with integers and reals of eight bytes, except where a
//! test cites the standard or is of a choice of ours.

mod console;
mod editing;
mod files;
mod formats;
mod limits;
mod lists;
mod properties;
mod protocol;
mod reals;
mod rig;
mod store;
