//! The tree of modules, and the items and imports that each one declares.

mod files;
mod items;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::parse;
use super::resolve::{Definition, builtins};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::{IdVec, define_ids};
use crate::package::Package;
use crate::source::{FileId, SourceMap, Span};
use crate::target::Target;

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

pub struct Modules {
    pub target: Target,
    pub modules: IdVec<ModuleId, Module>,
    pub items: IdVec<ItemId, Item>,
    pub crates: BTreeMap<String, ModuleId>,
    /// The target's half of `ironmate_machine`.
    pub builtins: ModuleId,
    /// Whether every module sees the built-ins without importing them.
    pub has_prelude: bool,
    /// The functions and constants of each type's `impl` blocks.
    pub associated: BTreeMap<(ItemId, String), ItemId>,
    /// The errors that the whole front end has found so far.
    pub errors: Diagnostics,
    /// `impl` blocks whose type is still to be looked up.
    unattached: Vec<(ModuleId, syn::ItemImpl)>,
}

pub struct Module {
    pub path: String,
    pub file: FileId,
    pub parent: Option<ModuleId>,
    /// Whether this is a block in a function, whose items also see the names around them.
    pub is_block: bool,
    pub names: BTreeMap<(Namespace, String), Binding>,
    pub imports: Vec<Import>,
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

#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub path: String,
    pub span: Span,
    pub scope: Scope,
    pub syntax: Rc<Syntax>,
}

/// What gives the names in a piece of syntax their meaning.
#[derive(Clone, Copy)]
pub struct Scope {
    pub module: ModuleId,
    pub file: FileId,
    pub self_type: Option<ItemId>,
}

pub enum Syntax {
    Function(Vec<syn::Attribute>, syn::Signature, syn::Block),
    /// A `const` or a `static`, which on a guest differ in nothing.
    Constant(Vec<syn::Attribute>, syn::Type, syn::Expr),
    Struct(syn::ItemStruct),
    Enum(syn::ItemEnum),
    Alias(syn::ItemType),
    /// An item outside the subset, which is an error only if it is used.
    Refused(Diagnostic),
}

impl Modules {
    /// Reads every module. This fails if a file cannot be parsed, as its items would be missed.
    /// Other errors are kept.
    pub fn load(
        package: &Package,
        target: Target,
        sources: &mut SourceMap,
    ) -> Result<Self, Diagnostics> {
        let (file, prelude) = parse::file("runtime.rs", include_str!("../prelude.rs"), sources)?;
        let mut modules = IdVec::default();
        let builtins_id = modules.push(Module::new("runtime".to_owned(), file, None));
        modules[builtins_id].names.extend(builtins(target));
        let mut this = Self {
            target,
            modules,
            items: IdVec::default(),
            crates: BTreeMap::new(),
            builtins: builtins_id,
            has_prelude: package.is_lone_file,
            associated: BTreeMap::new(),
            errors: Diagnostics::default(),
            unattached: Vec::new(),
        };
        this.declare_all(builtins_id, prelude.items, None)?;
        for source in &package.crates {
            let root = this.read(source, &source.root, source.name.clone(), None, sources)?;
            this.crates.insert(source.name.clone(), root);
        }
        this.attach_impls();
        Ok(this)
    }

    /// The top of the first crate, for errors that belong nowhere else.
    pub fn start(&self) -> Span {
        let root = self.crates.values().next().unwrap_or(&self.builtins);
        Span::new(self.modules[*root].file, 0..0)
    }

    /// Declares the items of a block in a function, and returns the scope within the block.
    pub fn enter_block(&mut self, outer: Scope, items: Vec<syn::Item>) -> Scope {
        let path = self.modules[outer.module].path.clone();
        let block = Module {
            is_block: true,
            ..Module::new(path, outer.file, Some(outer.module))
        };
        let module = self.modules.push(block);
        if let Err(errors) = self.declare_all(module, items, None) {
            self.errors.extend(errors);
        }
        self.attach_impls();
        Scope { module, ..outer }
    }
}

impl Module {
    fn new(path: String, file: FileId, parent: Option<ModuleId>) -> Self {
        Self {
            path,
            file,
            parent,
            is_block: false,
            names: BTreeMap::new(),
            imports: Vec::new(),
        }
    }
}
