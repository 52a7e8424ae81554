//! Telling what kind of program a file holds.

use std::path::Path;

use sim_cray::Image;
use sim_nova::Tape;

use super::{ProgramError, Result};
use crate::Family;
use crate::text::decode_source;

/// The largest file that a caller need read: twice the memory of the X-MP/48.
pub const MAX_FILE_BYTES: usize = 128 << 20;

/// The kinds of program file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Guest Rust, `.rs`.
    Rust,
    /// Data General assembly, `.sr`, or CAL, `.cal`.
    Assembly(Family),
    /// A Nova's paper tape, `.ab`, or a Cray image, `.img`.
    Binary(Family),
}

impl Format {
    const ALL: [Self; 5] = [
        Self::Rust,
        Self::Assembly(Family::Nova),
        Self::Assembly(Family::Cray),
        Self::Binary(Family::Nova),
        Self::Binary(Family::Cray),
    ];

    /// The extension that such files have.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Rust => "rs",
            Self::Assembly(Family::Nova) => "sr",
            Self::Assembly(Family::Cray) => "cal",
            Self::Binary(Family::Nova) => "ab",
            Self::Binary(Family::Cray) => "img",
        }
    }

    /// The format that a file's extension, in either case, stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        (Self::ALL.into_iter()).find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// Goes by the name for source, and by the content for the rest. Text under any other name is
    /// taken for the assembly language of `family`.
    pub(super) fn of_file(name: &str, bytes: &[u8], family: Option<Family>) -> Result<Self> {
        match Self::of_path(Path::new(name)) {
            Some(source @ (Self::Rust | Self::Assembly(_))) => Ok(source),
            _ if Image::is_image(bytes) => Ok(Self::Binary(Family::Cray)),
            _ if Tape::from_bytes(bytes).is_ok() => Ok(Self::Binary(Family::Nova)),
            Some(binary) => Ok(binary),
            None if source_text(bytes).is_err() => Ok(Self::Binary(Family::Nova)),
            None => family.map(Self::Assembly).ok_or_else(|| {
                let cause = "this is text, and its name does not say in which language: end it \
                             in .rs (guest Rust), .sr (Nova assembly) or .cal (Cray assembly)";
                ProgramError::in_file(name, cause)
            }),
        }
    }
}

/// Source however it was saved, with `\n` for every line end. If it is not text, the error is the
/// line of its first NUL.
pub(super) fn source_text(bytes: &[u8]) -> std::result::Result<String, usize> {
    let mut text = decode_source(bytes);
    // Old systems end a text with control-Z, or pad it with NULs.
    text.truncate(text.trim_end_matches(['\u{1a}', '\0']).len());
    match text.split_once('\0') {
        Some((before, _)) => Err(before.split('\n').count()),
        None => Ok(text),
    }
}
