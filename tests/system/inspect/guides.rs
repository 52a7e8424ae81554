//! The page on debugging. `tests/figures` runs its examples.

use crate::support::{ironmate, stdout};

#[test]
fn the_page_on_debugging_has_every_command() {
    let page = include_str!("../../../docs/debugging.md");
    let help = stdout(ironmate("debug programs/echo.sr --quiet").write_stdin("help"));
    let commands: Vec<_> = help
        .lines()
        .skip(2)
        .take_while(|line| !line.is_empty())
        .collect();
    assert!(commands.len() > 20);
    for line in commands {
        let name = line.split(' ').next().unwrap();
        assert!(page.contains(&format!("`{name}")), "{name}");
    }
}
