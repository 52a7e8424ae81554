//! The values of a module's symbols, once its sections have addresses.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::assembler::expression::{Value, Values};
use crate::assembler::symbols::{MAX_CHAIN, Symbols};
use crate::assembler::{Errors, Imports, Problem, Site, Symbol};

/// A value that needs a section with no base, or a name that is not imported, is `Unplaced`.
pub struct Placed<'a> {
    symbols: &'a Symbols,
    bases: &'a [Option<u64>],
    imports: &'a Imports,
    /// The definitions that had to wait, with nothing for one that waits for the linker still.
    late: FxHashMap<&'a str, Option<Value>>,
}

impl<'a> Placed<'a> {
    pub fn new(
        symbols: &'a Symbols,
        bases: &'a [Option<u64>],
        imports: &'a Imports,
        errors: &mut Errors,
    ) -> Self {
        let mut placed = Self {
            symbols,
            bases,
            imports,
            late: FxHashMap::default(),
        };
        placed.resolve(errors);
        placed
    }

    /// Gives values to the definitions that were waiting.
    fn resolve(&mut self, errors: &mut Errors) {
        let mut waiting: Vec<_> = self.symbols.deferred().iter().collect();
        let mut waits_for: FxHashMap<&str, (String, &Site)> = FxHashMap::default();
        for _ in 0..MAX_CHAIN {
            for definition in std::mem::take(&mut waiting) {
                let name = definition.name.as_str();
                match definition.expression.evaluate(self) {
                    Ok(value) => _ = self.late.insert(name, Some(value)),
                    Err(Problem::Unplaced) => _ = self.late.insert(name, None),
                    Err(Problem::Undefined(other))
                        if self.symbols.place_of(&other).is_some() && !errors.is_lost(&other) =>
                    {
                        waits_for.insert(name, (other, &definition.site));
                        waiting.push(definition);
                    }
                    Err(problem) => {
                        errors.add(&definition.site, problem);
                        errors.lose(name);
                    }
                }
            }
        }
        // A circle is reported once, and not again for each name that depends on it.
        for definition in waiting.iter().rev() {
            let (mut chain, mut link) = (BTreeSet::new(), definition.name.as_str());
            while !errors.is_lost(link) && chain.insert(link) {
                let next = waits_for.get(link).map(|(next, _)| next.as_str());
                link = (next.filter(|next| !self.late.contains_key(next))).unwrap_or(link);
            }
            if !errors.is_lost(link) {
                let site = waits_for.get(link).map_or(&definition.site, |wait| wait.1);
                errors.add(site, Problem::Circular(link.to_owned()));
            }
            chain.into_iter().for_each(|link| errors.lose(link));
        }
    }

    /// The module's own symbols that have values.
    pub fn public(&self) -> BTreeMap<String, Symbol> {
        let symbol = |name: &String| Some((name.clone(), self.value(name).ok()?.to_symbol()?));
        self.symbols.names().filter_map(symbol).collect()
    }
}

impl Values for Placed<'_> {
    fn symbols(&self) -> &Symbols {
        self.symbols
    }

    fn locate(&self, value: Value) -> Value {
        self.bases[value.section.index()].map_or(value, |base| value.based(base))
    }

    fn value(&self, name: &str) -> Result<Value, Problem> {
        let value = if let Some(value) = self.symbols.get(name) {
            Some(self.locate(value))
        } else if let Some(&value) = self.late.get(name) {
            value
        } else if self.symbols.is_external(name) {
            self.imports.symbols.get(name).map(|&symbol| symbol.into())
        } else {
            return Err(Problem::Undefined(name.to_owned()));
        };
        value.ok_or(Problem::Unplaced)
    }
}
