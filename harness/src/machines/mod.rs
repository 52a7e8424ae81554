//! The machine models as a report, and the files in which users describe their own.

mod file;
mod report;

pub use file::{MAX_FILE_BYTES, from_bytes, starter};
pub(crate) use file::{PROJECT_FILE, manifest_value, to_text};
pub use report::{overview, report};

use crate::{Error, Machine};

/// Finds the machine that a name or a path stands for.
pub type Find<'a> = dyn Fn(&str) -> Result<Machine, Error> + 'a;
