//! Declaring the items, imports, traits and `impl` blocks of a module.

use std::rc::Rc;

use super::assembly::is_global_asm;
use super::files::Files;
use super::{Binding, Import, Item, ItemId, Module, ModuleId, Modules, Namespace, Scope, Syntax};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::front::attributes;
use crate::front::parse::span;
use crate::front::resolve::Definition;
use crate::front::types::Name;
use crate::ir::Id;
use crate::source::FileId;

/// An item as it is written: its attributes, name and generics, and the rest.
struct Written(Vec<syn::Attribute>, syn::Ident, syn::Generics, Syntax);

impl Written {
    fn function(
        attributes: Vec<syn::Attribute>,
        header: syn::Signature,
        body: Option<syn::Block>,
    ) -> Self {
        let (name, generics) = (header.ident.clone(), header.generics.clone());
        Self(attributes, name, generics, Syntax::Function(header, body))
    }

    fn constant(
        attributes: Vec<syn::Attribute>,
        name: syn::Ident,
        ty: syn::Type,
        value: Option<syn::Expr>,
    ) -> Self {
        Self(
            attributes,
            name,
            syn::Generics::default(),
            Syntax::Constant(ty, value),
        )
    }
}

impl<'p> Modules<'p> {
    /// Declares a module's items. This fails only if the file of a module cannot be read.
    pub(super) fn declare_all(
        &mut self,
        module: ModuleId,
        items: Vec<syn::Item>,
        files: Option<&Files<'p>>,
    ) -> Result<(), Diagnostics> {
        for item in items {
            match item {
                _ if attributes::is_test_only(item_attributes(&item)) => {}
                syn::Item::Mod(child) => self.declare_module(module, child, files)?,
                // The library renames no trait, so its blocks need not wait for other modules.
                syn::Item::Impl(block) if self.modules[module].is_library => {
                    self.attach(module, block, None, None);
                }
                syn::Item::ForeignMod(block) => {
                    for member in block.items {
                        let declared = self.declare_external(module, member);
                        self.errors.recover(declared);
                    }
                }
                syn::Item::Impl(block) => self.unattached.push((module, block)),
                _ => {
                    let declared = self.declare(module, item);
                    self.errors.recover(declared);
                }
            }
        }
        Ok(())
    }

    fn declare(&mut self, module: ModuleId, item: syn::Item) -> Result<()> {
        use syn::Item as I;
        let file = self.modules[module].file;
        let mut members = Vec::new();
        let (visibility, written) = match item {
            I::Use(import) => {
                attributes::check(file, &import.attrs)?;
                self.modules[module].import(Vec::new(), &import.tree, is_public(&import.vis));
                return Ok(());
            }
            I::Macro(call) if is_global_asm(&call) => return self.global_asm(file, &call),
            I::Fn(f) => (f.vis, Written::function(f.attrs, f.sig, Some(*f.block))),
            I::Const(c) => (
                c.vis,
                Written::constant(c.attrs, c.ident, *c.ty, Some(*c.expr)),
            ),
            I::Static(s) if matches!(s.mutability, syn::StaticMutability::Mut(_)) => {
                let rewrite = "keep the state in a struct that `main` owns, and pass `&mut` to it";
                let place = span(file, &s.ident);
                let error = Diagnostic::outside_subset(place, "`static mut` variables", rewrite);
                let generics = syn::Generics::default();
                (
                    s.vis,
                    Written(s.attrs, s.ident, generics, Syntax::Refused(error)),
                )
            }
            I::Static(s) => (
                s.vis,
                Written::constant(s.attrs, s.ident, *s.ty, Some(*s.expr)),
            ),
            I::Struct(s) => (
                s.vis,
                Written(s.attrs, s.ident, s.generics, Syntax::Struct(s.fields)),
            ),
            I::Enum(e) => {
                let syntax = Syntax::Enum(e.variants.into_iter().collect());
                (e.vis, Written(e.attrs, e.ident, e.generics, syntax))
            }
            I::Type(t) => (
                t.vis,
                Written(t.attrs, t.ident, t.generics, Syntax::Alias(*t.ty)),
            ),
            I::Trait(t) => {
                members = t.items;
                (
                    t.vis,
                    Written(t.attrs, t.ident, t.generics, Syntax::Trait(t.supertraits)),
                )
            }
            other => {
                self.refuse(file, &other, "macros, unions and `extern crate` items");
                return Ok(());
            }
        };
        let namespaces: &[Namespace] = match &written.3 {
            Syntax::Function(..) | Syntax::Constant(..) | Syntax::Refused(_) => {
                &[Namespace::Values]
            }
            Syntax::Struct(syn::Fields::Unit | syn::Fields::Unnamed(_)) => {
                &[Namespace::Types, Namespace::Values]
            }
            _ => &[Namespace::Types],
        };
        let (name, is_public) = (written.1.clone(), is_public(&visibility));
        let path = format!("{}::{name}", self.modules[module].path);
        let item = self.add_item(module, None, path, is_public, written);
        self.declare_trait_members(item, members);
        namespaces.iter().try_for_each(|&namespace| {
            self.modules[module].bind(namespace, &name, Definition::Item(item), is_public)
        })
    }

