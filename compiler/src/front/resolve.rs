//! What a path names.

use super::modules::{Binding, Import, ItemId, ModuleId, Modules, Namespace, Scope, Syntax};
use super::parse::span;
use super::types::Integer;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Intrinsic;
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
    Integer(Integer),
    /// The index type by its own name, whose `MIN` and `MAX` are those of the machine's registers.
    Int,
    Builtin(Builtin),
}

/// The names of `ironmate_machine` that the compiler itself gives a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Table,
    Generated,
    Device,
    Lanes,
    Vector,
    Shared,
    SharedTable,
    Semaphore,
    /// The trait, as in `Default::default()`.
    Default,
    Print,
    AddressOf,
    TicksPerSecond,
    Intrinsic(Intrinsic),
}

pub fn builtins(target: Target) -> impl Iterator<Item = ((Namespace, String), Binding)> {
    use Namespace::{Types, Values};
    let builtin = Definition::Builtin;
    let intrinsic = |intrinsic| builtin(Builtin::Intrinsic(intrinsic));
    let mut names = vec![
        (Types, "Int", Definition::Int),
        (
            Types,
            "Widest",
            Definition::Integer(Integer::widest(target)),
        ),
        (Types, "Table", builtin(Builtin::Table)),
        (Values, "Table", builtin(Builtin::Table)),
        (Types, "Generated", builtin(Builtin::Generated)),
        (Values, "print", builtin(Builtin::Print)),
        (Values, "put_char", intrinsic(Intrinsic::PutChar)),
        (Values, "get_char", intrinsic(Intrinsic::GetChar)),
        (Values, "char_waiting", intrinsic(Intrinsic::CharWaiting)),
    ];
    names.extend(match target {
        Target::Nova => vec![
            (Types, "Device", builtin(Builtin::Device)),
            (Values, "Device", builtin(Builtin::Device)),
            (Values, "address_of", builtin(Builtin::AddressOf)),
            (Values, "TICKS_PER_SECOND", builtin(Builtin::TicksPerSecond)),
            (Values, "ticks", intrinsic(Intrinsic::Clock)),
            (Values, "switches", intrinsic(Intrinsic::Switches)),
        ],
        Target::Cray => vec![
            (Types, "Lanes", builtin(Builtin::Lanes)),
            (Types, "Vector", builtin(Builtin::Vector)),
            (Types, "Shared", builtin(Builtin::Shared)),
            (Types, "SharedTable", builtin(Builtin::SharedTable)),
            (Types, "Semaphore", builtin(Builtin::Semaphore)),
            (Values, "clock", intrinsic(Intrinsic::Clock)),
            (Values, "cpu_number", intrinsic(Intrinsic::CpuNumber)),
        ],
    });
    names.into_iter().map(|(namespace, name, definition)| {
        (
            (namespace, name.to_owned()),
            Binding {
                definition,
                is_public: name != "Widest",
            },
        )
    })
}

/// The lookups in progress, since imports may form cycles.
type Trail = Vec<(ModuleId, Namespace, String)>;

/// No real program re-exports a name through more modules than this.
const MAX_IMPORT_CHAIN: usize = 64;

impl Modules {
    /// Looks up a path from the crates' roots, such as `my_crate::main`.
    pub fn find(&self, path: &str, namespace: Namespace) -> Option<Definition> {
        let (module, name) = path.rsplit_once("::")?;
        let segments: Vec<String> = module.split("::").map(str::to_owned).collect();
        match self.follow(
            self.builtins,
            &segments,
            Namespace::Types,
            &mut Trail::new(),
        )? {
            Definition::Module(module) => self.lookup(module, namespace, name),
            _ => None,
        }
    }

    /// Looks up one name as code in `module` would.
    pub fn lookup(&self, module: ModuleId, namespace: Namespace, name: &str) -> Option<Definition> {
        self.in_scope(module, namespace, name, &mut Trail::new())
    }

    /// Resolves a path as far as modules take it. If it goes on into a type, as `Board::new`
    /// does, the answer is that type and the name of its member.
    pub fn resolve(
        &self,
        scope: Scope,
        path: &syn::Path,
        namespace: Namespace,
    ) -> Result<(Definition, Option<String>)> {
        let segments: Vec<String> = path.segments.iter().map(|s| s.ident.to_string()).collect();
        let follow = |segments: &[String], namespace| match (segments, scope.self_type) {
            ([only], Some(ty)) if only == "Self" => Some(Definition::Item(ty)),
            _ => self.follow(scope.module, segments, namespace, &mut Trail::new()),
        };
        if let Some(definition) = follow(&segments, namespace) {
            return Ok((definition, None));
        }
        if let Some((member, owner)) = segments.split_last()
            && let Some(owner) = follow(owner, Namespace::Types)
            && !matches!(owner, Definition::Module(_) | Definition::MachineCrate)
        {
            return Ok((owner, Some(member.clone())));
        }
        Err(self.not_found(span(scope.file, path), &segments))
    }

    pub fn resolve_whole(
        &self,
        scope: Scope,
        path: &syn::Path,
        namespace: Namespace,
    ) -> Result<Definition> {
        match self.resolve(scope, path, namespace)? {
            (definition, None) => Ok(definition),
            (_, Some(member)) => Err(self.not_found(span(scope.file, path), &[member])),
        }
    }

