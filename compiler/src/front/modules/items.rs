//! Declaring the items, imports and `impl` blocks of a module.

use std::rc::Rc;

use super::files::Files;
use super::{Binding, Import, Item, ItemId, Module, ModuleId, Modules, Namespace, Scope, Syntax};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::front::attributes;
use crate::front::parse::span;
use crate::front::resolve::Definition;
use crate::source::FileId;

impl Modules {
    /// Declares a module's items. This fails only if the file of a module cannot be read.
    pub(super) fn declare_all(
        &mut self,
        module: ModuleId,
        items: Vec<syn::Item>,
        mut files: Option<&mut Files>,
    ) -> Result<(), Diagnostics> {
        for item in items {
            match item {
                _ if attributes::is_test_only(item_attributes(&item)) => {}
                syn::Item::Mod(child) => {
                    self.declare_module(module, child, files.as_deref_mut())?;
                }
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
        let refused = |name: &syn::Ident, what: &str, rewrite: &str| {
            Syntax::Refused(Diagnostic::outside_subset(span(file, name), what, rewrite))
        };
        let (visibility, name, syntax) = match item {
            I::Use(import) => {
                attributes::check(file, &import.attrs)?;
                self.modules[module].import(Vec::new(), &import.tree, is_public(&import.vis));
                return Ok(());
            }
            I::Impl(block) => {
                self.unattached.push((module, block));
                return Ok(());
            }
            I::Fn(f) => (
                f.vis,
                f.sig.ident.clone(),
                Syntax::Function(f.attrs, f.sig, *f.block),
            ),
            I::Const(c) => (c.vis, c.ident, Syntax::Constant(c.attrs, *c.ty, *c.expr)),
            I::Static(s) if matches!(s.mutability, syn::StaticMutability::Mut(_)) => {
                let rewrite = "keep the state in a struct that `main` owns, and pass `&mut` to it";
                let syntax = refused(&s.ident, "`static mut` variables", rewrite);
                (s.vis, s.ident, syntax)
            }
            I::Static(s) => (s.vis, s.ident, Syntax::Constant(s.attrs, *s.ty, *s.expr)),
            I::Struct(s) => (s.vis.clone(), s.ident.clone(), Syntax::Struct(s)),
            I::Enum(e) => (e.vis.clone(), e.ident.clone(), Syntax::Enum(e)),
            I::Type(t) => (t.vis.clone(), t.ident.clone(), Syntax::Alias(t)),
            I::Trait(t) => {
                let syntax = refused(
                    &t.ident,
                    "traits",
                    "put the methods in a plain `impl` block",
                );
                (t.vis, t.ident, syntax)
            }
            other => {
                let rewrite = "write it as functions, constants, structs and enums";
                let what = "macros, unions and `extern` items";
                self.refuse(Diagnostic::outside_subset(
                    span(file, &other),
                    what,
                    rewrite,
                ));
                return Ok(());
            }
        };
        let namespaces: &[Namespace] = match &syntax {
            Syntax::Function(..) | Syntax::Constant(..) => &[Namespace::Values],
            Syntax::Struct(s) if matches!(s.fields, syn::Fields::Named(_)) => &[Namespace::Types],
            Syntax::Struct(_) | Syntax::Refused(_) => &[Namespace::Types, Namespace::Values],
            Syntax::Enum(_) | Syntax::Alias(_) => &[Namespace::Types],
        };
        let item = self.add_item(
            Scope {
                module,
                file,
                self_type: None,
            },
            &name,
            syntax,
        );
        namespaces.iter().try_for_each(|&namespace| {
            self.modules[module].bind(namespace, &name, Definition::Item(item), &visibility)
        })
    }

    fn add_item(&mut self, scope: Scope, name: &syn::Ident, syntax: Syntax) -> ItemId {
        let owner = match scope.self_type {
            Some(ty) => &self.items[ty].path,
            None => &self.modules[scope.module].path,
        };
        self.items.push(Item {
            name: name.to_string(),
            path: format!("{owner}::{name}"),
            span: span(scope.file, name),
            scope,
            syntax: Rc::new(syntax),
        })
    }

    pub(super) fn attach_impls(&mut self) {
        for (module, block) in std::mem::take(&mut self.unattached) {
            let scope = Scope {
                module,
                file: self.modules[module].file,
                self_type: None,
            };
            match self.impl_target(scope, &block) {
                Ok(owner) => {
                    let self_type = Some(owner);
                    self.attach(Scope { self_type, ..scope }, owner, block);
                }
                Err(diagnostic) => self.refuse(diagnostic),
            }
        }
    }

    fn impl_target(&self, scope: Scope, block: &syn::ItemImpl) -> Result<ItemId> {
        attributes::check(scope.file, &block.attrs)?;
        if let Some((name, _)) = &block.trait_ {
            let rewrite = "put the methods in a plain `impl` block, and call them by name";
            return Err(Diagnostic::outside_subset(
                span(scope.file, name),
                "traits",
                rewrite,
            ));
        }
        if let syn::Type::Path(ty) = &*block.self_ty
            && let Definition::Item(owner) =
                self.resolve_whole(scope, &ty.path, Namespace::Types)?
            && matches!(
                *self.items[owner].syntax,
                Syntax::Struct(_) | Syntax::Enum(_)
            )
        {
            return Ok(owner);
        }
        let place = span(scope.file, &block.self_ty);
        Err(Diagnostic::new(
            place,
            "an `impl` block must name a struct or enum of the program",
        ))
    }

    fn attach(&mut self, scope: Scope, owner: ItemId, block: syn::ItemImpl) {
        for member in block.items {
            let (name, syntax) = match member {
                syn::ImplItem::Fn(f) if attributes::is_test_only(&f.attrs) => continue,
                syn::ImplItem::Const(c) if attributes::is_test_only(&c.attrs) => continue,
                syn::ImplItem::Fn(f) => (
                    f.sig.ident.clone(),
                    Syntax::Function(f.attrs, f.sig, f.block),
                ),
                syn::ImplItem::Const(c) => (c.ident, Syntax::Constant(c.attrs, c.ty, c.expr)),
                other => {
                    let (what, rewrite) = ("such members", "keep to functions and constants");
                    self.refuse(Diagnostic::outside_subset(
                        span(scope.file, &other),
                        what,
                        rewrite,
                    ));
                    continue;
                }
            };
            let item = self.add_item(scope, &name, syntax);
            if self
                .associated
                .insert((owner, name.to_string()), item)
                .is_some()
            {
                self.errors.push(defined_twice(scope.file, &name));
            }
        }
    }

    /// Reports an unnamed item that is outside the subset. In a crate it is taken to be host code
    /// instead.
    fn refuse(&mut self, diagnostic: Diagnostic) {
        if self.has_prelude {
            self.errors.push(diagnostic);
        }
    }
}

impl Module {
    pub(super) fn bind(
        &mut self,
        namespace: Namespace,
        name: &syn::Ident,
        definition: Definition,
        visibility: &syn::Visibility,
    ) -> Result<()> {
        let binding = Binding {
            definition,
            is_public: is_public(visibility),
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
        self.imports.push(Import {
            name,
            path,
            is_public,
            span: span(self.file, tree),
        });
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
    attributes_of!(Const Enum Fn Impl Macro Mod Static Struct Trait Type Use)
}
