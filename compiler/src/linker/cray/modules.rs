//! Reading files of CAL into modules, and what those offer and ask for.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Mutex};

use sim_core::{Includes, Source};
use sim_cray::{AssemblyError, AssemblyOptions, Model, Place, WordAddress};

use super::ORIGIN;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::{Assembly, CalModule};
use crate::source::{SourceMap, Span};

/// Keeps the files that are included, for errors and the line table to quote.
#[derive(Debug)]
struct Recorder {
    includes: Arc<dyn Includes>,
    found: Mutex<Vec<Source>>,
}

impl Includes for Recorder {
    fn find(&self, from: &str, name: &str) -> io::Result<Source> {
        let source = self.includes.find(from, name)?;
        let mut found = self.found.lock().expect("only one thread assembles");
        if !found.contains(&source) {
            found.push(source.clone());
        }
        Ok(source)
    }
}

/// Reads the files of `assembly` into its modules.
pub fn read_modules(
    assembly: &mut Assembly,
    model: &Model,
    sources: &mut SourceMap,
) -> Result<Exports, Diagnostics> {
    let recorder = assembly.includes.clone().map(|includes| {
        let found = Mutex::default();
        Arc::new(Recorder { includes, found })
    });
    let mut options = AssemblyOptions {
        model: model.clone(),
        origin: None,
        definitions: assembly.definitions.clone(),
        includes: recorder.clone().map(|recorder| recorder as _),
    };
    let (mut origin, mut errors) = (WordAddress::new(ORIGIN), Diagnostics::default());
    let (mut read, mut included) = (Vec::new(), BTreeSet::new());
    for &file in &assembly.files {
        let path = sources.line(Span::new(file, 0..0)).path.to_owned();
        let text = sources.text(file).to_owned();
        options.origin = Some(origin);
        let modules = sim_cray::modules(&Source { path, text }, &options);
        if let Some(recorder) = &recorder {
            let mut found = recorder.found.lock().expect("only one thread assembles");
            included.extend(found.drain(..).map(|it| sources.add(&it.path, &it.text)));
        }
        for module in modules.iter().flatten() {
            origin = super::origin_after(module.end(origin), model);
        }
        read.push((file, modules));
    }
    // A folder's files are all offered, and so are those that are only there to be included.
    for (file, modules) in read
        .into_iter()
        .filter(|(file, _)| !included.contains(file))
    {
        match modules {
            Ok(modules) => {
                (assembly.modules).extend(modules.into_iter().map(|code| CalModule { file, code }));
            }
            Err(error) => errors.extend(diagnostics(&error, Span::new(file, 0..0), sources)),
        }
    }
    let exports = Exports::new(&assembly.modules, sources, &mut errors);
    errors.into_result().map(|()| exports)
}

/// The errors of a module in the file of `within`.
pub(super) fn diagnostics(error: &AssemblyError, within: Span, sources: &SourceMap) -> Diagnostics {
    let causes = error.diagnostics().iter();
    let span = |path: Option<&str>, line| span_in(within, path.unwrap_or_default(), line, sources);
    (causes.map(|one| Diagnostic::new(span(one.path(), one.line()), one.to_string()))).collect()
}

/// The text of `global_asm!` shares its path with the Rust around it, so a path alone is not enough.
pub(super) fn span_in(within: Span, path: &str, line: usize, sources: &SourceMap) -> Span {
    let other = sources
        .find(path)
        .filter(|_| sources.line(within).path != path);
    sources.span_of_line(other.unwrap_or(within.file), line)
}

impl CalModule {
    pub(super) fn span(&self, place: &Place, sources: &SourceMap) -> Span {
        span_in(
            Span::new(self.file, 0..0),
            place.path(),
            place.line(),
            sources,
        )
    }
}

/// The names that the modules have in common with the rest of the program.
#[derive(Default)]
pub struct Exports {
    /// Each entry, with the number of its module.
    entries: BTreeMap<String, (usize, Span)>,
    /// The external names of each module.
    externals: Vec<Vec<String>>,
    first_entry: Option<String>,
}

impl Exports {
    pub(super) fn new(
        modules: &[CalModule],
        sources: &SourceMap,
        errors: &mut Diagnostics,
    ) -> Self {
        let mut exports = Self::default();
        for (number, module) in modules.iter().enumerate() {
            for entry in module.code.entries() {
                let span = module.span(&entry.place, sources);
                exports
                    .first_entry
                    .get_or_insert_with(|| entry.name.clone());
                if let Some((_, first)) = exports.entries.insert(entry.name.clone(), (number, span))
                {
                    let first = sources.line(first);
                    let message = format!(
                        "`{}` is also an entry at {}:{}",
                        entry.name, first.path, first.number
                    );
                    errors.push(Diagnostic::new(span, message));
                }
            }
            let names = module.code.externals().into_iter().map(|it| it.name);
            exports.externals.push(names.collect());
        }
        exports
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, Span)> {
        (self.entries.iter()).map(|(name, &(_, span))| (name.as_str(), span))
    }

    /// Where to begin a program whose Fortran has no main program.
    pub fn start(&self) -> Option<&str> {
        self.first_entry.as_deref()
    }

    /// The external names that no module offers.
    pub fn imports(&self) -> impl Iterator<Item = &str> {
        self.imports_of(0..self.externals.len())
    }

    /// Those of them that a call of an entry may lead to.
    pub fn imports_behind(&self, entry: &str) -> BTreeSet<&str> {
        let modules = self.reached_from(self.module_of(entry));
        self.imports_of(modules).collect()
    }

    pub(super) fn module_of(&self, entry: &str) -> Option<usize> {
        Some(self.entries.get(entry)?.0)
    }

    pub(super) fn imports_of(
        &self,
        modules: impl IntoIterator<Item = usize>,
    ) -> impl Iterator<Item = &str> {
        let names = modules
            .into_iter()
            .flat_map(|module| &self.externals[module]);
        names
            .map(String::as_str)
            .filter(|name| !self.entries.contains_key(*name))
    }

    /// These modules, and all that they refer to.
    pub(super) fn reached_from(&self, modules: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(modules));
        while let Some(module) = pending.pop() {
            if reached.insert(module) {
                let names = self.externals[module].iter();
                pending.extend(names.filter_map(|name| self.module_of(name)));
            }
        }
        reached
    }
}
