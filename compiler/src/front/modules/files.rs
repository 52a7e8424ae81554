//! Finding and reading the file of each module, and the data files that a program includes.

use std::io;

use super::{Module, ModuleId, Modules, Namespace};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::front::attributes;
use crate::front::parse::{self, span};
use crate::front::resolve::Definition;
use crate::package::Crate;
use crate::source::Span;

const MAX_MODULES: usize = 10_000;
const MAX_DATA_BYTES: usize = 4 << 20;

/// Where the files of a module's children are. Each folder is empty or ends in `/`.
pub(super) struct Files<'p> {
    source: &'p Crate,
    /// The folder to which `#[path]` is relative.
    beside: String,
    children: String,
}

impl<'p> Modules<'p> {
    pub(super) fn read_root(&mut self, source: &'p Crate) -> Result<ModuleId, Diagnostics> {
        let text = source.source(&source.root).unwrap_or_default();
        self.read(source, (&source.root, &text), source.name.clone(), None)
    }

    fn read(
        &mut self,
        source: &'p Crate,
        (file_path, text): (&str, &str),
        path: String,
        parent: Option<ModuleId>,
    ) -> Result<ModuleId, Diagnostics> {
        let (file, syntax) = parse::file(&source.shown(file_path), text, self.sources)?;
        self.origins.insert(file, (source, file_path.to_owned()));
        self.errors.recover(attributes::check(file, &syntax.attrs));
        let module = self.modules.push(Module::new(path, file, parent));
        let beside = folder_of(file_path).to_owned();
        let children = match parent.is_none() || file_path[beside.len()..] == *"mod.rs" {
            true => beside.clone(),
            false => format!("{}/", file_path.trim_end_matches(".rs")),
        };
        let files = Files {
            source,
            beside,
            children,
        };
        self.declare_all(module, syntax.items, Some(&files))?;
        Ok(module)
    }

    pub(super) fn declare_module(
        &mut self,
        parent: ModuleId,
        child: syn::ItemMod,
        files: Option<&Files<'p>>,
    ) -> Result<(), Diagnostics> {
        let (file, name) = (self.modules[parent].file, &child.ident);
        self.errors.recover(attributes::check(file, &child.attrs));
        let place = span(file, name);
        let error = |message: String| Diagnostic::new(place, message);
        if self.modules.len() > MAX_MODULES {
            return Err(error(format!("there are more than {MAX_MODULES} modules")).into());
        }
        let path = format!("{}::{name}", self.modules[parent].path);
        let module = if let Some((_, items)) = child.content {
            let module = self.modules.push(Module::new(path, file, Some(parent)));
            let inner = files.map(|files| files.within(&name.to_string()));
            self.declare_all(module, items, inner.as_ref())?;
            module
        } else {
            let files = files.ok_or_else(|| error("a module in a block needs a body".into()))?;
            let (file_path, text) = files.locate(&child, place)?;
            let mut around = std::iter::successors(Some(parent), |&id| self.modules[id].parent);
            if around.any(|id| self.origins[&self.modules[id].file].1 == file_path) {
                return Err(error(format!("the module `{name}` contains itself")).into());
            }
            self.read(files.source, (&file_path, &text), path, Some(parent))?
        };
        let definition = Definition::Module(module);
        let is_public = !matches!(child.vis, syn::Visibility::Inherited);
        let bound = self.modules[parent].bind(Namespace::Types, name, definition, is_public);
        self.errors.recover(bound);
        Ok(())
    }

    /// As [`Self::include`], for source: its path as errors show it, and its text.
    pub(super) fn include_source(&self, path: &str, place: Span) -> Result<(String, String)> {
        let (source, beside) = &self.origins[&place.file];
        let path = joined(folder_of(beside), path, place)?;
        let text =
            (source.source(&path)).map_err(|error| unreadable(source, &path, error, place))?;
        Ok((source.shown(&path), text))
    }

    /// The contents of a data file, whose `path` is relative to the source that names it.
    pub fn include(&self, path: &str, place: Span) -> Result<Vec<u8>> {
        let (source, beside) = &self.origins[&place.file];
        let path = joined(folder_of(beside), path, place)?;
        match source.bytes(&path) {
            Ok(bytes) if bytes.len() <= MAX_DATA_BYTES => Ok(bytes),
            Ok(_) => {
                let cause = format!("it is larger than {} MB", MAX_DATA_BYTES >> 20);
                Err(unreadable(source, &path, cause, place))
            }
            Err(error) => Err(unreadable(source, &path, error, place)),
        }
    }
}

impl Files<'_> {
    fn within(&self, name: &str) -> Self {
        let children = format!("{}{name}/", self.children);
        Files {
            source: self.source,
            beside: children.clone(),
            children,
        }
    }

    /// The path and the text of a module's file.
    fn locate(&self, module: &syn::ItemMod, place: Span) -> Result<(String, String)> {
        let name = &module.ident;
        let stem = format!("{}{name}", self.children);
        let candidates = match attributes::text(&module.attrs, "path") {
            Some(path) => vec![joined(&self.beside, &path, place)?],
            None => vec![format!("{stem}.rs"), format!("{stem}/mod.rs")],
        };
        for path in &candidates {
            match self.source.source(path) {
                Ok(text) => return Ok((path.clone(), text)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(unreadable(self.source, path, error, place)),
            }
        }
        let message = format!("there is no file for the module `{name}`");
        let path = self.source.shown(&candidates[0]);
        Err(Diagnostic::new(place, message).help(format!("create `{path}`")))
    }
}

fn folder_of(path: &str) -> &str {
    path.trim_end_matches(|character| character != '/')
}

/// A path within the program's folder, without `.` or `..`.
fn joined(folder: &str, path: &str, place: Span) -> Result<String> {
    let outside = || {
        Diagnostic::new(place, format!("`{path}` is outside the program's folder"))
            .help("copy the file into the folder")
    };
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return Err(outside());
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop().ok_or_else(outside)?,
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

fn unreadable(source: &Crate, path: &str, cause: impl ToString, place: Span) -> Diagnostic {
    let (path, cause) = (source.shown(path), cause.to_string());
    Diagnostic::new(place, format!("cannot read `{path}`: {cause}"))
}
