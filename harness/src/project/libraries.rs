//! The guest libraries: as the guest compiler reads them, and as crates beside a user's project.

use std::collections::BTreeMap;

use include_dir::Dir;
use itertools::Itertools;

/// The guest crates that every engine may use.
pub(crate) static LIBRARIES: [(&str, &Dir); 3] = [
    ("ironmate_bitboard", &ironmate_bitboard::SOURCES),
    ("ironmate_protocol", &ironmate_protocol::SOURCES),
    ("ironmate_book", &ironmate_book::SOURCES),
];

/// Each crate that is written out: its folder, its source, and the folders of those that it uses.
static CRATES: [(&str, &Dir, &[&str]); 4] = [
    (
        "bitboard",
        &ironmate_bitboard::SOURCES,
        &["book", "machine", "protocol"],
    ),
    ("book", &ironmate_book::SOURCES, &["machine"]),
    ("machine", &ironmate_machine::SOURCES, &[]),
    ("protocol", &ironmate_protocol::SOURCES, &["machine"]),
];

const README: &str = "\
These are Ironmate's guest libraries, for an editor and for `cargo test`. `ironmate` compiles
against its own copy, so a change here does not reach the simulated machine.

They are under the MIT licence or the Apache licence 2.0, at your choice.
";

/// The path and text of each file in an embedded folder.
pub(crate) fn text_files(folder: &'static Dir) -> Vec<(&'static str, &'static str)> {
    let here = (folder.files()).filter_map(|f| Some((f.path().to_str()?, f.contents_utf8()?)));
    here.chain(folder.dirs().flat_map(text_files)).collect()
}

/// The `Cargo.toml` of the crate `name`, and the libraries, which then need no registry.
pub(super) fn written_out(name: &str, dependencies: &[&str]) -> BTreeMap<String, String> {
    let mut files = BTreeMap::from([("libraries/README.md".into(), README.into())]);
    for (folder, sources, uses) in CRATES {
        let manifest = cargo_toml(&format!("ironmate-{folder}"), "..", uses);
        files.insert(format!("libraries/{folder}/Cargo.toml"), manifest);
        for (path, text) in text_files(sources) {
            let text = match (folder, path) {
                ("book", "text.rs") => laid_out_book(),
                ("book", "lib.rs") => standalone(&text.replace("Book, BookError, ", "")),
                _ => standalone(text),
            };
            files.insert(format!("libraries/{folder}/src/{path}"), text);
        }
    }
    let mut manifest = cargo_toml(name, "libraries", &CRATES.map(|(folder, ..)| folder));
    manifest.extend(dependencies.iter().map(|line| format!("{line}\n")));
    manifest += "\n# Tests search, which is slow unoptimised.\n[profile.dev]\nopt-level = 1\n";
    manifest += "\n# This crate is no part of any workspace around it.\n[workspace]\n";
    files.insert("Cargo.toml".into(), manifest);
    files
}

fn cargo_toml(name: &str, libraries: &str, uses: &[&str]) -> String {
    let mut text = format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false\n\n\
         [dependencies]\n"
    );
    let line = |used| format!("ironmate-{used} = {{ path = \"{libraries}/{used}\" }}\n");
    text.extend(uses.iter().map(line));
    text
}

/// A source file of ours without what ties it to our workspace: the items that embed the crate's
/// source and manifests, and the modules of tests that lie outside `src`.
pub(crate) fn standalone(source: &str) -> String {
    let embeds = |item: &&str| item.contains("include_dir!") || item.contains("const MANIFEST");
    let kept = source.split("\n\n").filter(|item| !embeds(item));
    let kept = kept.format("\n\n").to_string();
    let mut lines = Vec::from_iter(kept.lines());
    let is_test_path = |line: &&str| line.starts_with("#[path") && line.contains("/unit-tests/");
    while let Some(at) = lines.iter().position(is_test_path) {
        // `#[cfg(test)]` stands above the path, and `mod` below it.
        lines.drain(at - 1..=at + 1);
    }
    format!("{}\n", lines.join("\n").trim_end())
}

/// Stands in for the book's reader, which needs a chess library: the tree that it would build.
fn laid_out_book() -> String {
    let words = ironmate_book::generated_table().words;
    let rows = (words.chunks(12)).map(|row| format!("        {},", row.iter().format(", ")));
    format!(
        "//! The built-in book, laid out as a tree.

use ironmate_machine::host::GeneratedWords;

/// The built-in book's tree, for the guest compiler.
pub fn generated_table() -> GeneratedWords {{
    let words = built_in_tree().map(i64::from).to_vec();
    GeneratedWords {{ name: \"BOOK_TREE\", words }}
}}

pub(crate) fn built_in_tree() -> [i16; crate::format::WORDS] {{
    [
{}
    ]
}}
",
        rows.format("\n")
    )
}
