//! The registry of built-in engines: each one's manifest, and what a manifest cannot hold.

use std::sync::{Arc, LazyLock};

use include_dir::Dir;
use ironmate_machine::host::GeneratedWords;
use itertools::Itertools;
use miniz_oxide::inflate::decompress_to_vec;

use super::{Crate, Engine, Manifest, Parts, Source};
use crate::Error;
use crate::project::text_files;
use crate::rom::Rom;

/// The tuner of [`TUNED`]'s evaluation.
pub use ironmate_onno::tune;

/// The name of the engine whose weights [`tune`] makes.
pub const TUNED: &str = "onno";

/// What it takes to play a built-in engine. The linker keeps only those that an executable names.
pub struct Prebuilt {
    manifest: &'static str,
    native: fn(),
    image: &'static [u8],
    map: &'static [u8],
}

/// A file of `roms/`, as the build script compressed it.
macro_rules! deflated {
    ($file:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $file))
    };
}

/// Ostrich 81, and on several Novas the parallel Ostrich.
pub static OSTRICH: Prebuilt = Prebuilt {
    manifest: ironmate_ostrich::MANIFEST,
    native: ironmate_ostrich::ostrich81::main,
    image: deflated!("ostrich.ab"),
    map: deflated!("ostrich.map"),
};

/// Ostrich as it was described in 1975.
pub static OSTRICH75: Prebuilt = Prebuilt {
    manifest: ironmate_ostrich::MANIFEST_75,
    native: ironmate_ostrich::ostrich75::main,
    image: deflated!("ostrich75.ab"),
    map: deflated!("ostrich75.map"),
};

/// Lachex.
pub static LACHEX: Prebuilt = Prebuilt {
    manifest: ironmate_lachex::MANIFEST,
    native: || ironmate_lachex::main(&Default::default()),
    image: deflated!("lachex.img"),
    map: deflated!("lachex.map"),
};

/// Spector.
pub static SPECTOR: Prebuilt = Prebuilt {
    manifest: ironmate_spector::MANIFEST,
    native: || ironmate_spector::main(&Default::default()),
    image: deflated!("spector.img"),
    map: deflated!("spector.map"),
};

/// Onno.
pub static ONNO: Prebuilt = Prebuilt {
    manifest: ironmate_onno::MANIFEST,
    native: || ironmate_onno::main(&Default::default()),
    image: deflated!("onno.img"),
    map: deflated!("onno.map"),
};

static PREBUILT: LazyLock<[Engine; 5]> =
    LazyLock::new(|| [&OSTRICH, &OSTRICH75, &LACHEX, &SPECTOR, &ONNO].map(Prebuilt::engine));

static ENGINES: LazyLock<Vec<Engine>> = LazyLock::new(|| {
    use {ironmate_lachex as lachex, ironmate_onno as onno};
    use {ironmate_ostrich as ostrich, ironmate_spector as spector};
    vec![
        OSTRICH.with_sources(
            &ostrich::SOURCES,
            ostrich::generated_tables,
            deflated!("ostrich.profile"),
        ),
        OSTRICH75.with_sources(
            &ostrich::SOURCES,
            ostrich::generated_tables,
            deflated!("ostrich75.profile"),
        ),
        LACHEX.with_sources(
            &lachex::SOURCES,
            lachex::generated_tables,
            deflated!("lachex.profile"),
        ),
        SPECTOR.with_sources(
            &spector::SOURCES,
            spector::generated_tables,
            deflated!("spector.profile"),
        ),
        ONNO.with_sources(
            &onno::SOURCES,
            onno::generated_tables,
            deflated!("onno.profile"),
        ),
    ]
});

impl Engine {
    /// Every built-in engine.
    pub fn all() -> &'static [Engine] {
        &ENGINES
    }

    /// The same without their sources, for a program that is to have no compiler in it.
    pub fn all_prebuilt() -> &'static [Engine] {
        &*PREBUILT
    }

    /// The built-in engine of this name, in either case.
    pub fn named(name: &str) -> Result<Engine, Error> {
        Self::among(&ENGINES, name)
    }

    /// The one of `engines` that has this name, in either case.
    pub fn among(engines: &[Engine], name: &str) -> Result<Engine, Error> {
        let found = engines.iter().find(|e| e.name().eq_ignore_ascii_case(name));
        found.cloned().ok_or_else(|| {
            let names = engines.iter().map(Engine::name).join(", ");
            Error::Config(format!("unknown engine `{name}`; the engines are {names}"))
        })
    }
}

impl Prebuilt {
    /// The engine without its sources, so that it can be booted but not compiled.
    pub fn engine(&'static self) -> Engine {
        Engine(Arc::new(self.parts()))
    }

    fn with_sources(
        &'static self,
        src: &'static Dir,
        tables: fn() -> Vec<GeneratedWords>,
        profile: &'static [u8],
    ) -> Engine {
        let unpack = || {
            let text = String::from_utf8_lossy(&inflate(profile)).into_owned();
            Some(Arc::new(text.parse().expect("`build` wrote the profile")))
        };
        let files = text_files(src).into_iter();
        let own = Crate {
            files: (files.map(|(path, text)| (format!("src/{path}"), text.into()))).collect(),
            computed_tables: tables,
            profile: LazyLock::new(Box::new(unpack)),
            ..Crate::default()
        };
        Engine(Arc::new(Parts {
            source: Source::Crate(own),
            make_rom: Box::new(|engine, variant| match variant.is_prebuilt() {
                true => self.rom(engine),
                false => engine.make_rom(variant),
            }),
            ..self.parts()
        }))
    }

    fn parts(&'static self) -> Parts {
        Parts {
            manifest: Manifest::parse("engine.toml", self.manifest).expect("the manifest is valid"),
            path: None,
            built_in_manifest: Some(self.manifest),
            source: Source::None,
            native: Some(self.native),
            make_rom: Box::new(|engine, variant| match variant.is_prebuilt() {
                true => self.rom(engine),
                false => Err(engine.lack_of_image(variant.cray.name())),
            }),
            roms: Default::default(),
        }
    }

    fn rom(&self, engine: &Engine) -> Result<Rom, Error> {
        let map = inflate(self.map);
        Rom::from_files(
            engine.name(),
            inflate(self.image),
            &String::from_utf8_lossy(&map),
        )
    }
}

fn inflate(file: &[u8]) -> Vec<u8> {
    decompress_to_vec(file).expect("the build script deflated it")
}
