//! Making an engine of a user's files: a manifest with its crate, or one program.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use ironmate_compiler::ProfileError;

use super::{Crate, Engine, Manifest, Parts, ProgramFile, Source, StoredProfile, table};
use crate::chess::InputError;
use crate::program::{Additions, Folder, Format, Loader, SymbolMap};
use crate::project::{LIBRARIES, name_from};
use crate::text::decode_source;
use crate::{Error, Family, Machine, machines};

/// The name of the manifest in an engine's folder.
pub const MANIFEST_FILE: &str = "engine.toml";

/// The profile that goes with a manifest of that name.
pub(super) const PROFILE_FILE: &str = "engine.profile";

pub(super) const ROOT_FILE: &str = "src/lib.rs";

/// The memory of the largest machine.
const MAX_TABLE_WORDS: usize = 1 << 24;

type Texts = BTreeMap<String, Cow<'static, str>>;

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
        let files: Texts = (files.map(|(path, text)| (path.into(), text.into()))).collect();
        let parsed = Manifest::parse(file_name, manifest)?;
        if parsed.program.is_some() {
            return Err(InputError::new(
                file_name,
                None,
                "a `program` is read from a folder",
            ));
        }
        let stored_tables = stored_tables(&parsed, "", |path| {
            let missing = || InputError::new(path, None, "there is no such file");
            Ok(files.get(path).ok_or_else(missing)?.to_string())
        })?;
        let text = files.get(PROFILE_FILE).map(|text| Ok(text.to_string()));
        let own = Crate {
            profile: stored_profile(PROFILE_FILE, text)?,
            files,
            stored_tables,
            ..Crate::default()
        };
        Ok(Self::new(parsed, None, Source::Crate(own)))
    }

    /// The engine that the user named as `path`. Its manifest is the file `manifest`, which lies
    /// in `folder`.
    pub fn from_folder(
        path: &str,
        manifest: &str,
        folder: Arc<dyn Folder>,
    ) -> Result<Self, InputError> {
        let prefix = Loader::folder_of(manifest);
        let read = |file: &str| {
            let text = folder.source(file);
            text.map_err(|error| InputError::new(&format!("{prefix}{file}"), None, error))
        };
        let machine =
            |file: &str| machines::from_bytes(&format!("{prefix}{file}"), read(file)?.as_bytes());
        let parsed = Manifest::parse_with(manifest, &read(&manifest[prefix.len()..])?, machine)?;
        if let Some(program) = &parsed.program {
            let file = ProgramFile::read(prefix, program, &parsed.files, folder)?;
            return Ok(Self::new(parsed, Some(path), Source::Program(file)));
        }
        let stored_tables = stored_tables(&parsed, prefix, read)?;
        let root = read(ROOT_FILE)?;
        let profile_path = Path::new(manifest).with_extension("profile");
        let profile_path = profile_path.to_string_lossy().into_owned();
        let text = match folder.source(&profile_path[prefix.len()..]) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            text => Some(text),
        };
        let own = Crate {
            profile: stored_profile(&profile_path, text)?,
            profile_path: Some(profile_path),
            stored_tables,
            ..Crate::at(format!("{prefix}{ROOT_FILE}"), root, folder)
        };
        Ok(Self::new(parsed, Some(path), Source::Crate(own)))
    }

    /// A program that speaks the protocol, from the contents of the file at `path` in `folder`:
    /// guest Rust, assembly, a tape or an image. Unless its `family` is given, the file decides. A
    /// `map` names the routines of a tape or image.
    pub fn from_program(
        path: &str,
        bytes: Vec<u8>,
        folder: Arc<dyn Folder>,
        map: Option<SymbolMap>,
        family: Option<Family>,
    ) -> Result<Self, Error> {
        let is_rust = Format::of_path(path.as_ref()) == Some(Format::Rust);
        let text = is_rust.then(|| decode_source(&bytes));
        let uses_libraries = |text: &String| LIBRARIES.iter().any(|(name, _)| text.contains(name));
        let (machine, source) = match text.filter(uses_libraries) {
            Some(text) => {
                let (family, source) = lone_crate(path, &text, folder, family);
                (family.into(), source)
            }
            None => {
                let mut additions = Additions::default();
                additions.folder = Some(folder);
                let file = ProgramFile {
                    path: path.to_owned(),
                    data: BTreeMap::new(),
                    bytes,
                    additions,
                    map,
                };
                (file.machine(path, family)?, Source::Program(file))
            }
        };
        let [stem, file] = [Path::file_stem, Path::file_name]
            .map(|part| part(path.as_ref()).unwrap_or_default().to_string_lossy());
        let title = file.replace(char::is_control, " ");
        let manifest = Manifest::of_program(name_from(&stem), title, machine);
        Ok(Self::new(manifest, Some(path), source))
    }

    fn new(manifest: Manifest, path: Option<&str>, source: Source) -> Self {
        Self(Arc::new(Parts {
            manifest,
            path: path.map(str::to_owned),
            built_in_manifest: None,
            source,
            native: None,
            make_rom: Box::new(Engine::make_rom),
            roms: Default::default(),
        }))
    }
}

