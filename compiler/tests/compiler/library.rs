//! What the library reports besides code, and the stack that it runs on.

use ironmate_compiler::Target::{Cray, Nova};
use ironmate_compiler::{
    IntermediateRegister, Label, Options, Package, STACK_BYTES, compile, target_of_main,
};

const COUNTER: &str = "#[derive(Default)] struct Tally { keys: Int }
#[inline(never)] fn count(tally: &mut Tally) {
    tally.keys += get_char();
}
pub fn main() {
    let mut tally = Tally::default();
    count(&mut tally);
    count(&mut tally);
    put_char(tally.keys / get_char());
}";

/// The oracle is the disassembler, reading the binary file.
#[test]
fn the_line_table_describes_the_binary() {
    for target in [Nova, Cray] {
        let compiled = compile(
            &Package::file("src/tally.rs", COUNTER),
            Options::new(target),
        )
        .unwrap();
        let entries = &compiled.lines.entries;
        let parcels: Vec<(u32, u16)> = match target {
            Nova => (sim_nova::Tape::from_bytes(&compiled.binary)
                .unwrap()
                .words())
            .map(|(address, word)| (address.value().into(), word))
            .collect(),
            Cray => (sim_cray::Image::from_bytes(&compiled.binary)
                .unwrap()
                .words())
            .flat_map(|(address, word)| {
                (0..4).map(move |n| (4 * address.get() + n, (word >> (48 - 16 * n)) as u16))
            })
            .collect(),
        };
        for entry in entries {
            assert!(
                parcels.contains(&(entry.address, entry.code[0])),
                "{entry:?}"
            );
            let written = compiled
                .assembly
                .lines()
                .nth(entry.assembly_line - 1)
                .unwrap();
            assert!(
                entry.text.split(' ').all(|field| written.contains(field)),
                "{entry:?}"
            );
            if let Some(line) = &entry.source {
                assert_eq!(line.file, "tally.rs");
                assert_eq!(
                    line.text,
                    COUNTER.lines().nth(line.number - 1).unwrap().trim()
                );
            }
        }

        // Only the addition and the division can fail.
        let checks = entries.iter().filter(|entry| entry.is_check);
        let mut checked = Vec::from_iter(checks.map(|entry| entry.source.as_ref().unwrap().number));
        checked.sort_unstable();
        checked.dedup();
        assert_eq!(checked, [3, 9]);

        let symbol = |name| {
            compiled
                .symbols
                .iter()
                .find(|symbol| symbol.name.ends_with(name))
                .unwrap()
        };
        assert_eq!(
            compiled.lines.labels["COUNT"],
            Label::Code(symbol("::count").address)
        );
        let pinned = compiled
            .lines
            .pinned_variables
            .get(&symbol(".keys").address);
        assert_eq!(
            pinned,
            (target == Cray).then_some(&IntermediateRegister::B(0o77))
        );
    }
}

#[test]
fn the_signature_of_main_names_its_machine() {
    for (source, expected) in [
        ("pub fn main() -> i64 { 1 }", Some(Cray)),
        (
            "type Wide = i64; type Score = Wide; pub fn main() -> Score { 1 }",
            Some(Cray),
        ),
        (
            "struct Common { n: Shared } pub fn main(common: &Common) -> /* wide */ i64 { 1 }",
            Some(Cray),
        ),
        ("pub fn main() -> i64 { no_such_name }", Some(Cray)),
        (
            "mod other { fn main() -> i64 { 1 } } pub fn main() -> i16 { 1 }",
            Some(Nova),
        ),
        (
            "// pub fn main() -> i64 {\npub fn main() { print(\"fn main() -> i64 {\"); }",
            None,
        ),
        ("type Round = Round; pub fn main() -> Round { 1 }", None),
        ("pub fn main() -> i64 {", None),
    ] {
        let package = Package::file("test.rs", source);
        assert_eq!(
            target_of_main(&package, Options::new(Nova)),
            expected,
            "{source}"
        );
    }
}

#[test]
fn polling_the_keyboard_is_reported_under_any_name() {
    for (source, polls) in [
        (
            "use ironmate_machine::nova::char_waiting as ready; pub fn main() { while !ready() {} }",
            true,
        ),
        (
            "fn char_waiting() {} pub fn main() { char_waiting(); get_char(); }",
            false,
        ),
    ] {
        let compiled = compile(&Package::file("test.rs", source), Options::new(Nova)).unwrap();
        assert_eq!(compiled.polls_keyboard, polls, "{source}");
    }
}

#[test]
fn deep_source_compiles_alike_on_the_caller_s_stack_and_from_a_small_one() {
    let source = format!(
        "pub fn main() {{ put_char({}get_char()); }}",
        "!".repeat(1900)
    );
    let compile_on = |stack_bytes, spawn_thread| {
        let (package, mut options) = (Package::file("deep.rs", &source), Options::new(Nova));
        options.spawn_thread = spawn_thread;
        let thread = std::thread::Builder::new().stack_size(stack_bytes);
        let running =
            thread.spawn(move || [(); 2].map(|()| compile(&package, options).unwrap().binary));
        running.unwrap().join().unwrap()
    };
    assert_eq!(compile_on(STACK_BYTES, false), compile_on(128 << 10, true));
}
