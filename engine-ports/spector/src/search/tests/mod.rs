//! The parts of the search, from the inside.

mod extensions;
mod ordering;
mod tree;
