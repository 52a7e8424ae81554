//! Listings: each line of assembly source beside its address and what it became, in octal.

use std::collections::BTreeMap;

use super::AssemblySource;
use crate::Family;

/// For each file and line number, the address and contents of every word or instruction that it made.
type Rows = BTreeMap<(usize, usize), Vec<String>>;

/// The listing of a source, if it assembles.
pub(super) fn of(family: Family, source: &AssemblySource) -> Option<String> {
    let (mut rows, files) = match family {
        Family::Nova => (nova_rows(&source.nova()?), source.files.clone()),
        Family::Cray => source
            .cray()
            .map(|it| (cray_rows(&it), it.sources().to_vec()))?,
    };
    let width = rows.values().flatten().map(String::len).max().unwrap_or(0);
    let mut listing = String::new();
    for (index, file) in files.iter().enumerate() {
        if index > 0 {
            listing += &format!("\n{}\n", file.path);
        }
        for (number, text) in (1..).zip(file.text.lines()) {
            let mut made = rows
                .remove(&(index, number))
                .unwrap_or_default()
                .into_iter();
            let first = made.next().unwrap_or_default();
            listing += format!("{number:6} {first:width$}  {text}").trim_end();
            listing.push('\n');
            listing.extend(made.map(|row| format!("{:6} {row}\n", "")));
        }
    }
    Some(listing)
}

fn nova_rows(assembly: &sim_nova::Assembly) -> Rows {
    let mut rows = Rows::new();
    for line in assembly.listing() {
        let words = (line.address.value()..).zip(&line.words);
        let made = words.map(|(address, word)| format!(" {address:05o} {word:06o}"));
        rows.entry((0, line.line)).or_default().extend(made);
    }
    rows
}

fn cray_rows(assembly: &sim_cray::Assembly) -> Rows {
    let mut rows = Rows::new();
    for line in assembly.listing() {
        let made = rows.entry((line.source, line.line)).or_default();
        for (offset, parcels) in (0..).zip(line.parcels.chunks(4)) {
            let address = match line.address {
                Some(instruction) => instruction.offset(4 * offset).to_string(),
                None => format!("{} ", line.word.offset(offset)),
            };
            let octal: String = parcels.iter().map(|bits| format!(" {bits:06o}")).collect();
            made.push(format!("{address:>9}{octal}"));
        }
    }
    rows
}
