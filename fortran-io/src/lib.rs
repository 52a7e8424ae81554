//! The input and output of Fortran 77, as a front-end computer serves them to a Cray.

pub mod request;