    fn declare_external(&mut self, module: ModuleId, member: syn::ForeignItem) -> Result<()> {
        let file = self.modules[module].file;
        let syn::ForeignItem::Fn(f) = member else {
            let (what, rewrite) = (
                "`extern` variables and types",
                "pass a reference to the routine",
            );
            return Err(Diagnostic::outside_subset(
                span(file, &member),
                what,
                rewrite,
            ));
        };
        attributes::check(file, &f.attrs)?;
        let (name, is_public) = (f.sig.ident.clone(), is_public(&f.vis));
        let path = format!("{}::{name}", self.modules[module].path);
        let item = self.add_item(
            module,
            None,
            path,
            is_public,
            Written::function(f.attrs, f.sig, None),
        );
        self.modules[module].bind(Namespace::Values, &name, Definition::Item(item), is_public)
    }

    fn add_item(
        &mut self,
        module: ModuleId,
        parent: Option<ItemId>,
        path: String,
        is_public: bool,
        Written(attributes, name, generics, syntax): Written,
    ) -> ItemId {
        let Module {
            file, is_library, ..
        } = self.modules[module];
        let item = ItemId::from_index(self.items.len());
        self.items.push(Rc::new(Item {
            name: Name {
                item,
                text: name.to_string().into(),
                is_library,
            },
            path,
            span: span(file, &name),
            scope: Scope {
                module,
                file,
                owner: item,
                is_library,
            },
            parent,
            is_public,
            attributes,
            generics,
            syntax,
        }))
    }

    fn add_member(&mut self, parent: ItemId, is_public: bool, written: Written) {
        if attributes::is_test_only(&written.0) {
            return;
        }
        let (name, owner) = (written.1.clone(), Rc::clone(&self.items[parent]));
        let path = format!("{}::{name}", owner.path);
        let item = self.add_item(owner.scope.module, Some(parent), path, is_public, written);
        let members = self.members.entry(parent).or_default();
        if members.insert(name.to_string(), item).is_some() {
            self.errors.push(defined_twice(owner.scope.file, &name));
        } else if !matches!(owner.syntax, Syntax::Impl(Some(_), _)) {
            self.associated
                .entry(name.to_string())
                .or_default()
                .push(item);
        }
    }

    fn declare_trait_members(&mut self, owner: ItemId, members: Vec<syn::TraitItem>) {
        for member in members {
            let written = match member {
                syn::TraitItem::Fn(f) => Written::function(f.attrs, f.sig, f.default),
                syn::TraitItem::Const(c) => {
                    Written::constant(c.attrs, c.ident, c.ty, c.default.map(|(_, value)| value))
                }
                syn::TraitItem::Type(t) if t.generics.params.is_empty() => Written(
                    t.attrs,
                    t.ident,
                    t.generics,
                    Syntax::AssociatedType(t.bounds),
                ),
                other => {
                    self.refuse(self.items[owner].scope.file, &other, "such members");
                    continue;
                }
            };
            self.add_member(owner, true, written);
        }
    }

