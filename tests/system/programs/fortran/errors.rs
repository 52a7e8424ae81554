//! What is said of a program that is wrong, before it runs and while it does.

use super::{Folder, cards};

fn with(lines: &str) -> Folder {
    Folder::new().with("a.f", cards(lines))
}

#[test]
fn an_error_names_its_line_and_cause() {
    for (lines, message) in [
        ("I = 1\nGO TO 20\nEND", "a.f:2: "),
        ("I = (1\nEND", "a.f:1: "),
        ("I = 1\nCALL ABSENT\nEND", "a.f:2: no file defines `ABSENT`"),
        (
            "10 I = 1\n10 J = 2\nEND",
            "a.f:2: the label 10 is used twice",
        ),
        ("I = 1", "a.f:1: the file ends before this unit's `END`"),
        (
            "DATA I /1, 2/\nEND",
            "a.f:1: there are more values than variables",
        ),
        ("PRINT '(Q9Q)'\nEND", "a.f:1: in this format"),
        ("OPEN (1, REC=2)\nEND", "has no specifier `REC`"),
        (
            "INCLUDE 'a.f'\nEND",
            "files include one another over 32 deep",
        ),
        (
            "INCLUDE '../secret'\nEND",
            "outside the folders of the program's files",
        ),
        ("COMMON A(9000000)\nA(1) = 1\nPRINT *, A\nEND", "a.f:1: "),
    ] {
        with(lines).run("run a.f").ends(2, message);
    }
    with("END")
        .run("run a.f --machine nova")
        .ends(2, "this is a Cray program");
    with("END")
        .run("run a.f --check")
        .ends(2, "only guest Rust can be checked");
}

#[test]
fn a_subscript_is_checked_wherever_its_bound_is_known() {
    let overlapping = "COMMON A(100), B(100)
        READ *, N
        DO 10 I = 1, N
        10 A(I) = I
        PRINT '(F5.0)', B(2)
        END";
    let said = with(overlapping).typing("run a.f", "102\n");
    let said = said.ends(3, "a.f:4: guest fault: A(I) is out of bounds");
    assert!(
        said.stderr
            .contains("--no-checks serves programs that overlap arrays")
    );
    let said = with(overlapping)
        .typing("run a.f --no-checks", "102\n")
        .ok();
    assert_eq!(said.stdout.trim(), "102.");

    for (bound, status) in [("N", 3), ("*", 0), ("1", 0)] {
        let lines = format!(
            "DIMENSION K(9)\nCALL S(K, 3)\nEND\nSUBROUTINE S(K, N)\nDIMENSION K({bound})\nK(N + 1) = 1\nEND"
        );
        with(&lines).run("run a.f").ends(status, "");
    }
}

#[test]
fn a_fault_names_its_statement() {
    for (statement, cause) in [
        ("PRINT *, 5/N", "division by zero"),
        ("PRINT *, SQRT(N - 1.0)", "negative"),
        ("PRINT *, LOG(N + 0.0)", "guest fault: the logarithm"),
        (
            "PRINT *, SIN(N + 1E13), COS(N + 1E13)",
            "guest fault: the angle",
        ),
        ("PRINT *, CEXP(CMPLX(N + 1E4, 0.0))", "overflow"),
        ("PRINT *, CABS(CMPLX(N + 1E2000, 0.0))", "overflow"),
        ("PRINT *, CMPLX(N, N)**(N - 1)", "division by zero"),
        ("READ *, M", "#0  MAIN() at a.f:2"),
        ("READ *, M", "end of"),
        ("OPEN (3, FILE='absent', STATUS='OLD')", "absent"),
    ] {
        let said = with(&format!("READ *, N\n{statement}\nEND")).typing("run a.f", "0\n");
        let said = said.ends(3, "a.f:2: guest fault");
        assert!(said.stderr.contains(cause), "{said:#?}");
    }
}

#[test]
fn the_text_of_stop_is_shown_and_a_parameter_can_be_set() {
    let folder = with("PARAMETER (N = 1)\nPRINT '(I3)', N*2\nSTOP 'ENOUGH'\nEND");
    let said = folder.run("run a.f -D N=21").ends(0, "STOP ENOUGH");
    assert_eq!(said.stdout.trim(), "42");
}
