//! Finding the engine that a name or a path stands for.

use std::path::Path;
use std::sync::Arc;

use crate::chess::InputError;
use crate::engine::MANIFEST_FILE;
use crate::files::ProgramFolder;
use crate::program::{Format, MAX_FILE_BYTES, SymbolMap};
use crate::text::decode_source;
use crate::uci::OUTSIDE_PREFIX;
use crate::{Engine, Error, Family, files};

/// The built-in engine of this name, or else the engine at this path: a folder with an
/// `engine.toml`, a manifest, or a program, tape or image. A program that suits either family is
/// built for the one given.
pub fn find(name: &str, family: Option<Family>) -> Result<Engine, Error> {
    find_in(Path::new(""), name, family)
}

/// The same, with a relative path taken from `folder`.
pub fn find_in(folder: &Path, name: &str, family: Option<Family>) -> Result<Engine, Error> {
    let path = folder.join(name);
    match Engine::named(name) {
        Ok(built_in) => Ok(built_in),
        Err(_) if name.starts_with(OUTSIDE_PREFIX) => Err(Error::Config(format!(
            "`{name}` is an outside program, which plays only in `match` and `tournament`"
        ))),
        Err(unknown) if name.is_empty() || !path.exists() => Err(Error::Config(format!(
            "{unknown}, and there is no file or folder `{}`",
            path.display()
        ))),
        Err(_) => open(&path, family),
    }
}

/// Whether `path` is an engine's folder or its manifest.
pub fn is_project(path: &Path) -> bool {
    is_manifest(path) || path.join(MANIFEST_FILE).exists()
}

fn is_manifest(path: &Path) -> bool {
    (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("toml")) && !path.is_dir()
}

fn open(path: &Path, family: Option<Family>) -> Result<Engine, Error> {
    let shown = path.to_string_lossy();
    let manifest = match path.is_dir() {
        true if is_project(path) => path.join(MANIFEST_FILE),
        true => {
            let cause = format!("it has no {MANIFEST_FILE}; `ironmate new engine` writes one");
            return Err(InputError::new(&shown, None, cause).into());
        }
        false if is_manifest(path) => path.to_owned(),
        false => {
            let folder = Arc::new(ProgramFolder::of(path));
            return Engine::from_program(&shown, read(path)?, folder, map_beside(path)?, family);
        }
    };
    let folder = Arc::new(ProgramFolder::of(&manifest));
    Ok(Engine::from_folder(
        &shown,
        &manifest.to_string_lossy(),
        folder,
    )?)
}

/// The map that `build` writes beside a tape or an image.
fn map_beside(path: &Path) -> Result<Option<SymbolMap>, InputError> {
    let map = path.with_extension("map");
    if !matches!(Format::of_path(path), Some(Format::Binary(_))) || !map.is_file() {
        return Ok(None);
    }
    let parsed = SymbolMap::parse(&decode_source(&read(&map)?));
    (parsed.map(Some)).map_err(|cause| InputError::new(&path.to_string_lossy(), None, cause))
}

fn read(path: &Path) -> Result<Vec<u8>, InputError> {
    let bytes = files::read(path, MAX_FILE_BYTES as u64);
    bytes.map_err(|error| InputError::new(&path.to_string_lossy(), None, error))
}
