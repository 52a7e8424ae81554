//! Makes one assembly of those of the modules.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use sim_core::Source;

use super::{Commons, Unit};
use crate::assembler::{Claim, Errors, Problem};
use crate::{
    Assembly, AssemblyOptions, Image, ListingLine, MapKind, MapRow, ParcelAddress, Segment, Symbol,
    WordAddress,
};

/// `parts` has an assembly for each of `units`.
pub(super) fn program(
    units: &[Unit],
    mut parts: Vec<Assembly>,
    commons: &Commons,
    options: &AssemblyOptions,
    errors: &mut Errors,
) -> Assembly {
    let first = ParcelAddress::new(options.first_word().get().wrapping_mul(4));
    let image = Image::from_parts(
        segments(&parts, errors),
        start(units, &parts, errors).unwrap_or(first),
        console(units, &parts, errors),
        options.model.instruction_set(),
    );
    let rows = parts.iter().flat_map(|part| part.load_map.iter().cloned());
    let load_map: Vec<_> = rows.chain(commons.map_rows()).collect();
    let (sources, listing) = listing(&mut parts);
    Assembly {
        image,
        symbols: symbols(parts, &load_map),
        listing,
        sources,
        load_map,
        end: commons.end,
    }
}

/// Modules meet only in common blocks, where they may repeat one another's words.
fn segments(parts: &[Assembly], errors: &mut Errors) -> Vec<Segment> {
    let words = (parts.iter().enumerate())
        .flat_map(|(index, part)| (part.image.marked_words()).map(move |word| (word, index)));
    let mut words: Vec<_> = words.collect();
    words.sort_by_key(|&((address, ..), _)| address);
    let mut reported = FxHashSet::default();
    words.dedup_by(|&mut ((address, word, _), part), &mut (kept, keeper)| {
        if (address == kept.0 && word != kept.1 && reported.insert(part) && !errors.is_full())
            && let Some(place) = parts[part].place_of(address)
            && let Some(other) = parts[keeper].place_of(address)
        {
            errors.add(&place.into(), Problem::CommonOverlap(address, other));
        }
        address == kept.0
    });
    Segment::gather(words.into_iter().map(|(word, _)| word))
}

/// That of the first module with the strongest claim.
fn start(units: &[Unit], parts: &[Assembly], errors: &mut Errors) -> Option<ParcelAddress> {
    let claims: Vec<_> = units.iter().map(|unit| unit.object.claim()).collect();
    let winner = claims.iter().position_min_by_key(|(claim, _)| claim)?;
    for (claim, site) in &claims[winner + 1..] {
        if *claim == Claim::Directive {
            let (name, place) = ("START".to_owned(), claims[winner].1.place().clone());
            errors.add(site, Problem::Redefined { name, place });
        }
    }
    Some(parts[winner].image.start())
}

fn console(units: &[Unit], parts: &[Assembly], errors: &mut Errors) -> Option<WordAddress> {
    let mut consoles = (units.iter().zip(parts))
        .filter_map(|(unit, part)| Some((part.image.console()?, unit.object.console_site())));
    let (address, first) = consoles.next()?;
    for (_, site) in consoles.filter(|(other, _)| *other != address) {
        errors.add(&site, Problem::TwoConsoles(first.place().clone()));
    }
    Some(address)
}

/// Takes the lines of every part, and numbers their files anew.
fn listing(parts: &mut [Assembly]) -> (Arc<[Source]>, Vec<ListingLine>) {
    let mut sources: Vec<Source> = Vec::new();
    let mut by_path: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    let mut number = |source: &Source| {
        let namesakes = by_path.entry(source.path.clone()).or_default();
        let known = namesakes.iter().copied().find(|&n| sources[n] == *source);
        known.unwrap_or_else(|| {
            namesakes.push(sources.len());
            sources.push(source.clone());
            sources.len() - 1
        })
    };
    let mut listing = Vec::new();
    // The modules of a file share their sources.
    for file in parts.chunk_by_mut(|one, other| Arc::ptr_eq(&one.sources, &other.sources)) {
        let numbers: Vec<_> = file[0].sources.iter().map(&mut number).collect();
        for part in file {
            (part.listing.iter_mut()).for_each(|line| line.source = numbers[line.source]);
            listing.append(&mut part.listing);
        }
    }
    (sources.into(), listing)
}

/// An entry hides a common block of its name, and both hide the modules' other names.
fn symbols(parts: Vec<Assembly>, load_map: &[MapRow]) -> BTreeMap<String, Symbol> {
    let mut tables = parts.into_iter().map(|part| part.symbols);
    let mut symbols = tables.next().unwrap_or_default();
    let mut clashes = Vec::new();
    for (name, value) in tables.flatten() {
        if *symbols.entry(name.clone()).or_insert(value) != value {
            clashes.push(name);
        }
    }
    for name in clashes {
        symbols.remove(&name);
    }
    let shared =
        (load_map.iter()).filter(|row| row.kind != MapKind::Module && !row.name.is_empty());
    for row in shared.rev() {
        symbols.insert(row.name.clone(), row.address);
    }
    symbols
}
