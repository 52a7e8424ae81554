//! CAL's macros, repetitions, conditions, micros and includes, against programs that are written
//! out.

use std::sync::Arc;

use sim_core::Source;
use sim_cray::{Assembly, AssemblyError, AssemblyOptions, Image, assemble_with};

use crate::{cal, cal_text, run_to_exit};

fn image(lines: &str) -> Image {
    cal(lines).into_image()
}

fn words(lines: &str) -> Vec<u64> {
    image(lines).words().map(|(_, word)| word).collect()
}

fn text(bytes: &[u8; 8]) -> u64 {
    u64::from_be_bytes(*bytes)
}

fn with_files(lines: &str, files: &[(&str, &str)]) -> Result<Assembly, AssemblyError> {
    let source = |&(path, lines): &(&str, &str)| Source {
        path: path.to_owned(),
        text: cal_text(lines),
    };
    let options = AssemblyOptions {
        includes: Some(Arc::new(Vec::from_iter(files.iter().map(source)))),
        ..AssemblyOptions::default()
    };
    assemble_with(&cal_text(lines), &options)
}

#[test]
fn a_macro_takes_positional_keyword_and_location_arguments() {
    let add = "MACRO|AT: ADD TO,FROM,BY=1,VIA=S7|AT: VIA BY|TO FROM+VIA|ADD: ENDM";
    assert_eq!(
        image(&format!(
            "{add}|ADD S1,S2|L: add s3,s1,via=S6,BY=(2*50) then jump|J L"
        )),
        image("S7 1|S1 S2+S7|L: S6 100|S3 S1+S6|J L")
    );
}

#[test]
fn brackets_and_strings_keep_an_argument_together() {
    let put = "MACRO|PUT LIST,*KEPT,LAST|DATA LIST|CON KEPT*2,LAST+0|PUT: ENDM";
    assert_eq!(
        words(&format!("{put}|PUT (1,'a, b'L),(1+2)|PUT 'x y',4,(1)+(2)")),
        [1, text(b"a, b\0\0\0\0"), 6, 0, text(b"x y     "), 8, 3]
    );
}

#[test]
fn substitution_spares_prose_radixes_and_other_names() {
    let say = "MACRO|SAY X,TEXT|DATA 'text','TEXT',X'F+x,MAX_XS|SAY: ENDM";
    assert_eq!(
        words(&format!("{say}|MAX_XS: = 9|SAY 1,Hello")),
        [text(b"text    "), text(b"Hello   "), 16, 9]
    );
}

#[test]
fn a_label_on_a_call_belongs_to_the_first_statement() {
    let pair = "MACRO|PAIR|CON 1,2|PAIR: ENDM";
    assert_eq!(
        image(&format!("{pair}|S1 T,0|T: PAIR no operand")),
        image("S1 T,0|T: CON 1,2")
    );
}

#[test]
fn local_names_are_new_in_every_expansion() {
    let count = "MACRO|COUNT N|LOCAL AGAIN|A0 N|AGAIN: A2 A2+1|A3 N|A0 A2-A3|JAM AGAIN|COUNT: ENDM";
    let program = cal(&format!("{count}|A2 0|COUNT 3|A4 A2|COUNT 10|EX"));
    let machine = run_to_exit(&program, "", 1);
    assert_eq!([machine.cpu(0).a(4), machine.cpu(0).a(2)], [3, 10]);
    assert_eq!(
        image("D: DUP 2|LOCAL L|L: J L|D: ENDDUP"),
        image("L: J L|M: J M")
    );
}

#[test]
fn macros_define_and_call_others_and_themselves() {
    let maker = "MACRO|MAKE NAME,K|MACRO|NAME N|Q_K_N: CON K*N|NAME: ENDM|MAKE: ENDM";
    assert_eq!(
        words(&format!(
            "{maker}|MAKE TRIPLE,3|TRIPLE 5|TRIPLE 7|CON Q37-Q35"
        )),
        [15, 21, 1]
    );
    let down = "MACRO|DOWN N|IFE N,EQ,0,1|EXITM|DOWN N-1|CON N|DOWN: ENDM";
    assert_eq!(words(&format!("{down}|DOWN 4")), [1, 2, 3, 4]);
}

#[test]
fn a_synonym_keeps_the_meaning_that_it_was_given() {
    let counted = "GOTO: OPSYN J|WORD: OPSYN CON|MACRO|J TO|A7 A7+1|GOTO TO|J: ENDM";
    assert_eq!(
        image(&format!("{counted}|L: J L|WORD 5")),
        image("L: A7 A7+1|J L|CON 5")
    );
}

