//! Run-time checks, as in rustc's checked builds.
//!
//! The front end writes each as one instruction, [`Op::Check`] or [`Op::Checked`], so that checks
//! leave the shape of loops and branches alone. The optimiser removes those that value ranges or
//! earlier tests decide, and `expand` turns the rest into comparisons, which a back end follows
//! with a trap. `table` tells the host what each trap means.
//!
//! [`Op::Check`]: crate::ir::Op::Check
//! [`Op::Checked`]: crate::ir::Op::Checked

mod expand;
mod recursion;
mod table;

pub use expand::expand;
pub use recursion::count_recursion;
pub use table::{Cell, Row, TrapSite, TrapTable};

/// Which checks a program gets.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checks {
    /// Whether to check indices, shift counts, divisors, vector lengths, recursion and
    /// `debug_assert!`.
    pub general: bool,
    pub overflow: bool,
    /// Whether a vector's lanes are checked by a scalar loop, which needs no V register.
    pub lane_by_lane: bool,
}
