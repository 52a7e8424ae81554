//! What the tests share.

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use ironmate::program::SymbolMap;
use ironmate::rom::Rom;
use ironmate::{Config, Engine, Family, Machine};
use ironmate_compiler::{Options, Package, Target, compile};
use proptest::test_runner::{Config as Proptest, RngSeed};
use serde_json::Value;

pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data")
        .join(name)
}

pub fn seeded(cases: u32) -> Proptest {
    Proptest {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Proptest::default()
    }
}

/// The name of every engine.
pub fn engines() -> impl Iterator<Item = &'static str> {
    Engine::all().iter().map(Engine::name)
}

/// The same but for Ostrich 75, which does not deepen: it picks one tree to suit its limit.
pub fn deepening_engines() -> impl Iterator<Item = &'static str> {
    engines().filter(|&name| name != "ostrich75")
}

/// One figure for an engine on the Nova, and another for one on the X-MP.
pub fn by_family<T>(engine: &str, nova: T, cray: T) -> T {
    match config(engine).engine().family() {
        Family::Nova => nova,
        _ => cray,
    }
}

pub fn config(engine: &str) -> Config {
    Config::new(Engine::named(engine).unwrap())
}

pub fn native(config: &Config) -> Config {
    config.clone().with_machine(Machine::Native).unwrap()
}

/// The command, with arguments that contain no blanks. It runs in the folder of test data.
pub fn ironmate(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ironmate"));
    command
        .current_dir(data(""))
        .args(arguments.split_whitespace());
    command
}

pub fn stdout(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

pub fn json(command: &mut Command) -> Value {
    serde_json::from_str(&stdout(command.arg("--json"))).unwrap()
}

/// Puts a guest whose `main` has this body in place of the engine.
pub fn impostor(engine: &str, body: &str) -> Config {
    let (config, target) = (
        config(engine),
        by_family(engine, Target::Nova, Target::Cray),
    );
    let source = format!("pub fn main() {{ {body} }}");
    let compiled = compile(&Package::file("guest.rs", &source), Options::new(target)).unwrap();
    let mut rom = Rom::clone(&config.rom().unwrap());
    (rom.image, rom.map) = (compiled.binary, SymbolMap::new(&compiled.symbols));
    config.with_rom(rom)
}

/// The body of a guest that does `on_go` for each `GO`, and agrees to all else.
pub fn answering(on_go: &str) -> String {
    format!(
        "loop {{
            let first = get_char();
            if first != 13 {{
                while get_char() != 13 {{}}
                if first == 71 {{ {on_go} }}
                print(\"OK\\n\");
            }}
        }}"
    )
}