    /// Refuses any import that leads nowhere.
    pub fn check_imports(&mut self) {
        for (id, module) in self.modules.iter() {
            for Import { path, span, .. } in &module.imports {
                let found = |namespace| self.follow(id, path, namespace, &mut Trail::new());
                if found(Namespace::Types)
                    .or_else(|| found(Namespace::Values))
                    .is_none()
                {
                    let error = self.not_found(*span, path);
                    self.errors.push(error);
                }
            }
        }
    }

    fn follow(
        &self,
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
        self.member(owner, namespace, last, module, trail)
    }

    fn in_scope(
        &self,
        module: ModuleId,
        namespace: Namespace,
        name: &str,
        trail: &mut Trail,
    ) -> Option<Definition> {
        let mut around = self.ancestors(module);
        let named = around.find(|&id| !self.modules[id].is_block)?;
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
        let blocks = self.ancestors(module).take_while(|&id| id != named);
        blocks
            .chain([named])
            .find_map(|id| self.in_module(id, namespace, name, module, trail))
            .or_else(|| {
                self.universal(name)
                    .filter(|_| namespace == Namespace::Types)
            })
    }

    fn universal(&self, name: &str) -> Option<Definition> {
        match name {
            "bool" => Some(Definition::Bool),
            "Default" => Some(Definition::Builtin(Builtin::Default)),
            "ironmate_machine" => Some(Definition::MachineCrate),
            _ => Integer::named(name)
                .map(Definition::Integer)
                .or_else(|| self.crates.get(name).copied().map(Definition::Module)),
        }
    }

    fn member(
        &self,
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
            Definition::Module(module) => self.in_module(module, namespace, name, asker, trail),
            Definition::MachineCrate => (name == self.target.name().to_lowercase())
                .then_some(Definition::Module(self.builtins)),
            Definition::Item(item) if namespace == Namespace::Values => {
                let Syntax::Enum(syntax) = &*self.items[item].syntax else {
                    return None;
                };
                let position = syntax
                    .variants
                    .iter()
                    .position(|variant| variant.ident == name)?;
                Some(Definition::Variant(item, position))
            }
            _ => None,
        }
    }

    fn in_module(
        &self,
        id: ModuleId,
        namespace: Namespace,
        name: &str,
        asker: ModuleId,
        trail: &mut Trail,
    ) -> Option<Definition> {
        let module = &self.modules[id];
        let sees_private = self.ancestors(asker).any(|ancestor| ancestor == id);
        if let Some(binding) = module.names.get(&(namespace, name.to_owned())) {
            return (binding.is_public || sees_private).then_some(binding.definition);
        }
        let lookup = (id, namespace, name.to_owned());
        if trail.contains(&lookup) || trail.len() > MAX_IMPORT_CHAIN {
            return None;
        }
        trail.push(lookup);
        let visible = || {
            module
                .imports
                .iter()
                .filter(|import| import.is_public || sees_private)
        };
        let mut found = visible()
            .filter(|import| import.name.as_deref() == Some(name))
            .find_map(|import| self.follow(id, &import.path, namespace, trail));
        // Searching globs for the names that start their own paths would take exponential time.
        if found.is_none() && !self.is_root_name(namespace, name) {
            found = visible()
                .filter(|import| import.name.is_none())
                .find_map(|glob| {
                    let owner = self.follow(id, &glob.path, Namespace::Types, trail)?;
                    self.member(owner, namespace, name, id, trail)
                });
        }
        trail.pop();
        if found.is_none() && self.has_prelude && !module.is_block && id != self.builtins {
            return self.in_module(self.builtins, namespace, name, id, trail);
        }
        found
    }

    fn is_root_name(&self, namespace: Namespace, name: &str) -> bool {
        namespace == Namespace::Types && self.universal(name).is_some()
    }

    fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&id| self.modules[id].parent)
    }

    fn not_found(&self, span: Span, segments: &[String]) -> Diagnostic {
        let outside = |what: &str, rewrite: &str| Diagnostic::outside_subset(span, what, rewrite);
        let first = segments.first().map_or("", String::as_str);
        let other = if self.target == Target::Nova {
            Target::Cray
        } else {
            Target::Nova
        };
        let is_the_others = builtins(other).any(|((_, name), _)| name == first)
            && !builtins(self.target).any(|((_, name), _)| name == first);
        match first {
            "f32" | "f64" => outside("floating-point numbers", "use scaled integers"),
            "str" | "String" | "char" => outside(
                "strings",
                "keep characters in a `Table<Int, N>`, or `print` a literal",
            ),
            "Vec" | "Box" => outside("heap allocations", "use a `Table<T, N>` and a count"),
            "Option" | "Some" | "None" | "Result" | "Ok" | "Err" => outside(
                "enums with data",
                "set one value aside to mean none, or add a `bool`",
            ),
            "std" | "core" | "alloc" => outside(
                "the standard library's items",
                "write the function in the program",
            ),
            _ if is_the_others || segments.contains(&other.name().to_lowercase()) => {
                let path = segments.join("::");
                let (theirs, ours) = (other.name(), self.target.name());
                Diagnostic::new(
                    span,
                    format!("`{path}` is for the {theirs}, not the {ours}"),
                )
            }
            _ => Diagnostic::new(span, format!("cannot find `{}` here", segments.join("::"))),
        }
    }
}
