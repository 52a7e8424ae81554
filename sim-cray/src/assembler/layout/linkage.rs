//! What a module tells the linker about itself.

use rustc_hash::FxHashSet;

use super::{Layout, SectionId, SectionKind};
use crate::assembler::expression::Value;
use crate::assembler::{Problem, Site};

pub struct Linkage {
    /// The operand of `IDENT`.
    pub name: Option<String>,
    /// Where the module begins.
    pub site: Site,
    /// Whether it says `ABS`.
    pub is_absolute: bool,
    pub start: Option<(String, Site)>,
    /// In order, and each once.
    pub entries: Vec<(String, Site)>,
    pub entry_names: FxHashSet<String>,
    /// The word that each `ORG` has named outright.
    pub origins: Vec<(u64, Site)>,
    /// The comment of `END`.
    pub end: Option<(String, Site)>,
}

impl Linkage {
    pub(super) fn new(site: &Site) -> Self {
        Self {
            name: None,
            site: site.clone(),
            is_absolute: false,
            start: None,
            entries: Vec::new(),
            entry_names: FxHashSet::default(),
            origins: Vec::new(),
            end: None,
        }
    }

    /// Only the first `IDENT` of a module counts.
    pub(super) fn ident(&mut self, name: &str, site: &Site) {
        if self.name.is_none() {
            (self.name, self.site) = (Some(name.to_owned()), site.clone());
        }
    }

    pub(super) fn end(&mut self, comment: &str, site: &Site) {
        let comment = comment.split(';').next().unwrap_or_default();
        self.end = Some((comment.trim().to_ascii_uppercase(), site.clone()));
    }

    pub(super) fn enter(&mut self, names: &str, site: &Site) -> Result<(), Problem> {
        for name in required(names)?.split(',') {
            if self.entry_names.insert(name.to_owned()) {
                self.entries.push((name.to_owned(), site.clone()));
            }
        }
        Ok(())
    }

    pub(super) fn start(&mut self, name: &str, site: &Site) -> Result<(), Problem> {
        match self
            .start
            .replace((required(name)?.to_owned(), site.clone()))
        {
            Some((_, earlier)) => Err(Problem::Redefined {
                name: "START".to_owned(),
                place: earlier.place().clone(),
            }),
            None => Ok(()),
        }
    }
}

fn required(names: &str) -> Result<&str, Problem> {
    let usage = Problem::usage("an entry point", "a name");
    Some(names).filter(|names| !names.is_empty()).ok_or(usage)
}

impl Layout {
    /// `EXT`. An attribute, as in `NAME:W`, is not needed, since an entry brings its own.
    pub(super) fn declare_externals(&mut self, names: &str) {
        for item in names.split(',') {
            let name = item.split_once(':').map_or(item, |(name, _)| name);
            self.symbols.declare_external(name);
        }
    }

    /// Whether a value is one that Cray's loader would relocate. That does not depend on whether
    /// this module happens to be laid out in place.
    pub fn is_relocatable(&self, value: Value) -> bool {
        let is_main = matches!(value.section, SectionId::ABSOLUTE | SectionId::NOMINAL);
        value.is_address() && !(is_main && self.linkage.is_absolute)
    }

    pub fn section_kind(&self, value: Value) -> SectionKind {
        self.sections.get(value.section).kind
    }
}
