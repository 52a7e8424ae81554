//! The compiler's tests, in one binary so that they link once.

mod checks;
mod cray;
mod language;
mod nova;
mod optimiser;
mod random;
mod refusals;
mod support;
