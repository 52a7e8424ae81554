//! Engines as loadable images.

use ironmate_compiler::LineTable;

use crate::program::SymbolMap;
use crate::{Error, Family};

/// An engine's image, and where everything in it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rom {
    /// An absolute-binary tape for the Nova, or a Cray image.
    pub image: Vec<u8>,
    /// Its routines, traps and data.
    pub map: SymbolMap,
}

impl Rom {
    /// From the contents of an engine's image and of its map. `engine` is its name, for a message.
    pub fn from_files(engine: &str, image: Vec<u8>, map: &str) -> Result<Self, Error> {
        let map = SymbolMap::parse(map).map_err(|cause| Error::rom(engine, cause))?;
        Ok(Self { image, map })
    }

    /// Names the image in reports: the 64-bit FNV-1a hash of its bytes.
    pub fn fingerprint(&self) -> String {
        let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        format!(
            "{:016x}",
            self.image.iter().fold(0xcbf2_9ce4_8422_2325, mix)
        )
    }
}

/// An engine, freshly compiled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Build {
    /// The image and its map.
    pub rom: Rom,
    /// The assembly, with each Rust line above its instructions.
    pub listing: String,
    /// The source line of each instruction.
    pub lines: LineTable,
}

/// What an engine's files are called.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileNames {
    /// `NAME.ab` or `NAME.img`.
    pub image: String,
    /// `NAME.map`.
    pub map: String,
    /// `NAME.sr` or `NAME.cal`.
    pub listing: String,
    /// `NAME.profile`.
    pub profile: String,
}

impl FileNames {
    /// The names for the engine called `name`.
    pub fn of(name: &str, family: Family) -> Self {
        let (image, listing) = match family {
            Family::Nova => ("ab", "sr"),
            Family::Cray => ("img", "cal"),
        };
        let [image, map, listing, profile] =
            [image, "map", listing, "profile"].map(|e| format!("{name}.{e}"));
        Self {
            image,
            map,
            listing,
            profile,
        }
    }
}
