//! What the functions of a program share: one another, constant data, and the names of regions.

use std::collections::BTreeMap;

use crate::diagnostic::Result;
use crate::front::constant::{self, Words};
use crate::front::declarations::Declarations;
use crate::front::modules::{ItemId, Namespace};
use crate::front::resolve::Definition;
use crate::front::types::Type;
use crate::ir::{FunctionId, Global, GlobalId, Id, IdVec, Region, Storage};
use crate::source::Span;
use crate::target::Target;

pub struct Linkage {
    pub main: ItemId,
    /// Every function that has been asked for, in the order of their ids.
    pub wanted: Vec<ItemId>,
    pub globals: IdVec<GlobalId, Global>,
    /// The runtime's function behind `print`.
    pub print_text: ItemId,
    target: Target,
    functions: BTreeMap<ItemId, FunctionId>,
    pub constants: BTreeMap<ItemId, GlobalId>,
    texts: BTreeMap<String, GlobalId>,
    field_regions: BTreeMap<(ItemId, usize), Region>,
    regions: u32,
}

impl Linkage {
    pub fn new(declarations: &Declarations, main: ItemId) -> Self {
        let modules = &declarations.modules;
        let Some(Definition::Item(print_text)) =
            modules.lookup(modules.builtins, Namespace::Values, "print_text")
        else {
            unreachable!("the prelude defines it")
        };
        Self {
            main,
            wanted: Vec::new(),
            globals: IdVec::default(),
            print_text,
            target: declarations.target(),
            functions: BTreeMap::new(),
            constants: BTreeMap::new(),
            texts: BTreeMap::new(),
            field_regions: BTreeMap::new(),
            regions: 0,
        }
    }

    pub fn function(&mut self, item: ItemId) -> FunctionId {
        *self.functions.entry(item).or_insert_with(|| {
            self.wanted.push(item);
            FunctionId::from_index(self.wanted.len() - 1)
        })
    }

    pub fn add_global(
        &mut self,
        name: String,
        span: Span,
        words: u32,
        storage: Storage,
    ) -> GlobalId {
        // Something of no size still needs an address of its own.
        self.globals.push(Global {
            name,
            span,
            words: words.max(1),
            storage,
            fields: Vec::new(),
        })
    }

    pub fn add_constant(
        &mut self,
        name: String,
        span: Span,
        ty: &Type,
        values: &Words,
    ) -> Result<GlobalId> {
        let mut types = Vec::new();
        constant::for_each_scalar(ty, &mut |scalar| {
            types.push(scalar.register(self.target, span));
        });
        let words = types
            .into_iter()
            .zip(values)
            .map(|(ty, &value)| constant::machine_word(value, ty?, span));
        let mut words = words.collect::<Result<Vec<_>>>()?;
        words.resize(words.len().max(1), 0);
        Ok(self.add_global(name, span, ty.words(), Storage::Constant(words)))
    }

    /// Text as `print_text` takes it: a character in each word, and then a zero.
    pub fn text(&mut self, text: &str, span: Span) -> GlobalId {
        if let Some(&global) = self.texts.get(text) {
            return global;
        }
        let characters = text.replace('\n', "\r\n").replace('\0', "") + "\0";
        let words: Vec<_> = characters.bytes().map(i64::from).collect();
        let name = format!("runtime::text{}", self.texts.len());
        let global = self.add_global(name, span, words.len() as u32, Storage::Constant(words));
        self.texts.insert(text.to_owned(), global);
        global
    }

    pub fn field_region(&mut self, owner: ItemId, position: usize) -> Region {
        let fresh = self.new_region();
        *self.field_regions.entry((owner, position)).or_insert(fresh)
    }

    pub fn new_region(&mut self) -> Region {
        self.regions += 1;
        Region::Named(self.regions)
    }
}
