//! What the operator does before a run.

use std::num::NonZeroU32;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::Store;
use crate::Machine;

/// A machine, and how it is set for a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The model.
    pub machine: Machine,
    /// So many CPUs of a Cray, or Novas in a network. Each has the program.
    pub cpus: usize,
    /// The simulated time after which the run is stopped.
    pub limit: Duration,
    /// Where to start, if not where the program says. A self-loading tape is started here when it
    /// first halts.
    pub start: Option<Start>,
    /// A Nova's data switches.
    pub switches: Option<u16>,
    /// The speed of a Nova's teletype, which is otherwise instant.
    pub baud: Option<NonZeroU32>,
    /// The tape in a Nova's reader.
    pub reader: Option<Vec<u8>>,
    /// Where a Fortran program's files are. With none they are in memory, and last for the run.
    pub files: Option<Arc<dyn Store>>,
}

impl Setup {
    /// One CPU, with a limit that an endless loop reaches within minutes of the host's time.
    pub fn new(machine: Machine) -> Self {
        Self {
            limit: match machine {
                Machine::Cray(_) => Duration::from_mins(2),
                _ => Duration::from_hours(2),
            },
            machine,
            cpus: 1,
            start: None,
            switches: None,
            baud: None,
            reader: None,
            files: None,
        }
    }
}

/// An address as listings show it: an octal word, then on the Cray perhaps a parcel, as in `200c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    pub(super) word: u32,
    pub(super) parcel: Option<u32>,
}

impl FromStr for Start {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        let (digits, parcel) = match text.as_bytes() {
            [digits @ .., letter @ b'a'..=b'd'] => {
                (&text[..digits.len()], Some(u32::from(letter - b'a')))
            }
            _ => (&text[..], None),
        };
        let word = u32::from_str_radix(digits.strip_prefix("0o").unwrap_or(digits), 8);
        let word = word.map_err(|_| "expected an octal address, such as 377")?;
        Ok(Self { word, parcel })
    }
}
