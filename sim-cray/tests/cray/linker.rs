//! Modules, sections and common blocks, and programs that are linked from them.

use sim_core::Source;
use sim_cray::{
    Assembly, AssemblyError, AssemblyOptions, Imports, MapKind, Module, ParcelAddress, Symbol,
    WordAddress, assemble, link, modules,
};

use crate::{address_of, cal, cal_text, model, run_to_exit};

fn read(path: &str, lines: &str, options: &AssemblyOptions) -> Result<Vec<Module>, AssemblyError> {
    let (path, text) = (path.to_owned(), cal_text(lines));
    modules(&Source { path, text }, options)
}

fn module(lines: &str) -> Module {
    (read("m", lines, &AssemblyOptions::default()).unwrap()).remove(0)
}

/// The files are named `a`, `b` and so on.
fn link_for(settings: &str, files: &[&str]) -> Result<Assembly, AssemblyError> {
    let options = AssemblyOptions {
        model: model(settings),
        ..AssemblyOptions::default()
    };
    let mut all = Vec::new();
    for (path, lines) in ('a'..).zip(files) {
        all.extend(read(&path.to_string(), lines, &options)?);
    }
    link(&all, &options)
}

fn linked(files: &[&str]) -> Assembly {
    link_for("", files).unwrap()
}

fn word(address: u32) -> Symbol {
    Symbol::Word(WordAddress::new(address))
}

fn parcel(word: u32, parcel: u32) -> Symbol {
    Symbol::Parcel(ParcelAddress::new(4 * word + parcel))
}

#[test]
fn modules_call_one_another_and_share_common_blocks() {
    let main = "IDENT MAIN|EXT SUM%,COUNT|COMMON DATA|N: BSS 1|BLOCK *|\
                A1 COUNT|N,0 A1|R SUM%|S2 =1000,0|S1 S1+S2|LOOP: EX|END";
    let sum = "ident sum|entry sum%,count|count: = 3|common data|length: bss 1|table: con 5,60,700|\
               block|sum%: a1 length,0|s1 0|loop: s2 table-1,a1|s1 s1+s2|a1 a1-1|a0 a1|jan loop|\
               j b00|end";
    for machine in ["cray1", "xmp48", "ymp"] {
        let program = link_for(machine, &[main, sum]).unwrap();
        assert_eq!(run_to_exit(&program, machine, 1).cpu(0).s(1), 1765);
        assert_eq!(program.symbol("LOOP"), None);
        assert_eq!(program.symbol("N"), program.symbol("DATA"));
    }
}

#[test]
fn the_load_map_has_code_first_and_the_largest_of_each_block() {
    let program = linked(&[
        "IDENT ONE|ENTRY GO|PASS|GO: EX|COMMON|BSS 4|COMMON C|BSS 2|END",
        "IDENT TWO|PASS|ALIGN|BUFFER: EX|COMMON C|BSS 10|COMMON|BSS 3|END",
    ]);
    let rows: Vec<_> = (program.load_map().iter())
        .map(|row| {
            (
                row.kind,
                row.name.as_str(),
                row.place.path(),
                row.address,
                row.words,
            )
        })
        .collect();
    assert_eq!(
        rows,
        [
            (MapKind::Module, "ONE", "a", word(0o200), Some(1)),
            (MapKind::Entry, "GO", "a", parcel(0o200, 1), None),
            (MapKind::Module, "TWO", "b", word(0o240), Some(0o41)),
            (MapKind::Common, "C", "b", word(0o301), Some(10)),
            (MapKind::Common, "", "a", word(0o313), Some(4)),
        ]
    );
    assert_eq!(program.symbol("BUFFER"), Some(parcel(0o300, 0)));
    assert_eq!(program.end(), 0o317);
    let files: Vec<_> = program.listing().iter().map(|line| line.source).collect();
    assert_eq!(files, [0, 0, 1, 1]);
}

#[test]
fn definitions_between_modules_serve_the_rest_of_the_file() {
    let program = cal(
        "K: = 5|MACRO|PUT V|CON V|PUT: ENDM|IDENT A|OWN: = 1|MACRO|PUT V|CON -V|PUT: ENDM|PUT OWN|END|\
         K: = 5|L: = 6|IDENT B|OWN: = 2|PUT OWN*K*L|END",
    );
    let words: Vec<_> = program
        .image()
        .words()
        .map(|(at, bits)| (at.get(), bits))
        .collect();
    assert_eq!(words, [(0o200, u64::MAX), (0o240, 60)]);
}