#[test]
fn an_opdef_is_called_by_its_shape() {
    let opdefs = "DIV: OPDEF|L: S.I S.J/FS.K|L: S.I /HS.K|S.I S.J*FS.I|DIV: ENDM|\
                  SCALE: OPDEF|A.I @N*A.J|A.I @N|A.I A.I*A.J|SCALE: ENDM|\
                  TIMES: OPDEF|S.I S.J*@N|S.I @N|S.I S.I*FS.J|TIMES: ENDM|\
                  COPY: OPDEF|B.I B.J|A0 B.J|B.I A0|COPY: ENDM";
    assert_eq!(
        image(&format!(
            "{opdefs}|R: = 4|X: S1 S2/FS.R|A1 2*50*A2|A1 A2*A3|S1 S2*2.|S1 S2*FS3|B17 B70|J X"
        )),
        image(
            "X: S1 /HS4|S1 S2*FS1|A1 100|A1 A1*A2|A1 A2*A3|S1 2.|S1 S1*FS2|S1 S2*FS3|A0 B70|B17 A0|J X"
        )
    );
}

#[test]
fn repetitions_count_nest_and_stop() {
    assert_eq!(
        words("DUP 2,2|CON 1|* no statement|CON 2|CON 3"),
        [1, 2, 1, 2, 3]
    );
    assert_eq!(words("DUP 0,1|CON 1|CON 2"), [2]);
    assert_eq!(
        words("I: SET 0|O: DUP 3|I: SET I+1|N: DUP I|CON I|N: ENDDUP|O: ENDDUP"),
        [1, 2, 2, 3, 3, 3]
    );
    assert_eq!(
        words("E: ECHO A=(1,2,(3,4)),B=(10,20)|CON A|CON B+0|E: ENDDUP"),
        [1, 10, 2, 20, 3, 4, 0]
    );
    assert_eq!(
        words(
            "I: SET 0|O: DUP 1000|I: SET I+1|IFE I,EQ,2,1|NEXTDUP|N: DUP 2|IFE I,EQ,4,1|\
             O: STOPDUP|CON I|N: ENDDUP|O: ENDDUP|CON 9"
        ),
        [1, 1, 3, 3, 9]
    );
}

#[test]
fn a_false_condition_skips_to_its_own_name_or_by_its_count() {
    let choose =
        "A: IFE N,LT,5|B: IFE N,EQ,1|CON 10|B: ELSE|CON 20|B: ENDIF|A: ELSE|CON 30|A: ENDIF";
    for (n, word) in [(1, 10), (2, 20), (7, 30)] {
        assert_eq!(words(&format!("N: = {n}|{choose}")), [word]);
    }
    assert_eq!(
        words("SKIP 2|it's not|CAL|CON 1|X: SKIP|CON 2|X: ENDIF"),
        [1]
    );
}

#[test]
fn conditions_test_values_strings_and_attributes() {
    let names = "EXT FAR|N: = 3|V: SET 1|M: MICRO 'a'|CODE: PASS|WORD: BSS 1|COMMON C|IN: BSS 1|\
                 T: SECTION TASKCOM|OWN: BSS 1|BLOCK";
    let holds = |condition| {
        cal(&format!("{names}|{condition},1|YES: = 1"))
            .symbol("YES")
            .is_some()
    };
    let true_ones = "IFE -1,LT,0|IFE N,GE,3|IFE IN+1,GT,IN|IFC 'a b',EQ,/a b/|IFC 'A',LT,'AB'|\
        IFC ,EQ,''|IFC '''',EQ,*'*|IFA DEF,N+FAR|IFA #DEF,LATER|IFA EXT,FAR|IFA SET,V|IFA VAL,N|\
        IFA PA,CODE|IFA WA,WORD|IFA REL,WORD|IFA ABS,N|IFA COM,IN|IFA TASKCOM,OWN|IFA MIC,M|\
        IFA REG,B17|IFA REG,S.N";
    for condition in true_ones.split('|') {
        assert!(holds(condition), "{condition}");
    }
    let false_ones = "IFE N,NE,3|IFE N,LE,2|IFC 'a',EQ,'A'|IFA DEF,N+LATER|IFA EXT,N|IFA SET,N|\
        IFA VAL,CODE|IFA WA,CODE|IFA ABS,IN|IFA COM,WORD|IFA MIC,N|IFA REG,N|IFA REG,|IFA #REG,A1";
    for condition in false_ones.split('|') {
        assert!(!holds(condition), "{condition}");
    }
}

#[test]
fn micros_are_put_into_lines() {
    let micros =
        "ALL: MICRO 'ABCDEF'|MID: MICRO '\"ALL\"',2,3|O: OCTMIC 8,3|D: DECMIC -42|N: MICSIZE ALL";
    assert_eq!(
        words(&format!(
            "{micros}|L_\"O\": DATA '\"MID\"\"O\"','\"other\"'|CON \"d\",N,L010"
        )),
        [
            text(b"CD010   "),
            text(b"\"other\" "),
            -42_i64 as u64,
            6,
            0o200
        ]
    );
}

