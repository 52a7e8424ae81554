//! Making an engine of a user's files: a manifest with its crate, or one program.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{Crate, Engine, Manifest, Parts, Source, table};
use crate::chess::InputError;
use crate::program::{Loader, SymbolMap};
use crate::project::{Folder, name_from};
use crate::text::decode_source;
use crate::{Error, Family};

/// The name of the manifest in an engine's folder.
pub const MANIFEST_FILE: &str = "engine.toml";

const ROOT_FILE: &str = "src/lib.rs";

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
        let files = (files.map(|(path, text)| (path.into(), text.into()))).collect();
        let parsed = Manifest::parse(file_name, manifest)?;
        let own = Crate::new(manifest, &parsed, files, str::to_owned)?;
        Ok(Self::new(parsed, None, Source::Crate(own)))
    }

    /// The engine of the file `manifest` in `folder`, which the user named as `path`.
    pub fn from_folder(
        path: &str,
        folder: &mut dyn Folder,
        manifest: &str,
    ) -> Result<Self, InputError> {
        let text = read_texts(folder, manifest)?.remove(manifest);
        let text = text.unwrap_or_default();
        let parsed = Manifest::parse(&folder.name_of(manifest), &text)?;
        let mut files = read_texts(folder, "src")?;
        if !files.contains_key(ROOT_FILE) {
            let cause = "there is no such file, and an engine's source starts there";
            return Err(InputError::new(&folder.name_of(ROOT_FILE), None, cause));
        }
        for table in parsed.tables.values() {
            files.extend(read_texts(folder, table)?);
        }
        let own = Crate::new(&text, &parsed, files, |path| folder.name_of(path))?;
        Ok(Self::new(parsed, Some(path), Source::Crate(own)))
    }

    /// A program that speaks the protocol, from the contents of the file at `path`: guest Rust,
    /// assembly, a tape or an image. Unless its `family` is given, the file decides. A `map` names
    /// the routines of a tape or image.
    pub fn from_program(
        path: &str,
        bytes: Vec<u8>,
        map: Option<SymbolMap>,
        family: Option<Family>,
    ) -> Result<Self, Error> {
        let load_for = |family| {
            let mut loader = Loader::default();
            (loader.family, loader.optimise, loader.checks) = (family, false, false);
            loader.load(path, &bytes)
        };
        // An engine's `main` never returns, so its signature does not name a machine.
        let program = load_for(family).or_else(|error| match family {
            None => load_for(Some(Family::Cray)).map_err(|_| error),
            Some(_) => Err(error),
        })?;
        let [stem, file] = [Path::file_stem, Path::file_name]
            .map(|part| part(path.as_ref()).unwrap_or_default().to_string_lossy());
        let title = file.replace(char::is_control, " ");
        let manifest = Manifest::of_program(name_from(&stem), title, program.family());
        Ok(Self::new(manifest, Some(path), Source::Program(bytes, map)))
    }

    fn new(manifest: Manifest, path: Option<&str>, source: Source) -> Self {
        Self(Arc::new(Parts {
            manifest,
            path: path.map(str::to_owned),
            source,
            native: None,
            make_rom: Box::new(|engine, checks| Ok(engine.build_with(true, checks)?.rom)),
            roms: Default::default(),
        }))
    }
}

impl Crate {
    /// Reads the tables that the manifest names. Messages call a file by `name_of` its path.
    fn new(
        text: &str,
        manifest: &Manifest,
        files: Texts,
        name_of: impl Fn(&str) -> String,
    ) -> Result<Self, InputError> {
        let mut stored_tables = BTreeMap::new();
        for (name, path) in &manifest.tables {
            let file = name_of(path);
            let missing = || InputError::new(&file, None, format!("`{name}` needs this file"));
            let words = table::parse(&file, files.get(path).ok_or_else(missing)?)?;
            stored_tables.insert(name.clone(), words);
        }
        Ok(Self {
            manifest: text.to_owned().into(),
            files,
            computed_tables: || vec![ironmate_book::generated_table()],
            stored_tables,
        })
    }
}

fn read_texts(folder: &mut dyn Folder, path: &str) -> Result<Texts, InputError> {
    let files = folder.read(path)?.into_iter();
    Ok((files.map(|(path, bytes)| (path, decode_source(&bytes).into()))).collect())
}