    pub(super) fn attach_impls(&mut self) {
        for (module, block) in std::mem::take(&mut self.unattached) {
            let mut named = |path: &syn::Path| {
                let segments = Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string()));
                match self.resolve(module, &segments, Namespace::Types) {
                    Some(Definition::Item(item)) => Some(item),
                    _ => None,
                }
            };
            let implemented = block.trait_.as_ref().and_then(|(path, _)| named(path));
            let owner = match &*block.self_ty {
                syn::Type::Path(ty) => named(&ty.path),
                _ => None,
            };
            self.attach(module, block, implemented, owner);
        }
    }

    /// Declares an `impl` block, given the trait and the type that it names if those are known.
    fn attach(
        &mut self,
        module: ModuleId,
        block: syn::ItemImpl,
        implemented: Option<ItemId>,
        owner: Option<ItemId>,
    ) {
        let trait_path = block.trait_.map(|(path, _)| path);
        let trait_name = match implemented {
            Some(item) => Some(self.items[item].name.text.to_string()),
            None => (trait_path.iter().flat_map(|path| &path.segments).last())
                .map(|segment| segment.ident.to_string()),
        };
        let path = owner.map_or(&self.modules[module].path, |ty| &self.items[ty].path);
        let name = syn::Ident::new("impl", block.impl_token.span);
        let syntax = Syntax::Impl(trait_path, *block.self_ty);
        let written = Written(block.attrs, name, block.generics, syntax);
        let id = self.add_item(module, None, path.clone(), true, written);
        if let Some(name) = trait_name {
            self.impls.entry(name).or_default().push(id);
        }
        for member in block.items {
            let (visibility, written) = match member {
                syn::ImplItem::Fn(f) => (f.vis, Written::function(f.attrs, f.sig, Some(f.block))),
                syn::ImplItem::Const(c) => (
                    c.vis,
                    Written::constant(c.attrs, c.ident, c.ty, Some(c.expr)),
                ),
                syn::ImplItem::Type(t) if t.generics.params.is_empty() => (
                    t.vis,
                    Written(t.attrs, t.ident, t.generics, Syntax::Alias(t.ty)),
                ),
                other => {
                    self.refuse(self.modules[module].file, &other, "such members");
                    continue;
                }
            };
            self.add_member(id, is_public(&visibility), written);
        }
    }

    /// Reports an unnamed item that is outside the subset. In a crate it is taken to be host code
    /// instead.
    fn refuse(&mut self, file: FileId, item: &impl syn::spanned::Spanned, what: &str) {
        if self.package.is_lone_file {
            let rewrite = "write it as functions, constants and types, which may be generic";
            let error = Diagnostic::outside_subset(span(file, item), what, rewrite);
            self.errors.push(error);
        }
    }
}

impl Module {
    pub(super) fn bind(
        &mut self,
        namespace: Namespace,
        name: &syn::Ident,
        definition: Definition,
        is_public: bool,
    ) -> Result<()> {
        let binding = Binding {
            definition,
            is_public,
        };
        match self.names.insert((namespace, name.to_string()), binding) {
            Some(_) if name != "_" => Err(defined_twice(self.file, name)),
            _ => Ok(()),
        }
    }

    fn import(&mut self, mut path: Vec<String>, tree: &syn::UseTree, is_public: bool) {
        let (last, rename) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree, is_public);
            }
            syn::UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.import(path.clone(), tree, is_public));
            }
            syn::UseTree::Name(last) => (Some(&last.ident), None),
            syn::UseTree::Rename(last) => (Some(&last.ident), Some(last.rename.to_string())),
            syn::UseTree::Glob(_) => (None, None),
        };
        path.extend(last.filter(|last| *last != "self").map(ToString::to_string));
        let name = last.and_then(|_| rename.or_else(|| path.last().cloned()));
        self.imports.push(Rc::new(Import {
            name,
            path,
            is_public,
            span: span(self.file, tree),
        }));
    }
}

fn is_public(visibility: &syn::Visibility) -> bool {
    !matches!(visibility, syn::Visibility::Inherited)
}

fn defined_twice(file: FileId, name: &syn::Ident) -> Diagnostic {
    Diagnostic::new(span(file, name), format!("`{name}` is defined twice"))
}

fn item_attributes(item: &syn::Item) -> &[syn::Attribute] {
    macro_rules! attributes_of {
        ($($kind:ident)*) => {
            match item {
                $(syn::Item::$kind(item) => &item.attrs,)*
                _ => &[],
            }
        };
    }
    attributes_of!(Const Enum Fn ForeignMod Impl Macro Mod Static Struct Trait Type Use)
}
