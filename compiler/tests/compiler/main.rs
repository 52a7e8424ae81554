//! The compiler's tests, in one binary so that they link once.

mod assembly;
mod checks;
mod cray;
mod floats;
mod interpreter;
mod language;
mod library;
mod models;
mod nova;
mod passes;
mod profiles;
mod random;
mod refusals;
mod support;
