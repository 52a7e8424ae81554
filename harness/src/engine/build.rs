//! Compiling an engine from its files.

use std::collections::BTreeMap;

use ironmate_compiler::{
    Options, Package, Probes, Profile, Symbol, SymbolKind, Target, TrapSite, compile,
};

use super::load::ROOT_FILE;
use super::{Crate, Engine, ProgramFile, Slot, Source, Variant};
use crate::program::{Loader, ProgramError, SymbolMap, cray_target};
use crate::project::{LIBRARIES, text_files};
use crate::rom::{Build, Rom};
use crate::{Error, Family, Machine};

impl Engine {
    /// Compiles it for its usual machine. The result is always the same.
    pub fn build(&self, optimise: bool) -> Result<Build, Error> {
        self.build_for(self.machine(), optimise, false)
    }

    /// Compiles it with the run-time checks that a user's program gets.
    pub fn build_checked(&self) -> Result<Build, Error> {
        self.build_for(self.machine(), true, true)
    }

    /// Compiles it for `machine`, with the optimiser or without, and with run-time checks or without.
    pub fn build_for(
        &self,
        machine: &Machine,
        optimise: bool,
        checks: bool,
    ) -> Result<Build, Error> {
        let mut loader = Loader::default();
        loader.aim_at(machine);
        (loader.optimise, loader.checks) = (optimise, checks);
        self.build_as(loader)
    }

    /// Compiles it as a debug build, whose variables the debugger can show.
    pub fn build_for_debugging(&self, machine: &Machine, checks: bool) -> Result<Build, Error> {
        let mut loader = Loader::default();
        loader.aim_at(machine);
        (loader.debug, loader.checks) = (true, checks);
        self.build_as(loader)
    }

    pub(super) fn make_rom(&self, variant: &Variant) -> Result<Rom, Error> {
        let machine = Machine::Cray(variant.cray.clone());
        Ok(self.build_for(&machine, true, variant.checks)?.rom)
    }

    /// Compiles it by another profile than its own. An empty one leaves the compiler to guess.
    pub fn build_by(&self, profile: Profile, machine: &Machine) -> Result<Build, Error> {
        let mut loader = Loader::default();
        loader.aim_at(machine);
        loader.checks = false;
        self.compile(&self.whole_package()?.with_profile(profile), loader)
    }

    /// Compiles it with the probes by which a profile is taken.
    pub(super) fn instrument(&self) -> Result<(Rom, Probes), Error> {
        let mut loader = Loader::default();
        loader.aim_at(self.machine());
        let cray = cray_target(&loader.cray);
        let mut options = Options::new(self.target()).for_cray(&cray);
        options.instrument = true;
        let compiled = compile(&self.whole_package()?, options).map_err(Error::Compile)?;
        let rom = Rom {
            map: SymbolMap::new(&compiled.symbols),
            image: compiled.binary,
        };
        Ok((rom, compiled.probes))
    }

    fn whole_package(&self) -> Result<Package, Error> {
        let own = self
            .as_crate()
            .filter(|_| self.path().is_none() || self.profile_path().is_some());
        let own = own.ok_or_else(|| {
            let cause = "only an engine with a manifest and source has a profile";
            Error::Config(format!("{}: {cause}", self.argument()))
        })?;
        Ok(self.package(own, self.files()))
    }

    fn target(&self) -> Target {
        match self.family() {
            Family::Nova => Target::Nova,
            Family::Cray => Target::Cray,
        }
    }

    fn build_as(&self, mut loader: Loader) -> Result<Build, Error> {
        match &self.0.source {
            Source::None => Err(Error::Config(format!("{} has no source", self.name()))),
            Source::Crate(own) => self.compile(&self.package(own, self.files()), loader),
            Source::Program(file) => {
                loader.family = Some(self.family());
                self.build_program(loader, file)
            }
        }
    }

    /// Compiles it with a slot's adapter, and with the crate that `add` gives the adapter to call.
    pub(crate) fn build_in(
        &self,
        machine: &Machine,
        slot: &Slot,
        add: impl FnOnce(Package) -> Package,
        checks: bool,
    ) -> Result<Build, Error> {
        let missing = |what: &str| Error::Config(format!("{} has no {what}", self.name()));
        let Source::Crate(own) = &self.0.source else {
            return Err(missing("source"));
        };
        let mut files = BTreeMap::from_iter(self.files());
        let adapter = *(files.get(&*slot.adapter)).ok_or_else(|| missing(&slot.adapter))?;
        (files.insert(&slot.replaces, adapter)).ok_or_else(|| missing(&slot.replaces))?;
        let mut loader = Loader::default();
        loader.aim_at(machine);
        loader.checks = checks;
        self.compile(&add(self.package(own, files.into_iter())), loader)
    }

    fn compile(&self, package: &Package, loader: Loader) -> Result<Build, Error> {
        let (checks, cray) = (loader.checks, cray_target(&loader.cray));
        let compile = |checks| {
            let mut options = Options::new(self.target());
            (options.optimise, options.debug) = (loader.optimise, loader.debug);
            options.checks = Some(checks);
            options.one_cpu = self.manifest().processors == 1 && !loader.debug;
            compile(package, options.for_cray(&cray))
        };
        let compiled = compile(checks).map_err(|error| match checks && compile(false).is_ok() {
            true => Error::Program(ProgramError::Compile {
                error,
                note: Some("it compiles without its run-time checks, with --no-checks"),
            }),
            false => Error::Compile(error),
        })?;
        Ok(Build {
            rom: Rom {
                map: SymbolMap::new(&compiled.symbols),
                image: compiled.binary,
            },
            listing: compiled.assembly,
            lines: compiled.lines,
        })
    }

    fn package<'a>(&self, own: &Crate, files: impl Iterator<Item = (&'a str, &'a str)>) -> Package {
        let mut package = Package::new(&self.manifest().entry);
        for (name, sources) in LIBRARIES {
            package = package.with_crate(name, text_files(sources));
        }
        let sources = files.filter_map(|(path, text)| Some((path.strip_prefix("src/")?, text)));
        let name = self.manifest().crate_name();
        package = match &own.home {
            Some((path, folder)) => (package.with_crate_at(name, path, &own.files[ROOT_FILE]))
                .with_folder(folder.clone()),
            None => package.with_crate(name, sources),
        };
        for table in (own.computed_tables)() {
            package = package.with_table(table.name, table.words);
        }
        for (name, words) in &own.stored_tables {
            package = package.with_table(name, words.clone());
        }
        package = (self.manifest().routines.sets()).fold(package, Package::with_group);
        match &*own.profile {
            Some(profile) => package.with_profile(profile.clone()),
            None => package,
        }
    }

    fn build_program(&self, loader: Loader, file: &ProgramFile) -> Result<Build, Error> {
        let program = loader.load_with(&file.path, &file.bytes, &file.additions)?;
        let of_traps = || SymbolMap::new(&Vec::from_iter(program.traps().iter().map(trap_symbol)));
        Ok(Build {
            rom: Rom {
                image: program.to_bytes(),
                map: (program.symbols().or(file.map.as_ref()).cloned()).unwrap_or_else(of_traps),
            },
            listing: (program.assembly().map(str::to_owned))
                .or_else(|| program.disassembly())
                .unwrap_or_default(),
            lines: program.line_table().cloned().unwrap_or_default(),
        })
    }
}

/// A tape or image names its own traps, though not its routines.
fn trap_symbol(trap: &TrapSite) -> Symbol {
    Symbol {
        kind: SymbolKind::Trap,
        name: trap.to_string(),
        label: String::new(),
        address: trap.address,
        length: 1,
    }
}
