//! What both the laboratory's module and the claims' module export.

mod findings;
mod models;

pub use findings::{Choice, Findings};
