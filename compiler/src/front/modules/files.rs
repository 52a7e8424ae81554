//! Finding and reading the file of each module.

use super::{Module, ModuleId, Modules, Namespace};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::front::attributes;
use crate::front::parse::{self, span};
use crate::front::resolve::Definition;
use crate::package::Crate;
use crate::source::SourceMap;

const MAX_MODULES: usize = 10_000;

/// Where the files of a module's children are.
pub(super) struct Files<'a> {
    source: &'a Crate,
    sources: &'a mut SourceMap,
    /// The directory of the file being read, to which `#[path]` is relative.
    beside: String,
    children: String,
}

impl Modules {
    pub(super) fn read(
        &mut self,
        source: &Crate,
        file_path: &str,
        path: String,
        parent: Option<ModuleId>,
        sources: &mut SourceMap,
    ) -> Result<ModuleId, Diagnostics> {
        let text = source.files.get(file_path).map_or("", String::as_str);
        let (file, syntax) = parse::file(file_path, text, sources)?;
        self.errors.recover(attributes::check(file, &syntax.attrs));
        let module = self.modules.push(Module::new(path, file, parent));
        let (beside, name) = file_path.rsplit_once('/').unwrap_or_default();
        let children = match name {
            "lib.rs" | "mod.rs" => beside,
            _ => file_path.trim_end_matches(".rs"),
        };
        let mut files = Files {
            source,
            sources,
            beside: beside.to_owned(),
            children: children.to_owned(),
        };
        self.declare_all(module, syntax.items, Some(&mut files))?;
        Ok(module)
    }

    pub(super) fn declare_module(
        &mut self,
        parent: ModuleId,
        child: syn::ItemMod,
        files: Option<&mut Files>,
    ) -> Result<(), Diagnostics> {
        let (file, name) = (self.modules[parent].file, &child.ident);
        self.errors.recover(attributes::check(file, &child.attrs));
        let error = |message: String| Diagnostic::new(span(file, name), message);
        if self.modules.len() > MAX_MODULES {
            return Err(error(format!("there are more than {MAX_MODULES} modules")).into());
        }
        let path = format!("{}::{name}", self.modules[parent].path);
        let module = if let Some((_, items)) = child.content {
            let module = self.modules.push(Module::new(path, file, Some(parent)));
            let mut inner = files.map(|files| files.within(&name.to_string()));
            self.declare_all(module, items, inner.as_mut())?;
            module
        } else {
            let found = files.and_then(|files| Some((files.locate(&child)?, files)));
            let (file_path, files) = found.ok_or_else(|| {
                error(format!("there is no file for the module `{name}`")).help(format!(
                    "in a program of one file, write `mod {name} {{ .. }}`"
                ))
            })?;
            self.read(files.source, &file_path, path, Some(parent), files.sources)?
        };
        let definition = Definition::Module(module);
        let bound = self.modules[parent].bind(Namespace::Types, name, definition, &child.vis);
        self.errors.recover(bound);
        Ok(())
    }
}

impl Files<'_> {
    fn within(&mut self, name: &str) -> Files<'_> {
        let children = format!("{}/{name}", self.children);
        Files {
            source: self.source,
            sources: self.sources,
            beside: children.clone(),
            children,
        }
    }

    fn locate(&self, module: &syn::ItemMod) -> Option<String> {
        let stem = format!("{}/{}", self.children, module.ident);
        let candidates = match attributes::path(&module.attrs) {
            Some(path) => vec![normalise(&format!("{}/{path}", self.beside))],
            None => vec![format!("{stem}.rs"), format!("{stem}/mod.rs")],
        };
        let is_child = |path: &String| *path != self.source.root;
        candidates
            .into_iter()
            .filter(is_child)
            .find(|path| self.source.files.contains_key(path))
    }
}

fn normalise(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
