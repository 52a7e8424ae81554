//! Editing: between a value and the characters of its field (13.5).

pub(crate) mod input;
pub(crate) mod output;

use crate::unit::Blanks;

/// What the descriptors that take no item have set.
#[derive(Clone, Copy, Default)]
pub(crate) struct Modes {
    pub scale: i64,
    /// Whether a number that is not negative gets a plus.
    pub has_plus: bool,
    pub blanks: Blanks,
}
