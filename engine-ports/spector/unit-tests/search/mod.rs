//! The parts of the search, from the inside.

mod draws;
mod extensions;
mod ordering;
mod tree;
