//! Engines as data: a manifest, and the files beside it.
//!
//! ```
//! use ironmate_harness::{Config, Engine};
//!
//! let manifest = r#"
//!     version = 1
//!     name = "yes"
//!     title = "Agreeable"
//!     machine = "nova1200"
//!     entry = "yes::main"
//! "#;
//! let source = r#"
//!     use ironmate_machine::nova::*;
//!     pub fn main() { loop { if get_char() == 13 { print("OK\n"); } } }
//! "#;
//! let engine = Engine::load("yes/engine.toml", manifest, [("src/lib.rs", source)])?;
//! let session = Config::new(engine).without_book().boot()?;
//! assert!(!session.elapsed().is_zero());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
pub mod built_in;
mod check;
mod copy;
mod data_files;
mod dialogue;
mod fit;
mod line;
mod load;
mod manifest;
mod roms;
mod table;
mod training;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use ironmate_machine::host::GeneratedWords;
use ironmate_protocol::{cray, nova};

use crate::program::{Additions, Folder, Format, SymbolMap};
use crate::project::{LIBRARIES, text_files};
use crate::rom::Rom;
use crate::{Error, Family, Machine};
pub(crate) use dialogue::{Dialogue, Pattern, Values};
pub use ironmate_compiler::Profile;
pub use load::MANIFEST_FILE;
pub(crate) use manifest::{
    Alternative, MAX_OPTION_VALUE, Manifest, Methods, Routines, Slot, is_option_name,
};
pub use manifest::{EngineOption, OptionKind};
use roms::{Roms, Variant};
pub use training::training_positions;

/// A chess program. Clones are cheap, and equal only to one another.
#[derive(Clone)]
pub struct Engine(Arc<Parts>);

struct Parts {
    manifest: Manifest,
    /// The folder or file that it was read from, as the user named it.
    path: Option<String>,
    /// The text of a built-in engine's manifest.
    built_in_manifest: Option<&'static str>,
    source: Source,
    /// The entry point as rustc builds it.
    native: Option<fn()>,
    /// A pointer, so that an executable whose engine is prebuilt does not link the compiler.
    make_rom: Box<MakeRom>,
    roms: Roms,
}

/// Makes one of an engine's images.
type MakeRom = dyn Fn(&Engine, &Variant) -> Result<Rom, Error> + Send + Sync;

/// What an engine is built from.
enum Source {
    /// Nothing: it has only its prebuilt image.
    None,
    Crate(Crate),
    Program(ProgramFile),
}

/// A program that is one file.
struct ProgramFile {
    path: String,
    data: data_files::DataFiles,
    bytes: Vec<u8>,
    /// Where guest Rust finds its other files.
    additions: Additions,
    /// The map that came with a tape or image.
    map: Option<SymbolMap>,
}

/// A crate of guest Rust.
struct Crate {
    /// The text of each file, by its path from the manifest's folder.
    files: BTreeMap<String, Cow<'static, str>>,
    /// What messages call its root, and where its other files are, unless it has them all.
    home: Option<(String, Arc<dyn Folder>)>,
    /// Computes the contents of `Generated` tables.
    computed_tables: fn() -> Vec<GeneratedWords>,
    /// The contents of the tables that the manifest names.
    stored_tables: BTreeMap<String, Vec<i64>>,
    profile: StoredProfile,
    /// Where the profile of an engine in a folder is kept, or would be.
    profile_path: Option<String>,
}

/// A built-in engine's profile is not unpacked until the engine is compiled.
type StoredProfile =
    LazyLock<Option<Arc<Profile>>, Box<dyn FnOnce() -> Option<Arc<Profile>> + Send>>;

/// Finds the engine that a name or a path stands for. A program that suits either family is built
/// for the one given.
pub type Find<'a> = dyn Fn(&str, Option<Family>) -> Result<Engine, Error> + 'a;

impl Engine {
    pub(crate) fn manifest(&self) -> &Manifest {
        &self.0.manifest
    }

    /// The name that commands take.
    pub fn name(&self) -> &str {
        &self.manifest().name
    }

    /// The name that reports give it.
    pub fn title(&self) -> &str {
        &self.manifest().title
    }

    /// The folder or file that it was read from.
    pub fn path(&self) -> Option<&str> {
        self.0.path.as_deref()
    }

    /// What stands for it on a command line: its path, or else its name.
    pub fn argument(&self) -> &str {
        self.path().unwrap_or(self.name())
    }

    /// Its title and any path, which tell it from every other engine in a table.
    pub fn label(&self) -> String {
        match self.path() {
            Some(path) if path != self.title() => format!("{} ({path})", self.title()),
            _ => self.title().to_owned(),
        }
    }

    /// Whether it is one of our reconstructions. No copy of one is, whatever it calls itself.
    pub fn is_built_in(&self) -> bool {
        self.0.built_in_manifest.is_some()
    }

