//! What a path names, as far as modules and enums take it.

use std::rc::Rc;

use super::modules::{ItemId, ModuleId, Modules, Namespace, Syntax};
use super::types::Integer;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::target::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    Module(ModuleId),
    /// The root of `ironmate_machine`.
    MachineCrate,
    Item(ItemId),
    /// An enum, and the position of one of its variants.
    Variant(ItemId, usize),
    Bool,
    Char,
    Str,
    Integer(Integer),
    /// The index type by its own name, whose `MIN` and `MAX` are those of the machine's registers.
    Int,
}

impl Definition {
    pub fn primitive(name: &str) -> Option<Self> {
        match name {
            "bool" => Some(Self::Bool),
            "char" => Some(Self::Char),
            "str" => Some(Self::Str),
            _ => Integer::named(name).map(Self::Integer),
        }
    }
}

/// The lookups in progress, since imports may form cycles.
type Trail = Vec<(ModuleId, Namespace, String)>;

/// No real program re-exports a name through more modules than this.
const MAX_IMPORT_CHAIN: usize = 64;

impl Modules<'_> {
    /// Looks up a path from the crates' roots, such as `my_crate::main`.
    pub fn find(&mut self, path: &str, namespace: Namespace) -> Option<Definition> {
        let (module, name) = path.rsplit_once("::")?;
        let mut segments = module.split("::");
        let mut module = *self.crates.get(segments.next()?)?;
        for segment in segments {
            let Definition::Module(inner) = self.lookup(module, Namespace::Types, segment)? else {
                return None;
            };
            module = inner;
        }
        self.lookup(module, namespace, name)
    }

    /// Looks up one name as code in `module` would.
    pub fn lookup(
        &mut self,
        module: ModuleId,
        namespace: Namespace,
        name: &str,
    ) -> Option<Definition> {
        self.in_scope(module, namespace, name, &mut Trail::new())
    }

    /// Looks up a whole path as code in `module` would.
    pub fn resolve(
        &mut self,
        module: ModuleId,
        segments: &[String],
        namespace: Namespace,
    ) -> Option<Definition> {
        self.follow(module, segments, namespace, &mut Trail::new())
    }

    /// Whether code in `module` may call a trait's methods without naming it.
    pub fn sees_trait(&mut self, module: ModuleId, id: ItemId) -> bool {
        let (name, wanted) = (self.items[id].name.clone(), Some(Definition::Item(id)));
        let prelude = self.library_module("prelude");
        if self.lookup(module, Namespace::Types, &name.text) == wanted
            || self.lookup(prelude, Namespace::Types, &name.text) == wanted
        {
            return true;
        }
        self.with_blocks(module).into_iter().any(|around| {
            let imports = self.modules[around].imports.clone();
            let mut renamed = imports
                .iter()
                .filter(|it| it.name.as_ref() != it.path.last());
            renamed.any(|import| self.resolve(around, &import.path, Namespace::Types) == wanted)
        })
    }

    /// Refuses any of the program's imports that leads nowhere.
    pub fn check_imports(&mut self) {
        for id in self.modules.ids() {
            if self.modules[id].is_library {
                continue;
            }
            for import in self.modules[id].imports.clone() {
                let mut namespaces = [Namespace::Types, Namespace::Values].into_iter();
                if namespaces.all(|namespace| self.resolve(id, &import.path, namespace).is_none()) {
                    let error = self.not_found(import.span, &import.path);
                    self.errors.push(error);
                }
            }
        }
    }

    fn follow(
        &mut self,
        module: ModuleId,
        segments: &[String],
        namespace: Namespace,
        trail: &mut Trail,
    ) -> Option<Definition> {
        let (last, leading) = segments.split_last()?;
        if leading.is_empty() {
            return self.in_scope(module, namespace, last, trail);
        }
        let owner = self.follow(module, leading, Namespace::Types, trail)?;
        self.within(owner, namespace, last, module, trail)
    }

    fn in_scope(
        &mut self,
        module: ModuleId,
        namespace: Namespace,
        name: &str,
        trail: &mut Trail,
    ) -> Option<Definition> {
        let around = self.with_blocks(module);
        let named = *around.last()?;
        match (namespace, name) {
            (Namespace::Types, "self") => return Some(Definition::Module(named)),
            (Namespace::Types, "super") => {
                return self.modules[named].parent.map(Definition::Module);
            }
            (Namespace::Types, "crate") => {
                return self.ancestors(module).last().map(Definition::Module);
            }
            _ => {}
        }
        let prelude = self.library_module("prelude");
        (around.into_iter())
            .find_map(|id| self.in_module(id, namespace, name, module, trail))
            .or_else(|| self.universal(namespace, name))
            .or_else(|| self.in_module(prelude, namespace, name, module, trail))
    }

    /// The primitive types and the crates, which every module sees.
    fn universal(&self, namespace: Namespace, name: &str) -> Option<Definition> {
        match name {
            _ if namespace == Namespace::Values => None,
            "std" | "core" => Some(Definition::Module(self.core())),
            "ironmate_machine" => Some(Definition::MachineCrate),
            _ => Definition::primitive(name)
                .or_else(|| self.crates.get(name).copied().map(Definition::Module)),
        }
    }

    fn within(
        &mut self,
        owner: Definition,
        namespace: Namespace,
        name: &str,
        asker: ModuleId,
        trail: &mut Trail,
    ) -> Option<Definition> {
        match owner {
            Definition::Module(module) if name == "super" => {
                self.modules[module].parent.map(Definition::Module)
            }
            Definition::Module(module) if module == self.core() && name == "f64" => {
                Some(Definition::Item(self.library_item("float::f64")))
            }
            Definition::Item(item) if name == "consts" && self.items[item].name.is("f64") => {
                Some(Definition::Module(self.library_module("consts")))
            }
            // `std::i32::MAX` is `i32::MAX`.
            Definition::Module(module) if module == self.core() => self
                .in_module(module, namespace, name, asker, trail)
                .or(Definition::primitive(name)),
            Definition::Module(module) => self.in_module(module, namespace, name, asker, trail),
            Definition::MachineCrate => (name == self.target.name().to_lowercase())
                .then(|| Definition::Module(self.builtins(self.target.family))),
            Definition::Item(item) => {
                let Syntax::Enum(variants) = &self.items[item].syntax else {
                    return None;
                };
                let position = variants.iter().position(|variant| variant.ident == name)?;
                Some(Definition::Variant(item, position))
            }
            _ => None,
        }
    }

    fn in_module(
        &mut self,
        id: ModuleId,
        namespace: Namespace,
        name: &str,
        asker: ModuleId,
        trail: &mut Trail,
    ) -> Option<Definition> {
        self.open(id);
        let module = &self.modules[id];
        let sees_private = module.is_library && self.modules[asker].is_library
            || self.ancestors(asker).any(|ancestor| ancestor == id);
        if let Some(binding) = module.names.get(&(namespace, name.to_owned())) {
            return (binding.is_public || sees_private).then_some(binding.definition);
        }
        let lookup = (id, namespace, name.to_owned());
        if trail.contains(&lookup) || trail.len() > MAX_IMPORT_CHAIN {
            return None;
        }
        let sees_builtins = self.package.is_lone_file && !module.is_block && !module.is_library;
        let (globs, named): (Vec<_>, Vec<_>) = (module.imports.iter())
            .filter(|import| import.is_public || sees_private)
            .filter(|import| import.name.as_ref().is_none_or(|imported| imported == name))
            .map(Rc::clone)
            .partition(|import| import.name.is_none());
        trail.push(lookup);
        let mut found = (named.iter()).find_map(|it| self.follow(id, &it.path, namespace, trail));
        // Searching globs for the names that start their own paths would take exponential time.
        if found.is_none() && self.universal(namespace, name).is_none() {
            found = globs.iter().find_map(|glob| {
                let owner = self.follow(id, &glob.path, Namespace::Types, trail)?;
                self.within(owner, namespace, name, id, trail)
            });
        }
        trail.pop();
        if found.is_none() && sees_builtins {
            return self.in_module(
                self.builtins(self.target.family),
                namespace,
                name,
                id,
                trail,
            );
        }
        found
    }

    /// One machine's half of `ironmate_machine`.
    fn builtins(&self, target: Target) -> ModuleId {
        self.library_module(&target.name().to_lowercase())
    }

    fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&id| self.modules[id].parent)
    }

    /// The blocks around a place, from the inside out, and then their module.
    fn with_blocks(&self, module: ModuleId) -> Vec<ModuleId> {
        let outer = |&id: &ModuleId| {
            self.modules[id]
                .parent
                .filter(|_| self.modules[id].is_block)
        };
        std::iter::successors(Some(module), outer).collect()
    }

    /// Why a path names nothing, with a rewrite if it names something of Rust's.
    pub fn not_found(&mut self, span: Span, segments: &[String]) -> Diagnostic {
        let path = segments.join("::");
        if let Some((what, rewrite)) = segments
            .iter()
            .rev()
            .find_map(|name| missing_from_std(name))
        {
            return Diagnostic::outside_subset(span, what, rewrite);
        }
        let first = segments.first().map_or("", String::as_str);
        if matches!(first, "std" | "core" | "alloc") {
            let message = format!("the guest's standard library has no `{path}`");
            return Diagnostic::new(span, message).help("write it in the program");
        }
        let other = match self.target.family {
            Target::Nova => Target::Cray,
            Target::Cray => Target::Nova,
        };
        let own = self.target.family;
        let mut has = |target| {
            let (module, asker) = (self.builtins(target), self.core());
            [Namespace::Types, Namespace::Values]
                .into_iter()
                .any(|namespace| {
                    (self.in_module(module, namespace, first, asker, &mut Trail::new())).is_some()
                })
        };
        if has(other) && !has(own) || segments.contains(&other.name().to_lowercase()) {
            let (theirs, ours) = (other.name(), self.target.name());
            return Diagnostic::new(
                span,
                format!("`{path}` is for the {theirs}, not the {ours}"),
            );
        }
        Diagnostic::new(span, format!("cannot find `{path}` here"))
    }
}

