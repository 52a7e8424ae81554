//! The core library and the built-ins, which are guest Rust in the crate's `library` folder.
//!
//! A module is parsed when a name is first looked up in it, so a program pays only for what it
//! uses. Each `impl` of a trait is therefore in the module of that trait, or of its type.

use super::{Binding, ItemId, Module, ModuleId, Modules, Namespace};
use crate::front::parse;
use crate::front::resolve::Definition;
use crate::front::types::Integer;
use crate::ir::Id;
use crate::source::FileId;

macro_rules! sources {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../library/", $name, ".rs")))),*]
    };
}

const SOURCES: &[(&str, &str)] = sources!(
    "runtime" "nova" "cray" "prelude" "intrinsics" "adapters" "array" "bits" "character" "clone"
    "cmp" "convert" "default" "fmt" "hash" "iter" "marker" "mem" "multiword" "num" "ops" "option"
    "range" "result" "slice" "str" "cell" "error" "arch" "consts" "decimal" "float" "lanes" "math"
);

impl Modules<'_> {
    /// The root of `core`, which is also `std`.
    pub fn core(&self) -> ModuleId {
        ModuleId::from_index(0)
    }

    pub(super) fn mount_library(&mut self) {
        let library = |path: &str, parent, unread| Module {
            is_library: true,
            unread,
            ..Module::new(path.to_owned(), FileId::default(), parent)
        };
        let core = self.modules.push(library("core", None, None));
        for &(name, source) in SOURCES {
            let path = match name {
                "runtime" => name.to_owned(),
                _ => format!("core::{name}"),
            };
            let module = self.modules.push(library(&path, Some(core), Some(source)));
            self.define(core, name, Definition::Module(module), true);
        }
        let runtime = self.library_module("runtime");
        let widest = Definition::Integer(Integer::widest(self.target));
        self.define(runtime, "Int", Definition::Int, true);
        self.define(runtime, "Widest", widest, false);
        self.open(runtime);
    }

    fn define(&mut self, module: ModuleId, name: &str, definition: Definition, is_public: bool) {
        let binding = Binding {
            definition,
            is_public,
        };
        let names = &mut self.modules[module].names;
        names.insert((Namespace::Types, name.to_owned()), binding);
    }

    pub fn library_module(&self, name: &str) -> ModuleId {
        let position = SOURCES.iter().position(|source| source.0 == name);
        ModuleId::from_index(1 + position.expect("the library has this module"))
    }

    /// An item that the compiler itself calls for, such as `iter::Iterator::next`.
    pub fn library_item(&mut self, path: &str) -> ItemId {
        let mut segments = path.split("::");
        let module = self.library_module(segments.next().unwrap_or_default());
        let name = segments.next().unwrap_or_default();
        let namespace = match name.starts_with(char::is_uppercase) || name == "f64" {
            true => Namespace::Types,
            false => Namespace::Values,
        };
        let found = match self.lookup(module, namespace, name) {
            Some(Definition::Item(item)) => {
                segments.try_fold(item, |it, name| self.member(it, name))
            }
            _ => None,
        };
        found.unwrap_or_else(|| unreachable!("the library defines `{path}`"))
    }

    /// Reads a library module, unless that has been done.
    pub fn open(&mut self, module: ModuleId) {
        let Some(source) = self.modules[module].unread.take() else {
            return;
        };
        let path = format!("{}.rs", self.modules[module].path.replace("::", "/"));
        let (file, syntax) = parse::library(&path, source, self.sources);
        self.modules[module].file = file;
        let declared = self.declare_all(module, syntax.items, None);
        declared.expect("the library names no other file");
    }

    /// The functions and constants of this name in traits and inherent `impl` blocks. Any of the
    /// library modules in `homes` that has one is read first.
    pub fn associated(&mut self, name: &str, homes: &[&str]) -> Vec<ItemId> {
        let declares_it = |source: &str| {
            source.match_indices(name).any(|(at, _)| {
                (source[..at].ends_with("fn ") || source[..at].ends_with("const "))
                    && source[at + name.len()..].starts_with(['(', '<', ':'])
            })
        };
        for home in homes {
            let module = self.library_module(home);
            if self.modules[module].unread.is_some_and(declares_it) {
                self.open(module);
            }
        }
        self.associated.get(name).cloned().unwrap_or_default()
    }
}
