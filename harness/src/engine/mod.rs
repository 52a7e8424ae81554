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
mod line;
mod manifest;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use ironmate_machine::host::GeneratedWords;
use ironmate_protocol::{cray, nova};

use crate::chess::InputError;
use crate::rom::Rom;
use crate::{Error, Family, Machine};
pub use manifest::{EngineOption, OptionKind};
pub(crate) use manifest::{MAX_OPTION_VALUE, Manifest, Routines, is_option_name};

/// A chess program. Clones are cheap, and equal only to one another.
#[derive(Clone)]
pub struct Engine(Arc<Parts>);

struct Parts {
    manifest: Manifest,
    /// The text of each file, by its path from the manifest's folder.
    files: BTreeMap<String, Cow<'static, str>>,
    /// Computes the contents of the `Generated` tables.
    tables: fn() -> Vec<GeneratedWords>,
    /// The entry point as rustc builds it.
    native: Option<fn()>,
    /// A pointer, so that an executable whose engine is prebuilt does not link the compiler.
    make_rom: Box<MakeRom>,
    rom: OnceLock<Arc<Rom>>,
}

type MakeRom = dyn Fn(&Engine) -> Result<Rom, Error> + Send + Sync;

impl Engine {
    /// The engine that the text of a `manifest` describes. Messages call the manifest `file_name`.
    ///
    /// Each of `files` is a path from the manifest's folder and its text. They are compiled when
    /// the engine is first booted, starting from `src/lib.rs`.
    pub fn load(
        file_name: &str,
        manifest: &str,
        files: impl IntoIterator<Item = (impl Into<String>, impl Into<Cow<'static, str>>)>,
    ) -> Result<Self, InputError> {
        let files = files.into_iter();
        Ok(Self(Arc::new(Parts {
            manifest: Manifest::parse(file_name, manifest)?,
            files: (files.map(|(path, text)| (path.into(), text.into()))).collect(),
            tables: || vec![ironmate_book::generated_table()],
            native: None,
            make_rom: Box::new(|engine| Ok(engine.build(true)?.rom)),
            rom: OnceLock::new(),
        })))
    }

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

    /// The machine that it runs on unless told otherwise.
    pub fn machine(&self) -> &Machine {
        &self.manifest().machine
    }

    /// The machines that it is written for.
    pub fn family(&self) -> Family {
        (self.machine().family()).expect("a manifest's machine is simulated")
    }

    /// The most processors that can share its search.
    pub fn max_cpus(&self) -> usize {
        self.manifest().processors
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

    /// The greatest value of `HASH`, which is its default, if it has a transposition table.
    pub fn max_hash_bits(&self) -> Option<u16> {
        self.manifest().hash_bits
    }

    /// The most best moves that one search can rank.
    pub fn max_lines(&self) -> u16 {
        match self.family() {
            Family::Nova => nova::MAX_LINES as u16,
            Family::Cray => cray::MAX_LINES as u16,
        }
    }

    /// The path and text of each of its files, in order of path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        (self.0.files.iter()).map(|(path, text)| (path.as_str(), text.as_ref()))
    }

    /// Its image: the one in `roms/` for a built-in engine, or else an optimised build.
    pub fn rom(&self) -> Result<Arc<Rom>, Error> {
        if let Some(rom) = self.0.rom.get() {
            return Ok(Arc::clone(rom));
        }
        let rom = (self.0.make_rom)(self)?;
        Ok(Arc::clone(self.0.rom.get_or_init(|| Arc::new(rom))))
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
