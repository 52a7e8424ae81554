//! Mistakes in assembly that would otherwise give a wrong result and status 0.

use std::fs;

use ironmate::program::{Ending, Keyboard, Loader, Setup};
use ironmate::{Engine, Family};

use super::Folder;
use crate::support::data;

fn folder_with(name: &str) -> Folder {
    Folder::new().with(name, fs::read(data("faults/asm").join(name)).unwrap())
}

#[test]
fn division_is_signed() {
    let listing = folder_with("negdiv.sr").run("asm negdiv.sr --listing -");
    assert!(listing.ok().stdout.contains("00400 177775"));
}

#[test]
fn a_name_matches_by_five_characters_only_if_asked() {
    let folder = folder_with("typo.sr");
    for command in ["run", "asm", "disasm", "trace", "debug"] {
        folder
            .run(&format!("{command} typo.sr"))
            .ends(2, "typo.sr:2: `COUNT2` is not defined")
            .ends(2, "--five-char-names");
        folder
            .run(&format!("{command} typo.sr --five-char-names"))
            .ok();
    }
    let run = folder.run("run typo.sr --five-char-names --json").json();
    assert_eq!(run["registers"]["AC0"], "0005");
    for command in ["trace typo.sr", "asm typo.sr --listing -"] {
        let shown = folder.run(&format!("{command} --five-char-names")).stdout;
        assert!(shown.contains("LDA 0,COUNT2"), "{shown}");
    }
}

#[test]
fn a_blank_in_a_cal_operand_is_refused() {
    (folder_with("blank.cal").run("run blank.cal"))
        .ends(2, "blank.cal:3: the comment `+ S3` reads as the rest");
}

#[test]
fn a_missing_cmr_is_a_guest_fault() {
    let folder = folder_with("cmr.cal");
    let cause = "the load may overtake an unfinished store";
    let run = folder.run("run cmr.cal --json");
    let run = run.ends(3, "cmr.cal:7: guest fault").ends(3, cause);
    assert_eq!(run.json()["stop"], "fault");
    folder.run("trace cmr.cal").ends(3, "line 7").ends(3, cause);
    folder.run("asm cmr.cal").ok();
    folder.run("run cmr.img").ends(3, cause);
    folder.run("run cmr.cal --no-checks").ok();

    let source = String::from_utf8(folder.read("cmr.cal")).unwrap();
    let folder = folder.with("cmr.cal", source.replace("V2        ,A0", "CMR\n V2 ,A0"));
    let run = folder.run("run cmr.cal --json").ok().json();
    assert_eq!(run["registers"]["S2"], "0000000000000007");
}

#[test]
fn the_engines_lack_no_cmr() {
    let kiwipete = "R...K..RPPPBBPPP..N..Q.1.1..P......PN...32..121.1.11513.4...6..4 W 15 - 0 1";
    let engines = Engine::all().iter();
    for engine in engines.filter(|engine| engine.family() == Family::Cray) {
        let image = engine.rom().unwrap().image.clone();
        let program = Loader::default().load("engine.img", &image).unwrap();
        let setup = Setup::new(Family::Cray.default_machine());
        let keys = format!("POS {kiwipete}\nPERFT 2\nGO DEPTH 3\n");
        let (mut keyboard, mut paper) = (Keyboard::script(std::io::Cursor::new(keys)), Vec::new());
        let run = program.run(&setup, &mut keyboard, &mut paper).unwrap();
        let paper = String::from_utf8(paper).unwrap();
        assert_eq!(run.ending, Ending::EndOfInput, "{}", engine.name());
        assert!(paper.contains("2039") && paper.contains("BEST"), "{paper}");
    }
}

#[test]
fn all_the_errors_of_a_source_are_reported_up_to_a_stated_number() {
    let folder = Folder::new()
        .with("three.sr", "JMP NOWHERE\nHALT\nLDA 4,0\n19\n")
        .with("three.cal", " J NOWHERE\n EX\n A8 1\n CON 1/0\n")
        .with("many.sr", "JMP NOWHERE\n".repeat(500))
        .with("many.cal", " J NOWHERE\n".repeat(500));
    for name in ["three.sr", "three.cal"] {
        let said = folder.run(&format!("asm {name}")).ends(2, "").stderr;
        let places: Vec<_> = said
            .lines()
            .map(|line| line.split(' ').next().unwrap())
            .collect();
        assert_eq!(places, [1, 3, 4].map(|line| format!("{name}:{line}:")));
    }
    for name in ["many.sr", "many.cal"] {
        let said = folder.run(&format!("asm {name}"));
        let said = said.ends(2, "there are more errors; at most 100 are shown");
        assert_eq!(said.stderr.lines().count(), 101);
    }
}