#[test]
fn sections_follow_the_main_one_and_star_goes_back() {
    assert_eq!(
        cal(
            "S1 X,0|BLOCK D|X: CON 1|T: SECTION DATA|Y: CON Y-X|SECTION *|CON 2|BLOCK *|S2 =7,0|EX"
        )
        .image(),
        cal("S1 X,0|S2 L,0|EX|L: CON 7|X: CON 1,2|Y: CON 2").image()
    );
    assert_eq!(
        cal("C: SECTION CODE|S1 =7,0|EX").image(),
        cal("L: CON 7|S1 L,0|EX").image()
    );
    assert_eq!(
        cal("COMMON C|X: BSS 4|ORG X+1|Y: CON 9|BLOCK|S1 Y,0").image(),
        cal("S1 Y,0|ORG 130|Y: CON 9").image()
    );
}

#[test]
fn each_cpu_has_its_own_task_common() {
    let program = linked(&["EXT $TASK|A2 $TASK|A2 A1*A2|A3 A1+1|MINE,A2 A3|EX|\
         T: SECTION TASKCOM|BSS 1|MINE: BSS 1|U: SECTION TASKCOM|BSS 3|COMMON|AFTER: BSS 1"]);
    let (machine, mine) = (run_to_exit(&program, "", 4), address_of(&program, "MINE"));
    let copies = [0, 1, 2, 3].map(|cpu| machine.memory().words()[mine + 5 * cpu]);
    assert_eq!(copies, [1, 2, 3, 4]);
    assert_eq!(address_of(&program, "AFTER"), mine - 1 + 20);
}

#[test]
fn the_start_and_the_console_are_found_across_modules() {
    let start = |files: &[&str]| Symbol::Parcel(linked(files).image().start());
    assert_eq!(start(&["PASS|EX", "ENTRY X|X: EX"]), parcel(0o200, 0));
    assert_eq!(start(&["CON 1", "ENTRY X|PASS|X: EX"]), parcel(0o240, 1));
    assert_eq!(start(&["EX", "PASS|START: EX"]), parcel(0o240, 1));
    assert_eq!(start(&["START: EX", "START X|X: EX"]), parcel(0o240, 0));

    let console = |files: &[&str]| linked(files).image().console().map(WordAddress::get);
    let owner = "ENTRY CONSOLE|CONSOLE: BSS 3";
    assert_eq!(console(&["EXT CONSOLE|CONSOLE,0 S1", owner]), Some(0o240));
    assert_eq!(console(&["EX|COMMON CONSOLE|OUT: BSS 1"; 2]), Some(0o241));
    assert_eq!(console(&["EX", "EX"]), None);
}

#[test]
fn a_module_is_surveyed_and_then_assembled_anywhere() {
    let module = module(
        "* a comment|IDENT WORK|EXT FAR,UNUSED|ENTRY GO|T: CON 3|GO: = *|A1 T-O'200|\
         VWD 7/O'25,3/1,6/O'60|R FAR|T27 S1|COMMON C|BSS 1|V: CON GO|END",
    );
    assert_eq!((module.name(), module.place().line()), ("WORK", 2));
    let named = [module.entries(), module.externals()].concat();
    let named: Vec<_> = named
        .iter()
        .map(|it| (it.name.as_str(), it.place.line()))
        .collect();
    assert_eq!(named, [("GO", 4), ("FAR", 9)]);
    assert_eq!(module.labels(), ["GO", "T", "V"]);
    let common = &module.commons()[0];
    assert_eq!(
        (common.name.as_str(), common.words, common.is_task),
        ("C", 2, false)
    );
    let listed = module.instructions().into_iter();
    let listed: Vec<_> = listed
        .map(|(it, place)| format!("{} {it}", place.line()))
        .collect();
    assert_eq!(listed, ["7 A1 0", "8 B60 A1", "9 R 0", "10 T27 S1"]);

    let origin = WordAddress::new(0o1000);
    assert_eq!((module.words(), module.end(origin)), (3, 0o1003));
    let known = module.symbols(origin, &Imports::default()).unwrap();
    assert_eq!((known["GO"], known.get("V")), (parcel(0o1001, 0), None));
    let imports = Imports {
        symbols: [("FAR".to_owned(), word(0o50))].into(),
        commons: [("C".to_owned(), WordAddress::new(0o2000))].into(),
    };
    let twin = "ORG O'1000|CON 3|A1 O'600|B60 A1|R O'240|T27 S1|ORG O'2001|CON O'4004";
    assert_eq!(
        module.assemble(origin, &imports).unwrap().image(),
        cal(twin).image()
    );
    let error = module.assemble(origin, &Imports::default()).unwrap_err();
    let lines: Vec<_> = error.diagnostics().iter().map(|it| it.line()).collect();
    assert_eq!(lines, [9, 11]);
}

