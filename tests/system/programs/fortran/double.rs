//! Double precision in a program: its words, its limits, and when it is only one word.

use ironmate::program::Loader;

use super::{Folder, cards, printed};

fn output(lines: &str) -> String {
    printed(&cards(lines), &Loader::default(), 1)
}

fn with(lines: &str) -> Folder {
    Folder::new().with("a.f", cards(lines))
}

#[test]
fn the_first_word_is_a_real_and_the_second_has_the_next_48_bits() {
    let shown = output(
        "DOUBLE PRECISION D
        DIMENSION K(2)
        EQUIVALENCE (D, R, K)
        D = -1D0/3
        PRINT '(2Z17,F18.14)', K, R
        PRINT *, D, D*1D100
        D = 8HTWO WORD
        PRINT '(A,L2)', D, D .EQ. 8HTWO WORD
        END",
    );
    let expected = [
        " BFFFAAAAAAAAAAAA     AAAAAAAAAAAB -0.33333333333333\n",
        " -0.3333333333333333333333333333       -3.333333333333333333333333333E+099\n",
        "TWO WORD T\n",
    ];
    assert_eq!(shown, expected.concat());
}

/// The digits are mpmath's.
#[test]
fn the_range_is_that_of_a_real() {
    let shown = output(
        "DOUBLE PRECISION D
        D = 5677
        PRINT '(1PE37.26E4)', EXP(D), EXP(-D), SQRT(EXP(-D)), 2**(-D)
        PRINT '(4F5.1)', EXP(-2*D), EXP(-D)/1D9, EXP(-D**9), TANH(D**9)
        PRINT '(3F5.1)', (D - D)**0, (D - D)**D, (5676 - D)**D
        END",
    );
    let expected = [
        "   3.08868603684032344113105940E+2465\n",
        "   3.23762269156687758559171304E-2466\n",
        "   1.79933951536859146075493523E-1233\n",
        "   1.12905374489348882491811778E-1709\n",
        "  0.0  0.0  0.0  1.0\n  1.0  0.0 -1.0\n",
    ];
    assert_eq!(shown, expected.concat());
}

#[test]
fn a_fault_in_the_library_names_the_statement() {
    for (formula, cause) in [
        ("1/D", "division by zero"),
        ("D**(-1)", "division by zero"),
        ("DMOD(1D0, D)", "division by zero"),
        ("(D + 5D2465) + 5D2465", "floating-point overflow"),
        ("(D + 1D2000)*1D2000", "floating-point overflow"),
        ("DEXP(D + 1D30)", "floating-point overflow"),
        ("DSQRT(D - 1)", "the square root of a negative number"),
        ("DLOG(D)", "the logarithm of a number that is not positive"),
        ("DASIN(D + 1 + 1D-28)", "a sine or cosine outside -1 to 1"),
        ("DCOS(D + 1D15)", "the angle is too large"),
        ("(D - 1)**0.5", "a fractional power of a negative number"),
    ] {
        let lines = format!("DOUBLE PRECISION D\nREAD *, D\nPRINT *, {formula}\nEND");
        let said = with(&lines).typing("run a.f", "0\n");
        said.ends(3, &format!("a.f:3: guest fault: {cause}"));
    }
    with("PRINT *, 1D2466\nEND")
        .run("run a.f")
        .ends(2, "a.f:1: this number is too large");
}

#[test]
fn a_program_from_a_machine_of_bytes_mixes_its_doubles_with_real_8() {
    let folder = with(
        "DOUBLE PRECISION A(3)
        REAL*16 Q
        COMMON A
        DATA A /1D0, 2D0, 4D0/
        CALL SHOW(A, 9D0)
        Q = 1Q0/3
        PRINT '(F30.27)', Q
        END
        SUBROUTINE SHOW(A, X)
        REAL*8 A(3), B(3), X
        COMMON B
        PRINT '(3F4.1)', A(3), B(2), DSQRT(X)
        END",
    );
    let note = "DOUBLE PRECISION is one word in this program, to match the REAL*8 at a.f:10";
    let said = folder.run("run a.f").ends(0, note);
    assert_eq!(
        said.stdout,
        " 4.0 2.0 3.0\n 0.333333333333333333333333333\n"
    );
}

#[test]
fn a_loop_of_doubles_is_scalar_unless_they_are_made_one_word() {
    let folder = with(
        "DOUBLE PRECISION A(99)
        DO 10 I = 1, 99
        10 A(I) = A(I) + I
        PRINT '(I1)', LOC(A(2)) - LOC(A(1))
        END",
    );
    for (flag, remark, words) in [
        ("", "scalar: A(I)+I at line 3 is DOUBLE PRECISION", "2\n"),
        ("--no-double", "vectorised", "1\n"),
    ] {
        let assembly = folder
            .run(&format!("asm a.f --assembly - {flag}"))
            .ok()
            .stdout;
        assert!(assembly.contains(&format!("a.f:2  {remark}")), "{assembly}");
        assert_eq!(folder.run(&format!("run a.f {flag}")).ok().stdout, words);
    }
}

#[test]
fn a_function_of_the_other_precision_is_a_warning() {
    let folder = with(
        "DOUBLE PRECISION SINGLE
        PRINT '(2F6.2)', DOUBLE(), SINGLE()
        END
        DOUBLE PRECISION FUNCTION DOUBLE()
        DOUBLE = 1.25
        END
        FUNCTION SINGLE()
        SINGLE = 2.75
        END",
    );
    let said = folder.run("run a.f");
    let said = said.ends(
        0,
        "`DOUBLE` is taken to be REAL here, but it is DOUBLE PRECISION",
    );
    assert_eq!(said.stdout, "  1.25  2.75\n");
}

#[test]
fn the_debugger_shows_every_digit_of_a_parameter_that_is_set() {
    let folder = with(
        "DOUBLE PRECISION P, A(3)
        PARAMETER (P = 1)
        A(1) = P/3
        A(2) = P*1D40
        END",
    );
    let script = "break a.f:5\ncontinue\nprint A\nprint A[0] < -0.03\n";
    let shown = folder.typing("debug a.f -D P=-0.1", script).ok().stdout;
    assert!(
        shown.contains("[-0.03333333333333333333333333333, -1e39, 0.0]"),
        "{shown}"
    );
    assert!(shown.contains("true"), "{shown}");
}
