//! Relocatable modules, for a linker to place.
//!
//! A module is laid out once, and each placing repeats only the second pass. But a source that is a
//! whole program may use its addresses as numbers, as in `BSS O'400-W.*`, and gets a short encoding
//! for `A1 TABLE-O'200`. So the first module of a file is read twice: in place at the origin of the
//! options, which serves if it is put there, and relocatable, which serves anywhere else.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use sim_core::Source;

use super::pass::{self, Reading};
use super::{Assembly, AssemblyError, AssemblyOptions, Errors, Object, Place, Site, Symbol};
use crate::{Instruction, WordAddress};

/// Reads a file into its modules, of which there is at least one.
///
/// # Errors
/// The faults that it has wherever its modules are placed.
pub fn modules(source: &Source, options: &AssemblyOptions) -> Result<Vec<Module>, AssemblyError> {
    let objects = pass::read(source.clone(), options, Reading::Whole)?;
    let mut errors = Errors::default();
    objects.iter().for_each(|object| object.survey(&mut errors));
    errors.into_result()?;

    let mut modules: Vec<_> = objects.into_iter().map(Module::new).collect();
    let moved = pass::read(source.clone(), options, Reading::FirstRelocatable);
    modules[0].moved = Some(moved.map(|mut objects| Arc::new(objects.remove(0))));
    Ok(modules)
}

/// The text from `IDENT` to `END`, laid out and not yet placed.
#[derive(Clone)]
pub struct Module {
    object: Arc<Object>,
    /// The relocatable form of an object that is laid out in place, or why there is none.
    moved: Option<Result<Arc<Object>, AssemblyError>>,
}

/// A name in upper case, and a line that has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    /// The name.
    pub name: String,
    /// The line.
    pub place: Place,
}

/// A module's declaration of a common block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Common {
    /// Its name in upper case, which is empty for blank common.
    pub name: String,
    /// Its length in this module.
    pub words: u32,
    /// Whether each CPU is to have a copy.
    pub is_task: bool,
    /// It must start on a multiple of this many words, which is 1 unless it uses `ALIGN`.
    pub boundary: u32,
    /// Where it is first named.
    pub place: Place,
}

/// What a module takes from the rest of its program, by names in upper case.
#[derive(Clone, Debug, Default)]
pub struct Imports {
    /// The values of external names.
    pub symbols: BTreeMap<String, Symbol>,
    /// The first word of each common block.
    pub commons: BTreeMap<String, WordAddress>,
}

impl Module {
    pub(super) fn new(object: Object) -> Self {
        let (object, moved) = (Arc::new(object), None);
        Self { object, moved }
    }

    /// The form that serves at `origin`.
    pub(crate) fn at(&self, origin: WordAddress) -> Result<&Object, AssemblyError> {
        match &self.moved {
            Some(moved) if self.object.home != Some(origin) => {
                moved.as_deref().map_err(AssemblyError::clone)
            }
            _ => Ok(&self.object),
        }
    }

    /// The operand of `IDENT` in upper case, or nothing.
    pub fn name(&self) -> &str {
        self.object.name()
    }

    /// Where it begins.
    pub fn place(&self) -> &Place {
        self.object.site().place()
    }

    /// Whether its file includes the one at `path`.
    pub fn includes(&self, path: &str) -> bool {
        self.object.sources.iter().skip(1).any(|it| it.path == path)
    }

    /// The names that it offers, each with its `ENTRY`.
    pub fn entries(&self) -> Vec<Named> {
        let entries = self.object.entries().iter();
        entries.map(|(name, site)| named(name, site)).collect()
    }

    /// The external names that it uses, each with a line that does.
    pub fn externals(&self) -> Vec<Named> {
        let externals = self.object.externals().into_iter();
        externals.map(|(name, site)| named(name, site)).collect()
    }

    /// The names of all its addresses, whether labels or defined as in `NAME = *`.
    pub fn labels(&self) -> Vec<String> {
        self.object.labels()
    }

    /// The common blocks that it declares, in order.
    pub fn commons(&self) -> Vec<Common> {
        self.object.commons().map(|(common, _)| common).collect()
    }

    /// The room that it needs at any instruction-buffer boundary, common blocks apart. A module
    /// that names an address with `ORG` has no such size, and only [`Self::end`] holds for it.
    pub fn words(&self) -> u32 {
        let forms = self.moved.iter().flatten().chain([&self.object]);
        let size = |object: &Arc<Object>| {
            let origin = object.home.unwrap_or_default();
            object.end(origin).saturating_sub(origin.get().into())
        };
        saturate(forms.map(size).max().unwrap_or(0))
    }

    /// The word after its last if it starts at `origin`, common blocks apart.
    pub fn end(&self, origin: WordAddress) -> u32 {
        saturate(self.at(origin).unwrap_or(&self.object).end(origin))
    }

    /// Its instructions, with those that are written with `VWD` among the others. A constant that
    /// depends on the linker is zero, and other addresses may not be final.
    pub fn instructions(&self) -> Vec<(Instruction, Place)> {
        self.object.instructions()
    }

    /// The symbols that it has at `origin`, but for those that depend on something not imported.
    /// This gives the entries of modules that call one another, before any is assembled.
    ///
    /// # Errors
    /// If it cannot be moved there.
    pub fn symbols(
        &self,
        origin: WordAddress,
        imports: &Imports,
    ) -> Result<BTreeMap<String, Symbol>, AssemblyError> {
        Ok(self.at(origin)?.symbols(origin, imports))
    }

    /// Makes its words at `origin`, and those that it puts in common blocks.
    ///
    /// # Errors
    /// If something that it needs is not imported, or a value or the module does not fit.
    pub fn assemble(
        &self,
        origin: WordAddress,
        imports: &Imports,
    ) -> Result<Assembly, AssemblyError> {
        let object = self.at(origin)?;
        Errors::gather(|errors| object.assemble(origin, origin, imports, errors))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Module"))
            .field("name", &self.name())
            .field("place", self.place())
            .finish_non_exhaustive()
    }
}

fn named(name: &str, site: &Site) -> Named {
    Named {
        name: name.to_owned(),
        place: site.place().clone(),
    }
}

fn saturate(words: u64) -> u32 {
    words.try_into().unwrap_or(u32::MAX)
}