#[test]
fn edit_chooses_what_becomes_of_underscores_and_micros() {
    assert_eq!(
        words(
            "M: MICRO '1'|DATA 'a_b'|EDIT ON|DATA 'a_b\"$CNC\"'|EDIT OFF|DATA '_\"M\"'|EDIT *|CON 1_\"M\""
        ),
        [
            text(b"a_b     "),
            text(b"ab_     "),
            text(b"_\"M\"    "),
            11
        ]
    );
}

#[test]
fn includes_nest_and_the_listing_names_their_lines() {
    let files = [
        ("defs", "INCLUDE 'n'|MACRO|TWICE|CON N|CON N|TWICE: ENDM"),
        ("n", "N: = 7|EX"),
    ];
    let assembly = with_files("include \"defs\"|* a comment|TWICE", &files).unwrap();
    assert_eq!(assembly.image(), &image("EX|CON 7,7"));
    let lines = assembly.listing().iter();
    let places: Vec<_> = lines
        .map(|line| (assembly.sources()[line.source].path.as_str(), line.line))
        .collect();
    assert_eq!(places, [("n", 2), ("", 3), ("", 3)]);
    assert_eq!(assembly.sources().len(), 3);
}

#[test]
fn errors_name_the_file_and_the_call() {
    let files = [(
        "defs",
        "A8 1|MACRO|GO TO|J TO|GO: ENDM|MACRO|OUTER|GO NOWHERE|OUTER: ENDM",
    )];
    let error =
        with_files("A9 1|INCLUDE defs|OUTER|D: DUP 500|S9 1|D: ENDDUP", &files).unwrap_err();
    let places: Vec<_> = error
        .diagnostics()
        .iter()
        .map(|d| (d.path(), d.line()))
        .collect();
    assert_eq!(places, [(None, 1), (None, 3), (None, 5), (Some("defs"), 1)]);
    assert_eq!(
        error.diagnostics()[1].to_string(),
        "`NOWHERE` is not defined (in the macro, on line 4 of defs)"
    );
}

#[test]
fn faulty_definitions_and_runaway_expansions_are_refused() {
    let long = format!("CON {}", "1".repeat(40_000));
    let doubling = format!(
        "M: MICRO '{long}'|DUP 100,1|M: MICRO '{}'",
        "\"M\"".repeat(1000)
    );
    let opdefs = "DUP 501,3|OPDEF|X @N|ENDM";
    let continued = format!("CON {}1", "1,^|".repeat(201));
    for (lines, line, cause) in [
        ("MACRO|M|J X|X: EX", 2, "no `M ENDM` follows"),
        ("MACRO|M|N: ENDM", 3, "the name of its macro"),
        ("M: MACRO A|ENDM", 1, "on the next line"),
        ("MACRO|M A,a|M: ENDM", 2, "cannot be a parameter"),
        ("MACRO|M A,K=1|M: ENDM|M 1,2", 4, "no parameter for `2`"),
        ("MACRO|M A,K=1|M: ENDM|M J=2", 4, "no parameter for `J=2`"),
        ("MACRO|M A,B|M: ENDM|M 1 ,2", 4, "rest of the operand"),
        (
            "MACRO|M|X: IFE 1,EQ,2|M: ENDM|M|X: ENDIF",
            5,
            "no `X ENDIF`",
        ),
        ("IFE 1,EQ,1", 1, "a count of statements"),
        ("IFE N,EQ,1,1|N: = 1", 1, "before this line"),
        ("IFA IMM,1,1", 1, "does not have"),
        ("D: DUP 2|EX", 1, "no `D ENDDUP`"),
        ("EXITM", 1, "belongs in a macro"),
        (
            "D: DUP 1|E: STOPDUP|D: ENDDUP",
            2,
            "belongs in a repetition",
        ),
        ("CON \"M\"", 1, "`M` is not a micro"),
        ("J: OPSYN|J 0", 2, "no instruction `J`"),
        ("W1: ERROR 'mild'|ERROR 'too wide'", 2, "error: too wide"),
        ("ERRIF N,LT,0|ERRIF N,GT,4|N: = 5", 2, "error: N,GT,4"),
        ("INCLUDE 'absent'|J X", 1, "cannot include `absent`"),
        ("INCLUDE 'self'", 1, "at most 200 includes"),
        ("MACRO|M|M|M|M: ENDM|M", 6, "at most 200 includes, macros"),
        ("D: DUP 4000000000|D: ENDDUP", 2, "at most 2000000 lines"),
        (&doubling, 3, "at most 32000000 characters"),
        (opdefs, 3, "at most 500 opdefs"),
        (&continued, 1, "at most 200 continuation lines"),
    ] {
        let error = with_files(lines, &[("self", "INCLUDE 'self'")]).unwrap_err();
        assert!(error.to_string().contains(cause), "{cause}: {error}");
        assert_eq!(
            (error.line(), error.diagnostics().len()),
            (line, 1),
            "{error}"
        );
    }
}
