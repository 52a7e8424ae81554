//! The linker, for programs of CAL alone.
//!
//! It places the modules in order, each on an instruction-buffer boundary, and the common blocks
//! after them. That gives every entry its value, with which each module makes its words.

mod commons;
mod merge;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use crate::assembler::{Errors, Object, Problem, Site};
use crate::{Assembly, AssemblyError, AssemblyOptions, Imports, Module, Symbol, WordAddress};
use commons::Commons;

/// Makes one program of modules, which were read for the machine of these options.
///
/// ```
/// use sim_cray::{AssemblyOptions, link, modules};
///
/// let text = " IDENT MAIN\n EXT DONE\n J DONE\n END\n IDENT TAIL\n ENTRY DONE\nDONE EX\n END\n";
/// let source = sim_core::Source { path: "two.cal".into(), text: text.into() };
/// let options = AssemblyOptions::default();
/// let program = link(&modules(&source, &options)?, &options)?;
/// let names: Vec<_> = program.load_map().iter().map(|row| &row.name).collect();
/// assert_eq!(names, ["MAIN", "TAIL", "DONE"]);
/// # Ok::<(), sim_cray::AssemblyError>(())
/// ```
///
/// # Errors
/// If an external name has no entry or two, or the program does not fit.
pub fn link(modules: &[Module], options: &AssemblyOptions) -> Result<Assembly, AssemblyError> {
    let units = place(modules, options)?;
    Errors::gather(|errors| {
        let code_end = units.iter().map(|unit| unit.end).max().unwrap_or(0);
        let commons = Commons::allocate(&units, code_end, options, errors)?;
        let mut imports = commons.imports();
        let faulty = add_entries(&units, &mut imports, errors);
        explain_missing_entries(&units, &imports, errors);
        let assemble =
            |unit: &Unit| (unit.object).assemble(unit.origin, unit.floor, &imports, errors);
        let parts: Vec<_> = units.iter().map(assemble).collect();
        // Had the fault of such an entry been any other, its module would have reported it.
        if errors.is_empty() {
            for (name, site) in faulty {
                errors.add(site, Problem::ExternalEntry(name.to_owned()));
            }
        }
        let parts = parts.into_iter().collect::<Option<_>>()?;
        Some(merge::program(&units, parts, &commons, options, errors))
    })
}

/// A module in its place.
struct Unit<'m> {
    object: &'m Object,
    origin: WordAddress,
    /// The lowest word that it may take with `ORG`.
    floor: WordAddress,
    end: u32,
}

fn place<'m>(
    modules: &'m [Module],
    options: &AssemblyOptions,
) -> Result<Vec<Unit<'m>>, AssemblyError> {
    let set = options.model.instruction_set();
    let (mut origin, mut floor) = (options.first_word(), options.origin.unwrap_or_default());
    let mut units = Vec::new();
    for module in modules {
        let object = module.at(origin)?;
        let end = object.end(origin);
        let mut errors = Errors::default();
        if object.instruction_set() != set {
            errors.add(object.site(), Problem::OtherMachine);
        } else if end > set.mode().address_space().into() {
            errors.add(object.site(), Problem::TooLarge);
        }
        errors.into_result()?;
        let end = end as u32;
        units.push(Unit {
            object,
            origin,
            floor,
            end,
        });
        let next = end.max(origin.get());
        origin = WordAddress::new(next.next_multiple_of(options.model.buffer_words()));
        floor = WordAddress::new(next);
    }
    Ok(units)
}

/// Adds the value of every entry to `imports`, and returns those entries that have none.
fn add_entries<'m>(
    units: &[Unit<'m>],
    imports: &mut Imports,
    errors: &mut Errors,
) -> Vec<(&'m str, &'m Site)> {
    let (mut entries, mut faulty) = (BTreeMap::new(), Vec::new());
    for unit in units
        .iter()
        .filter(|unit| !unit.object.entries().is_empty())
    {
        let symbols = unit.object.symbols(unit.origin, imports);
        for (name, site) in unit.object.entries() {
            let value = symbols.get(name).copied().unwrap_or_else(|| {
                faulty.push((name.as_str(), site));
                Symbol::Word(unit.origin)
            });
            match entries.entry(name) {
                Entry::Vacant(entry) => _ = entry.insert((value, site)),
                Entry::Occupied(first) => {
                    let (name, place) = (name.clone(), first.get().1.place().clone());
                    errors.add(site, Problem::Redefined { name, place });
                }
            }
        }
    }
    let values = (entries.into_iter()).map(|(name, (value, _))| (name.clone(), value));
    imports.symbols.extend(values);
    faulty
}

/// Points out the label that an external name was probably meant for.
fn explain_missing_entries(units: &[Unit], imports: &Imports, errors: &mut Errors) {
    let mut missing = BTreeSet::new();
    for (name, site) in units.iter().flat_map(|unit| unit.object.externals()) {
        if imports.symbols.contains_key(name) || !missing.insert(name) {
            continue;
        }
        if missing.len() > AssemblyError::MAX_DIAGNOSTICS {
            return;
        }
        if let Some(place) = units.iter().find_map(|unit| unit.object.place_of(name)) {
            let (name, place) = (name.to_owned(), place.clone());
            errors.add(site, Problem::NotAnEntry { name, place });
        }
    }
}
