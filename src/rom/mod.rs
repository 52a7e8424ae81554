//! Engines as loadable images: building them from the embedded sources, and the copies in `roms/`.

mod map;

use include_dir::{Dir, include_dir};
use ironmate_compiler::{Options, Package, Target, compile};

use crate::{Engine, Error, Family};
pub use ironmate_compiler::SymbolKind;
pub use map::{Symbol, SymbolMap};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/roms");

/// The guest crates that every engine may use.
static LIBRARIES: [(&str, &Dir); 3] = [
    ("ironmate_bitboard", &ironmate_bitboard::SOURCES),
    ("ironmate_protocol", &ironmate_protocol::SOURCES),
    ("ironmate_book", &ironmate_book::SOURCES),
];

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
    /// The image that was in `roms/` when Ironmate was built.
    pub fn built_in(engine: &Engine) -> Result<Self, Error> {
        let failed = |cause| Error::Rom {
            engine: engine.name(),
            cause,
        };
        let file = |name: String| {
            let found = BUILT_IN.get_file(&name);
            found.ok_or_else(|| failed(format!("there is no {name}")))
        };
        let names = FileNames::of(engine);
        let map = String::from_utf8_lossy(file(names.map)?.contents());
        Ok(Self {
            image: file(names.image)?.contents().to_vec(),
            map: SymbolMap::parse(&map).map_err(failed)?,
        })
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
}

/// Compiles an engine from the sources inside this program. The result is always the same.
pub fn build(engine: &Engine, optimise: bool) -> Result<Build, Error> {
    build_with(engine, |options| options.optimise = optimise)
}

/// Compiles an engine with the run-time checks that a user's program gets.
pub fn build_checked(engine: &Engine) -> Result<Build, Error> {
    build_with(engine, |options| options.checks = Some(true))
}

fn build_with(engine: &Engine, adjust: impl FnOnce(&mut Options)) -> Result<Build, Error> {
    let description = engine.description();
    let own_crate = description.entry.split("::").next().unwrap_or_default();
    let mut package = Package::new(description.entry);
    for (name, sources) in LIBRARIES
        .into_iter()
        .chain([(own_crate, description.sources)])
    {
        package = package.with_crate(name, rust_files(sources));
    }
    for table in (description.tables)() {
        package = package.with_table(table.name, table.words);
    }
    let mut options = Options::new(match engine.family() {
        Family::Nova => Target::Nova,
        Family::Cray => Target::Cray,
    });
    adjust(&mut options);
    let compiled = compile(&package, options)?;
    Ok(Build {
        rom: Rom {
            map: SymbolMap::new(&compiled.symbols),
            image: compiled.binary,
        },
        listing: compiled.assembly,
    })
}

fn rust_files(folder: &'static Dir) -> Vec<(&'static str, &'static str)> {
    let here = folder.files().filter_map(|file| {
        let path = file.path().to_str().filter(|path| path.ends_with(".rs"))?;
        Some((path, file.contents_utf8()?))
    });
    here.chain(folder.dirs().flat_map(rust_files)).collect()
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
}

impl FileNames {
    /// The names for this engine.
    pub fn of(engine: &Engine) -> Self {
        let (image, listing) = match engine.family() {
            Family::Nova => ("ab", "sr"),
            Family::Cray => ("img", "cal"),
        };
        let [image, map, listing] =
            [image, "map", listing].map(|e| format!("{}.{e}", engine.name()));
        Self {
            image,
            map,
            listing,
        }
    }
}
