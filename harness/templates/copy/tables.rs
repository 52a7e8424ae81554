//! Keeps tables/, which `ironmate` reads, in step with the host code that computes the tables.

use std::fs;

#[test]
fn the_stored_tables_are_current() {
    let mut renewed = Vec::new();
    for table in the_engine::generated_tables() {
        let path = format!("tables/{}.txt", table.name);
        let text: String = table.words.iter().map(|word| format!("{word}\n")).collect();
        let stored = fs::read_to_string(&path).unwrap_or_default();
        // The book is Ironmate's own.
        if table.name != "BOOK_TREE" && !stored.lines().eq(text.lines()) {
            fs::write(&path, text).unwrap();
            renewed.push(path);
        }
    }
    assert!(
        renewed.is_empty(),
        "{renewed:?} were stale, and are renewed"
    );
}
