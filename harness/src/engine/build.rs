//! Compiling an engine from its files.

use ironmate_compiler::{Options, Package, Target, compile};

use super::Engine;
use crate::program::SymbolMap;
use crate::project::{LIBRARIES, text_files};
use crate::rom::{Build, Rom};
use crate::{Error, Family};

impl Engine {
    /// Compiles it. The result is always the same.
    pub fn build(&self, optimise: bool) -> Result<Build, Error> {
        self.build_with(|options| options.optimise = optimise)
    }

    /// Compiles it with the run-time checks that a user's program gets.
    pub fn build_checked(&self) -> Result<Build, Error> {
        self.build_with(|options| options.checks = Some(true))
    }

    fn build_with(&self, adjust: impl FnOnce(&mut Options)) -> Result<Build, Error> {
        let entry = &self.manifest().entry;
        let mut package = Package::new(entry);
        for (name, sources) in LIBRARIES {
            package = package.with_crate(name, text_files(sources));
        }
        let own =
            (self.files()).filter_map(|(path, text)| Some((path.strip_prefix("src/")?, text)));
        package = package.with_crate(entry.split("::").next().unwrap_or_default(), own);
        for table in (self.0.tables)() {
            package = package.with_table(table.name, table.words);
        }
        let mut options = Options::new(match self.family() {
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
            lines: compiled.lines,
        })
    }
}
