//! Checks against programs that we did not write: `cargo test --features outside-programs`.
//!
//! They need SIMH's `dgnova` and gfortran on the path, and a Python with python-chess, named by `PYTHON` unless
//! it is `python3`. A missing program is a failure.

mod cargo;
mod dgnova;
mod draws;
mod gfortran;
mod playing;
mod python_chess;
mod simh;