    /// Whether it is compiled here, so that run-time checks can be put in or left out.
    pub fn can_be_checked(&self) -> bool {
        match self.0.source {
            Source::None => false,
            Source::Crate(_) => true,
            Source::Program(ref file) => matches!(
                Format::of_path(file.path.as_ref()),
                Some(Format::Rust | Format::Fortran)
            ),
        }
    }

    /// How to talk to it, if it does not speak the console protocol.
    pub(crate) fn dialogue(&self) -> Option<&Dialogue> {
        self.manifest().dialogue.as_ref()
    }

    /// The machine that it runs on unless told otherwise.
    pub fn machine(&self) -> &Machine {
        &self.manifest().machine
    }

    /// The machines that it is written for.
    pub fn family(&self) -> Family {
        (self.machine().family()).expect("a manifest's machine is simulated")
    }

    /// The most processors that can share its search on its usual machine.
    pub fn max_cpus(&self) -> usize {
        self.max_cpus_on(self.machine())
    }

    /// Its own options, beyond those that the protocol shares.
    pub fn options(&self) -> &[EngineOption] {
        &self.manifest().options
    }

    /// Its own option of this name, in either case.
    pub fn option(&self, name: &str) -> Option<&EngineOption> {
        self.manifest().option(name)
    }

    /// Whether it can run on [`Machine::Native`].
    pub fn has_native_build(&self) -> bool {
        self.0.native.is_some()
    }

    /// As [`Self::max_hash_bits_on`], on its usual machine.
    pub fn max_hash_bits(&self) -> Option<u16> {
        self.max_hash_bits_on(self.machine())
    }

    /// The most best moves that one search can rank.
    pub fn max_lines(&self) -> u16 {
        match self.family() {
            Family::Nova => nova::MAX_LINES as u16,
            Family::Cray => cray::MAX_LINES as u16,
        }
    }

    /// The path and text of each file that it holds, in order of path. An engine in a folder holds
    /// only its root, and reads the rest as it is compiled.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let files = self.as_crate().into_iter().flat_map(|own| &own.files);
        files.map(|(path, text)| (path.as_str(), text.as_ref()))
    }

    /// Those files, and then the guest libraries' under the names of their crates.
    pub fn files_with_libraries(&self) -> impl Iterator<Item = (String, &str)> {
        let libraries = LIBRARIES.iter().flat_map(|(name, sources)| {
            let files = text_files(sources).into_iter();
            files.map(move |(path, text)| (format!("{name}/{path}"), text))
        });
        (self.files().map(|(path, text)| (path.to_owned(), text))).chain(libraries)
    }

    /// What the compiler is told of its hot code, if it has been [trained](Self::train).
    pub fn profile(&self) -> Option<&Profile> {
        self.as_crate()?.profile.as_deref()
    }

    /// The file beside its manifest from which its profile is read, if it was read from a folder.
    pub fn profile_path(&self) -> Option<&str> {
        self.as_crate()?.profile_path.as_deref()
    }

    fn as_crate(&self) -> Option<&Crate> {
        match &self.0.source {
            Source::Crate(own) => Some(own),
            _ => None,
        }
    }

    /// Its image for its usual machine: the one in `roms/` for a built-in engine, or else an
    /// optimised build.
    pub fn rom(&self) -> Result<Arc<Rom>, Error> {
        self.rom_for(self.machine(), false)
    }

    /// Its image for `machine`, with run-time `checks` or without. Each is made once.
    pub(crate) fn rom_for(&self, machine: &Machine, checks: bool) -> Result<Arc<Rom>, Error> {
        let variant = Variant::new(machine, checks);
        (self.0.roms).get_or_make(&variant, || (self.0.make_rom)(self, &variant))
    }

    /// Whether it has an image for `machine`, of its own family, or the source to make one from.
    pub fn has_image_for(&self, machine: &Machine) -> bool {
        !matches!(self.0.source, Source::None) || Variant::new(machine, false).is_prebuilt()
    }

    /// The error for a `machine` that it [has no image for](Self::has_image_for).
    pub fn lack_of_image(&self, machine: &str) -> Error {
        let name = self.name();
        Error::Config(format!(
            "this program has no image of {name} for {machine}; `ironmate uci {name}` compiles one"
        ))
    }

    /// Its entry point as rustc built it, which only a built-in engine has.
    pub(crate) fn native(&self) -> Result<fn(), Error> {
        let missing = || Error::Config(format!("{} has no native build", self.name()));
        self.0.native.ok_or_else(missing)
    }
}

impl From<&Engine> for Engine {
    fn from(engine: &Engine) -> Self {
        engine.clone()
    }
}

impl PartialEq for Engine {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Engine {}

impl fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Engine").field(&self.name()).finish()
    }
}
