//! Several files and folders, in any mixture of Fortran and CAL.

use std::fs;

use super::{Folder, cards};

const MAIN: &str = "INCLUDE 'shared.f'
    DIMENSION LIST(2)
    DATA LIST /30, 12/
    DO 10 I = 1, 3
    10 TOTAL = TOTAL + ADD(LIST(1), LIST(2)) + TWICE(I)
    CALL RELAY
    PRINT '(3I5)', TOTAL, KEPT, CALLS
    END
    SUBROUTINE NOTE
    INCLUDE 'shared.f'
    CALLS = CALLS + 1
    END
    INTEGER FUNCTION TWICE(I)
    TWICE = -1
    END";

const SHARED: &str = "IMPLICIT INTEGER (A-Z)\nCOMMON /STATE/ TOTAL, KEPT, CALLS";

/// `RELAY` keeps a value in a T register across its calls, and finds the block through B60.
const CAL: &str = "         INCLUDE   'block'
         IDENT     SUMS
         ENTRY     ADD,TWICE%
ADD      S1        0,A1
         S2        0,A2
         S1        S1+S2
         A7        0
         J         B00
TWICE%   S1        S1+S1
         J         B00
         END
         IDENT     RELAY
         ENTRY     RELAY
         EXT       NOTE
RELAY    A1        B00
         B77       A1
         S1        SEVEN
         T77       S1
         A7        0
         R         NOTE
         R         NOTE
         S1        T77
         A1        B60
         1,A1      S1
         J         B77
         END
         IDENT     UNUSED
         ENTRY     UNUSED
         EXT       ABSENT
UNUSED   J         ABSENT
         END
";

fn project() -> Folder {
    let folder = Folder::new();
    fs::create_dir_all(folder.0.path().join("game/cal")).unwrap();
    folder
        .with("game/main.f", cards(MAIN))
        .with("game/shared.f", cards(SHARED))
        .with(
            "game/other.f",
            cards("PROGRAM OTHER\nPRINT '(I2)', 99\nEND"),
        )
        .with("game/cal/fast.s", CAL)
        .with("game/cal/block", "SEVEN    =         7\n")
}

#[test]
fn fortran_and_cal_call_each_other() {
    for flags in [
        "",
        "--no-optimise",
        "--machine cray1",
        "--machine ymp",
        "--reserve B02-B57,T00-T76",
    ] {
        let said = project().run(&format!("run game game/cal --preset B60=STATE {flags}"));
        let said = said.ends(0, "note: entries in CAL displace the Fortran of TWICE");
        assert_eq!(said.stdout.trim_end(), "  138    7    2", "{flags}");
        assert!(said.stderr.contains("other.f is another main program"));
    }
    assert_eq!(
        project().run("run game --main other").ok().stdout.trim(),
        "99"
    );
}

#[test]
fn the_image_the_map_and_the_assembly_are_of_the_whole_program() {
    let folder = project();
    let flags = "--preset B60=STATE -o a.img --map a.map --assembly whole.cal";
    folder.run(&format!("asm game game/cal {flags}")).ok();
    for program in ["a.img", "whole.cal"] {
        let said = folder.run(&format!("run {program}")).ok();
        assert_eq!(said.stdout.trim_end(), "  138    7    2");
    }
    let map = String::from_utf8(folder.read("a.map")).unwrap();
    let line = |name: &str| map.lines().find(|line| line.ends_with(name)).expect(&map);
    assert!(line(" RELAY").starts_with("routine") && line("/STATE/").contains(" 3  "));
    assert!(!map.contains("UNUSED"));
}

#[test]
fn cal_alone_is_linked_too() {
    let main = " IDENT MAIN\n EXT FILL\n R FILL\n S1 WORD,0\n EX\n\
        X SECTION COMMON\nWORD BSS 1\n END\n";
    let fill = " IDENT FILL\n ENTRY FILL\nFILL S1 42\n CELL,0 S1\n J B00\n\
        X SECTION COMMON\nCELL BSS 5\n END\n";
    let folder = Folder::new().with("a.cal", main).with("b.cal", fill);
    let report = folder.run("run a.cal b.cal --json --map a.map").json();
    assert_eq!(
        report["registers"]["S1"],
        format!("{:016x}", 42),
        "{report}"
    );
    assert!(
        String::from_utf8(folder.read("a.map"))
            .unwrap()
            .contains(" 5  X")
    );
    let folder = folder.with("b.cal", fill.replace("J B00", "ERR"));
    folder
        .run("run a.cal b.cal")
        .ends(3, "b.cal:5: guest fault");
    folder.run("run a.cal").ends(2, "a.cal:3: ");
}

#[test]
fn a_link_error_names_its_file_and_line() {
    for (old, new, flags, message) in [
        ("R         NOTE", "R         NOTED", "", "fast.s:20: "),
        ("UNUSED", "ADD", "", "`ADD` is also an entry at"),
        ("'block'", "'absent'", "", "fast.s:1: "),
        ("NOTE", "GONE", "", "GONE"),
        ("", "", "--preset B60=ABSENT", "no common block /ABSENT/"),
        ("", "", "--reserve B02-B77", "leaves no B register"),
        ("", "", "--reserve B01", "is not one of B02 to B77"),
    ] {
        let folder = project().with("game/cal/fast.s", CAL.replace(old, new));
        let folder = folder.run(&format!("run game game/cal {flags}"));
        folder.ends(2, message);
    }
}
