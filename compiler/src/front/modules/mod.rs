//! The tree of modules, and the items and imports that each one declares.

mod assembly;
mod files;
mod items;
mod library;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::resolve::Definition;
use super::types::Name;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::{IdVec, define_ids};
use crate::package::{Crate, Package};
use crate::source::{FileId, SourceMap, Span};
use crate::target::Description;

define_ids! {
    ModuleId;
    ItemId;
}

/// Rust lets a module or type share its name with a function or constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Namespace {
    Types,
    Values,
}

pub struct Modules<'p> {
    pub target: Description,
    pub package: &'p Package,
    pub sources: &'p mut SourceMap,
    pub modules: IdVec<ModuleId, Module>,
    pub items: IdVec<ItemId, Rc<Item>>,
    pub crates: BTreeMap<String, ModuleId>,
    /// The members of each trait and `impl` block.
    pub members: BTreeMap<ItemId, BTreeMap<String, ItemId>>,
    /// The members of all traits and inherent `impl` blocks, by name.
    associated: BTreeMap<String, Vec<ItemId>>,
    /// The `impl` blocks of each trait, by the trait's name.
    pub impls: BTreeMap<String, Vec<ItemId>>,
    /// The modules of assembly that are linked with the program.
    pub assembly: Vec<FileId>,
    /// The errors that the whole front end has found so far.
    pub errors: Diagnostics,
    /// The crate of each of the program's files, and its path there.
    origins: BTreeMap<FileId, (&'p Crate, String)>,
    /// `impl` blocks whose type is still to be looked up.
    unattached: Vec<(ModuleId, syn::ItemImpl)>,
}

pub struct Module {
    pub path: String,
    pub file: FileId,
    pub parent: Option<ModuleId>,
    /// Whether this is a block in a function, whose items also see the names around them.
    pub is_block: bool,
    pub is_library: bool,
    pub names: BTreeMap<(Namespace, String), Binding>,
    pub imports: Vec<Rc<Import>>,
    /// The source of a library module that nothing has needed yet.
    unread: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub definition: Definition,
    pub is_public: bool,
}

pub struct Import {
    /// The name that is imported, or `None` for a glob.
    pub name: Option<String>,
    pub path: Vec<String>,
    pub is_public: bool,
    pub span: Span,
}

pub struct Item {
    pub name: Name,
    pub path: String,
    pub span: Span,
    pub scope: Scope,
    /// The trait or `impl` block of a member.
    pub parent: Option<ItemId>,
    pub is_public: bool,
    pub attributes: Vec<syn::Attribute>,
    pub generics: syn::Generics,
    pub syntax: Syntax,
}

impl Item {
    /// Whether this is a function of an `extern` block.
    pub fn is_external(&self) -> bool {
        self.parent.is_none() && matches!(self.syntax, Syntax::Function(_, None))
    }
}

/// What gives the names in a piece of syntax their meaning.
#[derive(Clone, Copy)]
pub struct Scope {
    pub module: ModuleId,
    pub file: FileId,
    /// The item whose generic parameters and `Self` are in sight.
    pub owner: ItemId,
    pub is_library: bool,
}

pub type Bounds = syn::punctuated::Punctuated<syn::TypeParamBound, syn::Token![+]>;

/// The syntax of an item. A trait's member may lack its body or value.
pub enum Syntax {
    Function(syn::Signature, Option<syn::Block>),
    /// A `const` or a `static`, which on a guest differ in nothing.
    Constant(syn::Type, Option<syn::Expr>),
    Struct(syn::Fields),
    Enum(Vec<syn::Variant>),
    Alias(syn::Type),
    /// With its supertraits.
    Trait(Bounds),
    /// A trait's `type Item;`.
    AssociatedType(Bounds),
    /// Any trait, and the type.
    Impl(Option<syn::Path>, syn::Type),
    /// An item outside the subset, which is an error only if it is used.
    Refused(Diagnostic),
}

impl<'p> Modules<'p> {
    /// Reads every module of the program. This fails if a file cannot be parsed, as its items would
    /// be missed. Other errors are kept.
    pub fn load(
        package: &'p Package,
        target: Description,
        sources: &'p mut SourceMap,
    ) -> Result<Self, Diagnostics> {
        let mut this = Self {
            target,
            package,
            sources,
            modules: IdVec::default(),
            items: IdVec::default(),
            crates: BTreeMap::new(),
            members: BTreeMap::new(),
            associated: BTreeMap::new(),
            impls: BTreeMap::new(),
            assembly: Vec::new(),
            errors: Diagnostics::default(),
            origins: BTreeMap::new(),
            unattached: Vec::new(),
        };
        this.mount_library();
        for source in &package.crates {
            let root = this.read_root(source)?;
            this.crates.insert(source.name.clone(), root);
        }
        this.attach_impls();
        for (path, text) in &package.assembly {
            this.add_assembly(path, text);
        }
        Ok(this)
    }

    /// The top of the entry's crate, for errors that belong nowhere else.
    pub fn start(&self) -> Span {
        let name = self.package.entry.split("::").next().unwrap_or_default();
        let root = self.crates.get(name).or(self.crates.values().next());
        root.map_or(Span::NOWHERE, |&root| {
            Span::new(self.modules[root].file, 0..0)
        })
    }

    /// Declares the items of a block in a function, and returns the scope within the block.
    pub fn enter_block(&mut self, outer: Scope, items: Vec<syn::Item>) -> Scope {
        let path = self.modules[outer.module].path.clone();
        let block = Module {
            is_block: true,
            is_library: outer.is_library,
            ..Module::new(path, outer.file, Some(outer.module))
        };
        let module = self.modules.push(block);
        if let Err(errors) = self.declare_all(module, items, None) {
            self.errors.extend(errors);
        }
        self.attach_impls();
        Scope { module, ..outer }
    }

    pub fn member(&self, parent: ItemId, name: &str) -> Option<ItemId> {
        self.members.get(&parent)?.get(name).copied()
    }
}

impl Module {
    fn new(path: String, file: FileId, parent: Option<ModuleId>) -> Self {
        Self {
            path,
            file,
            parent,
            is_block: false,
            is_library: false,
            names: BTreeMap::new(),
            imports: Vec::new(),
            unread: None,
        }
    }
}