#[test]
fn a_module_that_uses_its_addresses_as_numbers_links_only_at_the_origin() {
    let lines = "T: CON 1|A1 T-O'177|BSS O'204-W.*|EX";
    let image = linked(&[lines]).into_image();
    assert_eq!(&image, cal("CON 1|A1 1|BSS 3|EX").image());
    let error = link_for("", &["EX", lines]).unwrap_err();
    assert_eq!((error.path(), error.line()), (Some("b"), 3));
    assert!(error.to_string().contains("depends on where"), "{error}");
    let error = module("ALIGN|EX").assemble(WordAddress::new(5), &Imports::default());
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains("multiple of 32 words")
    );
}

#[test]
fn link_errors_name_both_places() {
    let task = "C: SECTION TASKCOM|BSS 1";
    for (first, second, line, cause) in [
        (
            "ENTRY X|X: EX",
            "X: EX|ENTRY X",
            2,
            "defined on line 1 of a",
        ),
        ("PASS|X: EX", "EXT X|J X", 2, "on line 2 of a has no ENTRY"),
        ("EX", "EXT X|PASS|J X", 3, "no module has it"),
        (
            "START X|X: EX",
            "START X|X: EX",
            1,
            "defined on line 1 of a",
        ),
        (
            "CONSOLE: BSS 3",
            "EX|CONSOLE: BSS 3",
            2,
            "CONSOLE on line 1 of a",
        ),
        (
            "COMMON C|CON 1,2",
            "COMMON C|CON 1|CON 3",
            3,
            "value on line 2 of a",
        ),
        ("COMMON C|BSS 1", task, 1, "line 1 of a makes"),
        (
            "ENTRY X|X: EX",
            "EXT X|ENTRY Y|Y: = X",
            2,
            "depends on an external",
        ),
        ("ENTRY X|X: EX", "EXT X|S1 X,0", 2, "parcel address"),
        ("BSS 100", "ORG O'300|EX", 1, "another part"),
        ("BSS 4194304", "CON 1|EX", 2, "last address"),
        ("BSS 9000000", "COMMON|BSS 9000000", 1, "last address"),
        ("EX", "COMMON C|EX", 2, "holds no instructions"),
        ("EX", "C: SECTION TASKCOM|CON 1", 2, "holds no data"),
        ("EX", "SECTION STACK", 1, "does not have"),
        ("EX", "BLOCK B|ORG 500", 2, "in the current section"),
        (
            "EX",
            "N: = 1|IDENT A|END|N: = 2",
            4,
            "defined on line 1 of b",
        ),
        (
            "EX",
            "IDENT A|X: EX|END|IDENT B|J X",
            5,
            "`X` is not defined",
        ),
    ] {
        let error = link_for("", &[first, second]).unwrap_err();
        assert!(error.to_string().contains(cause), "{cause}: {error}");
        let found = (error.path(), error.line(), error.diagnostics().len());
        assert_eq!(found, (Some("b"), line, 1), "{error}");
    }
    let error = link(
        &[module("EX")],
        &AssemblyOptions {
            model: model("ymp"),
            ..AssemblyOptions::default()
        },
    );
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains("another instruction set")
    );
}

#[test]
fn images_merge_unless_they_share_a_word() {
    let image = |text| assemble(text).unwrap().into_image();
    let outer = image(" EX\n ORG O'203\nCONSOLE CON 3");
    assert_eq!(
        outer.clone().merged(&image(" ORG O'201\n PASS\n CON 2")),
        Ok(image(" EX\n ORG O'201\n PASS\n CON 2\nCONSOLE CON 3"))
    );
    let clashing = image(" ORG O'202\n CON 2,3,4");
    assert_eq!(outer.merged(&clashing), Err(WordAddress::new(0o203)));
}