/// What a well-known name of Rust's stands for, and what a guest program uses instead.
pub fn missing_from_std(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "f32" => (
            "32-bit floats",
            "use `f64` on the Cray, and scaled integers on the Nova",
        ),
        "i128" | "u128" => ("128-bit integers", "keep the two halves in `u64`s"),
        "String" | "ToString" | "to_string" | "to_owned" | "format" | "to_uppercase"
        | "to_lowercase" => (
            "`String`s, which need a heap,",
            "use `&str`, or an array of `u8` and a length, or `print!` the parts",
        ),
        "Vec" | "VecDeque" | "BinaryHeap" | "vec" | "to_vec" | "concat" | "join" => (
            "collections on a heap",
            "use an array of the largest size and a count, and fill it with a `for` loop",
        ),
        "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet" | "collections" => (
            "collections on a heap",
            "index an array by the key, or search an array of pairs",
        ),
        "Box" | "Rc" | "Arc" => (
            "pointers to a heap",
            "keep the values in an array, and link them by index",
        ),
        "RefCell" => ("`RefCell`s", "use a `Cell`, or pass `&mut` to what changes"),
        "Drop" => (
            "destructors",
            "call a method where the value is finished with",
        ),
        "stdin" | "stdout" => ("files and streams", "use `get_char()` and `print!`"),
        _ => return None,
    })
}