impl Default for Crate {
    fn default() -> Self {
        Self {
            files: Texts::new(),
            home: None,
            computed_tables: || vec![ironmate_book::generated_table()],
            stored_tables: BTreeMap::new(),
            profile: LazyLock::new(Box::new(|| None)),
            profile_path: None,
        }
    }
}

impl Crate {
    /// The crate whose root, at `path` in `folder`, has this `text`.
    fn at(path: String, text: String, folder: Arc<dyn Folder>) -> Self {
        Self {
            files: Texts::from([(ROOT_FILE.into(), text.into())]),
            home: Some((path, folder)),
            ..Self::default()
        }
    }
}

impl ProgramFile {
    /// A manifest's program, with its `data` files and any map. Messages put `prefix` before a path.
    fn read(
        prefix: &str,
        program: &str,
        data: &[String],
        folder: Arc<dyn Folder>,
    ) -> Result<Self, InputError> {
        let fault = |file: &str, cause: &dyn ToString| {
            InputError::new(&format!("{prefix}{file}"), None, cause.to_string())
        };
        let read = |file: &str| folder.bytes(file).map_err(|error| fault(file, &error));
        let data = data
            .iter()
            .map(|name| Ok((name.clone(), read(name)?.into())));
        let map_file = Path::new(program).with_extension("map");
        let map = folder.source(&map_file.to_string_lossy()).ok();
        let map = map.map(|text| SymbolMap::parse(&text)).transpose();
        let mut file = Self {
            path: format!("{prefix}{program}"),
            bytes: read(program)?,
            data: data.collect::<Result<_, InputError>>()?,
            map: map.map_err(|cause| fault(program, &cause))?,
            additions: Additions::default(),
        };
        file.additions.folder = Some(folder);
        Ok(file)
    }

    /// The usual machine of the family that it loads for, or an image's own. An engine's `main` never returns, so its signature does not
    /// tell, and guest Rust is tried on both.
    fn machine(&self, path: &str, wanted: Option<Family>) -> Result<Machine, Error> {
        let load_for = |family| {
            let mut loader = Loader::default();
            (loader.family, loader.optimise, loader.checks) = (family, false, false);
            loader.load_with(path, &self.bytes, &self.additions)
        };
        let program = load_for(wanted).or_else(|error| match wanted {
            None => load_for(Some(Family::Cray)).map_err(|_| error),
            Some(_) => Err(error),
        })?;
        Ok(program.machine())
    }
}

/// One file that imports the libraries is a crate, since they hold host code. Like any single
/// file, it needs no import of the built-ins.
fn lone_crate(
    path: &str,
    text: &str,
    folder: Arc<dyn Folder>,
    wanted: Option<Family>,
) -> (Family, Source) {
    let is_for_cray = text.contains("::cray") || text.contains("ironmate_bitboard");
    let family = wanted.unwrap_or(if is_for_cray {
        Family::Cray
    } else {
        Family::Nova
    });
    let module = match family {
        Family::Nova => "nova",
        Family::Cray => "cray",
    };
    let text = format!("{text}\nuse ironmate_machine::{module}::*;\n");
    (family, Source::Crate(Crate::at(path.into(), text, folder)))
}

/// The profile in the `text` of a file, if there is one.
fn stored_profile(
    file: &str,
    text: Option<io::Result<String>>,
) -> Result<StoredProfile, InputError> {
    let text = (text.transpose()).map_err(|error| InputError::new(file, None, error))?;
    let damaged = |error: ProfileError| {
        let cause = format!("{error}; delete the file, and `build --train` will write another");
        InputError::new(file, Some(error.line), cause)
    };
    let profile = (text.map(|text| text.parse()).transpose()).map_err(damaged)?;
    Ok(LazyLock::new(Box::new(|| profile.map(Arc::new))))
}

/// The tables that a manifest names. Messages put `prefix` before a file's path.
fn stored_tables(
    manifest: &Manifest,
    prefix: &str,
    read: impl Fn(&str) -> Result<String, InputError>,
) -> Result<BTreeMap<String, Vec<i64>>, InputError> {
    let mut tables = BTreeMap::new();
    let mut words_in_all = 0;
    for (name, path) in &manifest.tables {
        let file = format!("{prefix}{path}");
        let words = table::parse(&file, &read(path)?)?;
        words_in_all += words.len();
        if words_in_all > MAX_TABLE_WORDS {
            let cause = format!("the tables have more than {MAX_TABLE_WORDS} words in all");
            return Err(InputError::new(&file, None, cause));
        }
        tables.insert(name.clone(), words);
    }
    Ok(tables)
}
