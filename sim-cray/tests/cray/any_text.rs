//! No text makes the assembler or the linker panic, or run without bound.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use sim_core::Source;
use sim_cray::{AssemblyOptions, Imports, WordAddress, link, modules};

use crate::cal_text;

/// Statements and groups of them, in which each `?` stands for a fragment.
const STATEMENTS: &str = "\
    MACRO|L: M P,K=?|LOCAL Y|Y: J Y|L: CON P_K|M: ENDM\nMACRO|M P|M ?|M ?|ENDM\nM ?,?\nX: M ?\n\
    O: OPDEF|A.I @N*?A.J|A.I @N|O: ENDM\nA1 ?*A2\nM: OPSYN ?\nEXITM\n\
    D: DUP 2|CON ?|D: ENDDUP\nDUP 3,1|?: ? ?\nD: ECHO P=(?,?)|VWD ?/P|D: ENDDUP\nDUP 2,1|STOPDUP\n\
    IFE ?,LT,?,1\nIFC '?',EQ,?,1\nIFA DEF,?,1\nC: IFA REL,?|EX|C: ELSE|C: ENDIF\nSKIP 1\nERRIF ?,GT,?\n\
    U: MICRO '?\"U\"',?,?\nU: DECMIC ?\nN: MICSIZE U\nEDIT ON\nFORMAT OLD\nFORMAT *\nINCLUDE 'f'\n\
    END|IDENT B\nIDENT A\nENTRY X\nENTRY Y|Y: = ?\nEXT Y\nEXT Z|J Z\nSTART ?\nQUAL Q\nQUAL *\nBASE M\n\
    COMMON C\nBLOCK B\nBLOCK *\nBLOCK\nT: SECTION TASKCOM\nORG ?\nLOC ?\nALIGN\nBITW ?\nBITP ?\n\
    X: BSS ?\nBSS ??\nCONSOLE: CON ?\nDATA ?,?\nVWD ?/?\nX: = ???\nN: SET ??\nS1 ??,A1\nA1 ???\nJ ?\n\
    CON ?^\nCON ?,|,?:\n?: ?? ??\n????";

const FRAGMENTS: &[&str] = &[
    "",
    "",
    "1",
    "1",
    "3",
    "64",
    "X",
    "X",
    "Y",
    "N",
    "*",
    "W.*",
    "W.",
    "+",
    "-",
    "/",
    "(",
    ")",
    ",",
    " ",
    "'",
    "\"",
    "\"U\"",
    "_",
    "=",
    "é",
    "\u{2040}",
    "=5",
    "='long string'Z",
    "'AB'3R",
    "E'a'*",
    "1S62",
    "O'1.4S-1",
    "4194303",
    "16777215",
    "/Q/X",
    "*W",
    "END",
    "MACRO",
    "J",
    "S1",
    "@",
];

fn statements() -> impl Strategy<Value = Vec<String>> {
    let fill = |(statement, fragments): (&str, Vec<&str>)| {
        let fill_one = |text: String, fragment| text.replacen('?', fragment, 1);
        cal_text(&fragments.into_iter().fold(statement.to_owned(), fill_one))
    };
    let statement = select(Vec::from_iter(STATEMENTS.lines()));
    vec((statement, vec(select(FRAGMENTS), 5)).prop_map(fill), 1..40)
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn any_text_is_linked_or_refused_at_one_of_its_lines(statements in statements()) {
        let source = |path: &str, text: &str| Source { path: path.into(), text: text.into() };
        let options = AssemblyOptions {
            includes: Some(Arc::new(vec![source("f", "N SET 2")])),
            ..AssemblyOptions::default()
        };
        // Statements are kept if they pass, so that later ones meet earlier definitions.
        let mut text = String::new();
        for statement in statements {
            let longer = format!("{text}{statement}");
            let linked = modules(&source("main", &longer), &options).and_then(|modules| {
                for module in &modules {
                    let origin = WordAddress::new(0o1000);
                    if let Ok(moved) = module.assemble(origin, &Imports::default()) {
                        assert_eq!(moved.end(), module.end(origin), "{longer}");
                    }
                    assert!(module.instructions().iter().all(|(it, _)| it.is_defined()));
                }
                link(&modules, &options)
            });
            match linked {
                Ok(_) => text = longer,
                Err(error) => prop_assert!((1..=longer.lines().count()).contains(&error.line())),
            }
        }
    }
}
