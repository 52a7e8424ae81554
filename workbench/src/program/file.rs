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
    /// Fortran 77, `.f`, `.for`, `.ftn` or `.f77`.
    Fortran,
    /// Data General assembly, `.sr`, or CAL, `.cal` or `.s`.
    Assembly(Family),
    /// A Nova's paper tape, `.ab`, or a Cray image, `.img`.
    Binary(Family),
}

impl Format {
    const ALL: [Self; 6] = [
        Self::Rust,
        Self::Fortran,
        Self::Assembly(Family::Nova),
        Self::Assembly(Family::Cray),
        Self::Binary(Family::Nova),
        Self::Binary(Family::Cray),
    ];

    /// The extension that such files usually have.
    pub fn extension(self) -> &'static str {
        self.extensions()[0]
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Rust => &["rs"],
            Self::Fortran => &["f", "for", "ftn", "f77"],
            Self::Assembly(Family::Nova) => &["sr"],
            Self::Assembly(Family::Cray) => &["cal", "s"],
            Self::Binary(Family::Nova) => &["ab"],
            Self::Binary(Family::Cray) => &["img"],
        }
    }

    /// Whether such files are text.
    pub fn is_source(self) -> bool {
        !matches!(self, Self::Binary(_))
    }

    /// The format that a file's extension, in either case, stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let has_it = |format: &Self| {
            (format.extensions().iter()).any(|it| extension.eq_ignore_ascii_case(it))
        };
        Self::ALL.into_iter().find(has_it)
    }

    /// Goes by the name for source, and by the content for the rest. Text under any other name is
    /// taken for the assembly language of `family`.
    pub(super) fn of_file(name: &str, bytes: &[u8], family: Option<Family>) -> Result<Self> {
        match Self::of_path(Path::new(name)) {
            // Any assembler's source may end so.
            _ if let Some(family) = family.filter(|_| name.ends_with(".s")) => {
                Ok(Self::Assembly(family))
            }
            Some(source) if source.is_source() => Ok(source),
            _ if Image::is_image(bytes) => Ok(Self::Binary(Family::Cray)),
            _ if Tape::from_bytes(bytes).is_ok() => Ok(Self::Binary(Family::Nova)),
            Some(binary) => Ok(binary),
            None if source_text(bytes).is_err() => Ok(Self::Binary(Family::Nova)),
            None => family.map(Self::Assembly).ok_or_else(|| {
                let cause = "this is text, and its name does not say in which language: end it \
                             in .rs (guest Rust), .f (Fortran), .sr (Nova assembly) or .cal (Cray \
                             assembly)";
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
