//! A guest Rust program of several files.

use std::fs;

use super::Folder;

const MAIN: &str = "mod shapes;
    fn main() { println!(\"{} {}\", shapes::round::sides(), include_str!(\"../name.txt\")); }";

fn project() -> Folder {
    let folder = Folder::new();
    fs::create_dir_all(folder.0.path().join("game/src/shapes")).unwrap();
    folder
        .with("game/src/main.rs", MAIN)
        .with("game/src/shapes.rs", "\u{feff}pub mod round;\r\n")
        .with("game/src/shapes/round.rs", "pub fn sides() -> u8 { 1 }")
        .with("game/name.txt", "circle")
}

#[test]
fn modules_and_data_are_read_from_the_folder() {
    for program in ["game", "game/src/main.rs", "game --machine xmp48"] {
        let said = project().run(&format!("run {program}")).ok();
        assert_eq!(said.stdout.trim_end(), "1 circle");
    }
}

#[test]
fn a_fault_in_the_library_names_the_module_that_called_it() {
    let source = "pub fn sides() -> u8 {\n[1u8].get(9).copied().expect(\"no ninth\") }";
    let said = project()
        .with("game/src/shapes/round.rs", source)
        .run("run game");
    said.ends(3, "round.rs:2: guest fault: panicked: expect(\"no ninth\")");
}

#[test]
fn what_is_missing_or_outside_the_folder_is_refused() {
    project().run("run game/src/shapes").ends(2, "no main.rs");
    for (source, cause) in [
        ("mod square;", "src/shapes/square.rs`"),
        (
            "#[path = \"../../primes.rs\"] mod round;",
            "outside the program's folder",
        ),
        ("#[path = \"shapes.rs\"] mod round;", "contains itself"),
    ] {
        project()
            .with("game/src/shapes.rs", source)
            .run("run game")
            .ends(2, cause);
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_folder() {
    let folder = project();
    let link = folder.0.path().join("game/name.txt");
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("../primes.rs", link).unwrap();
    folder
        .run("run game")
        .ends(2, "outside the program's folder");
}
