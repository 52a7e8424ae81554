//! The genetic tuner of Onno's evaluation, and files of its weights.

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use ironmate_onno::tune::{Fit, Outcome, Settings, Stage, Weights, WeightsError, tune};

use crate::chess::{InputError, decode};

/// Far more than the weights and any comments on them take.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Reads a file of weights, such as the tuner writes.
pub fn read_weights(path: &Path) -> Result<Weights, InputError> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| InputError::new(&name, None, error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(InputError::new(
            &name,
            None,
            "it is too large to be a file of weights",
        ));
    }
    let located = |error: WeightsError| InputError::new(&name, Some(error.line), error.cause);
    decode(&bytes).parse().map_err(located)
}
