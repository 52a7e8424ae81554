//! The assembly language. Expected words are worked out from the instruction formats.

use std::fmt::Write;

use sim_nova::{Address, AssemblyError, NameMatching, assemble, assemble_with, disassemble_word};

fn words(source: &str) -> Vec<u16> {
    crate::program(source)
        .tape()
        .words()
        .map(|(_, word)| word)
        .collect()
}

#[test]
fn instructions_assemble_and_disassemble() {
    for (text, word) in [
        ("JMP 377", 0o000377),
        ("JSR @577", 0o006577),
        ("ISZ -1,1", 0o010777),
        ("JMP @-1,3", 0o003777),
        ("LDA 3,@-200,2", 0o037200),
        ("STA 1,177,3", 0o045577),
        ("COM 0,0", 0o100000),
        ("ADDZL# 1,2,SZC", 0o133132),
        ("ANDCS 3,3,SBN", 0o177767),
        ("NIOP 5", 0o060305),
        ("DOAS 0,TTO", 0o061111),
        ("DICC 2,MCAR", 0o072607),
        ("SKPDZ PTR", 0o063712),
        ("READS 1", 0o064477),
        ("MSKO 3", 0o076077),
        ("IORST", 0o062677),
        ("MUL", 0o073301),
    ] {
        assert_eq!(words(text), [word], "{text}");
        assert_eq!(disassemble_word(Address::new(0o400), word), text);
    }
}

#[test]
fn source_is_read_as_people_write_it() {
    let clean = assemble(".LOC 400\nA: LDA 0,@-1,2\nMOV# 0,1,SZR\nJMP A+1\n.END A").unwrap();
    for source in [
        "\u{feff}\t.loc\t400\r\na:\tlda\t0,@-1,2\t; é\r\n\tmov#\t0,1,szr\r\n\tjmp a+1\r\n\t.end a\r\n\x1a",
        ".TITLE A-1\r.LOC 400\r\x0cA:LDA@ 0 -1 2\rMOV 0 1 SZR#\rJMP A +1\r.END A\rnot source: [",
        ".=400\nA:\nB: C: LDA 0, -1 @, 2\nMOV #0, 1, SZR\nJMP . - 1\n.END C",
    ] {
        assert_eq!(assemble(source).unwrap().tape(), clean.tape(), "{source}");
    }
}

#[test]
fn expressions_go_from_left_to_right() {
    assert_eq!(
        words("1+2*3\n1+(2*3)\n17&5!10\n100./3\n-1\n2*-3"),
        [9, 7, 13, 33, 65535, 65530]
    );
    assert_eq!(
        words("\"A\n\";+1\n\" \n@.\n@\n1B0+3B15"),
        [65, 60, 32, 0o100403, 0o100000, 0o100003]
    );
    assert_eq!(words(".RDX 10\n19\n.RDX 2\n101\n.RDX 8\n10"), [19, 5, 8]);
}

#[test]
fn text_is_packed_two_characters_to_a_word() {
    assert_eq!(words(".TXT /a;C/ ; comment"), [0x3b61, 0x0043]);
    assert_eq!(words("CR=15\n.TXTM 1\n.TXT \"<CR><12>\""), [0x0d0a, 0]);
    assert_eq!(words(".TXTN 1\n.TXTE *AC*"), [0xc341]);
}

#[test]
fn names_may_be_used_before_they_are_defined() {
    assert_eq!(words("A\n.BLK B\n.\nA=B+1\nB=C\nC=2"), [3, 0o403]);
    assert_eq!(words("N=1\nN\nN=N+1\nN"), [1, 2]);
    assert_eq!(
        words(".DUSR RET=JMP 0,3\nRET\nSUB: SUB 0,0\nSUB"),
        [0o1400, 0o102400, 0o401]
    );
    assert_eq!(
        words(".IFE 1\n.IFE 0\n[\n.ENDC\n1\n.ENDC\n.IFN 1\n2\n.ENDC"),
        [2]
    );
}

/// The words are those of DOMAC, Regnecentralen's assembler for Data General's language.
#[test]
fn division_is_signed_and_rounds_towards_zero() {
    assert_eq!(
        words("-6/2\n-7/2\n177776/2\n100000/2\n7/-2"),
        [0o177775, 0o177775, 0o177777, 0o140000, 0o177775]
    );
    assert_eq!(words("-6/-2\n100000/-1"), [3, 0o100000]);
}

#[test]
fn names_count_in_full_unless_five_characters_are_asked_for() {
    assert_eq!(
        words("COUNTER1: COUNTER2\nCOUNTER2: COUNTER1"),
        [0o401, 0o400]
    );
    let source = "BUFFER: PRINTLINE\nPRINT: BUFFE";
    let error = assemble(source).unwrap_err();
    assert_eq!(error.diagnostics().len(), 2);
    assert!(error.diagnostics()[1].cause.is_five_character_match());
    assert!(
        error.to_string().contains("matches `PRINT` only"),
        "{error}"
    );
    let period = assemble_with(source, NameMatching::FiveCharacters).unwrap();
    assert!(period.tape().words().map(|(_, word)| word).eq([1, 0]));
}

#[test]
fn the_names_of_devices_and_skips_serve_where_they_make_sense() {
    assert_eq!(
        words("PTR: LDA 0,PTR\nLDA 0,TTI,2\nTTO\nLPT=57\nNIOS LPT\nNIOS-1"),
        [0o020400, 0o021010, 0o11, 0o060157, 0o060077]
    );
}

#[test]
fn every_faulty_line_is_reported_and_no_sound_one() {
    for (source, lines) in [
        ("JMP X\nLDA 4,0\nHALT\n19\n[\nJMP X", &[1, 2, 4, 5, 6][..]),
        ("B\nA=19\nB=A+1\nLDA 0,B\n.BLK A\nLDA 5,0", &[2, 6]),
        ("A=[\nA\n.DUSR R=JMP 0,4\nR", &[1, 3]),
        ("A=B\nB=A\nA\nB\nHALT 1", &[1, 5]),
        ("LOOP LDA 0,0\nJMP LOOP", &[1]),
        ("DIV: 0\nDIV+1\nA: 0\nA: B\nB: 0", &[1, 4]),
        ("1\n2\n.LOC 0\n3\n4\n5\n.LOC 0\n6", &[4, 8]),
        (".LOC 77777\n1\n2\n3\n4", &[3]),
        (".LOC 1000\nJMP A\n.LOC NOWHERE\n.BLK 400\nA: 0", &[3]),
        (".RDX 16\n0A\n.RDX 8\n9", &[1, 4]),
        (".IFE X\nA: 0\nN=1\n.ENDC\nA\nN\n.ENDC", &[1, 7]),
        (".IFE [\n.ENDC\n.END [\nnot source", &[1, 3]),
        (".IFE A\nA: 0\n.ENDC", &[1]),
        ("LDA 4,0\n.BLK A+1\nA: 0", &[1, 3]),
    ] {
        let error = assemble(source).unwrap_err();
        let found: Vec<_> = error.diagnostics().iter().map(|d| d.line()).collect();
        assert_eq!(found, lines, "{source}\n{error:?}");
        assert!(!error.is_truncated());
    }
    let error = assemble(&"JMP NOWHERE\n".repeat(101)).unwrap_err();
    assert_eq!(error.diagnostics().len(), AssemblyError::MAX_DIAGNOSTICS);
    assert!(error.is_truncated());
}

#[test]
fn relocatable_sections_are_placed_and_resumed() {
    let source = ".TITL T\n.ENT A\n.EXTN UNUSED\n.NREL\nA: LDA 0,Z\n.ZREL\nZ: 1\n.LOC 1\nB\n\
                  .NREL\n.LOC .+2\nB: 2\n.ZREL\nY: 3\n.NREL\nC: 4\n.END A";
    let assembly = assemble(source).unwrap();
    let values = ["a", "B", "C", "Y", "Z"].map(|name| assembly.symbol(name).unwrap());
    assert_eq!(values, [0o400, 0o403, 0o404, 0o51, 0o50]);
    let first = &assembly.listing()[0];
    assert_eq!(
        (first.line, first.address.value(), &first.words[..]),
        (5, 0o400, &[0o020050][..])
    );
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let nested = format!("{}1", "(".repeat(100_000));
    for (source, line, cause) in [
        ("0\r\nJMP NOWHERE", 2, "`NOWHERE` is not defined"),
        ("COUNT1: 0\nCOUNT2: COUNT3", 2, "both `COUNT1` and `COUNT2`"),
        ("A: 0\n\na: 1", 3, "already defined on line 1"),
        ("LOAD 0,1", 1, "`LOAD` is not an instruction"),
        (".MACRO M", 1, "not a directive"),
        ("LDA 4,0", 1, "an accumulator is 4"),
        ("LDA 0", 1, "expected an address"),
        ("HALT 1", 1, "too many operands"),
        ("LDA 0,200,2", 1, "from -128 to 127"),
        (".LOC 400\nJMP 600", 2, "address 600 is neither"),
        ("ADD 0,@1", 1, "`@` has no meaning"),
        ("19", 1, "not a number in radix 8"),
        ("65536.", 1, "16 bits"),
        ("1/0", 1, "division by zero"),
        (".TXT /open", 1, "no closing"),
        (
            "1\n2\n.LOC 1\n3",
            4,
            "00001 already holds a word from line 2",
        ),
        (".LOC 77777\n1\n2", 3, "past the end of memory"),
        (".LOC 77770\n.BLK 11", 2, "past the end of memory"),
        (".ZREL\n.BLK 330\n0", 3, "page zero"),
        (".EXTN F\nF", 2, "no linker"),
        ("A=B\nB=A", 1, "circular"),
        ("A\nA=B", 2, "`B` is not defined"),
        (".BLK A+1\nA: 0", 2, "does not settle"),
        (".BLK N\n.IFE .\nA: 0\n.ENDC\nA\nN=1", 5, "`A` has no value"),
        ("MOVL# 0,SZC", 1, "`SZC` is the name of a skip"),
        (
            "LDA 0,PTR",
            1,
            "an address, but `PTR` is the name of a device",
        ),
        ("LDA 0,5,SNC", 1, "expected an index"),
        ("SKPDN SZR", 1, "expected a device code"),
        ("PTR: 0\nDIAS 0,PTR", 2, "`PTR` is a label here"),
        ("0\nSKP: MOV 0,0,SKP", 2, "`SKP` is a label here"),
        ("JMP *+2", 1, "the current address is `.`"),
        ("LDA 0,-1", 1, "address 177777 is neither"),
        (".NREL 1000", 1, "a section's mode is 1000"),
        (".LOC @400", 1, "`@` has no meaning"),
        ("A: 0\n.END @A", 2, "`@` has no meaning"),
        (".BLK #5", 1, "`#` has no meaning"),
        (".EXTN PRINTX\nPRINT: PRINTX", 2, "no linker"),
        ("DIV: 0", 1, "cannot be a label"),
        (".IFE 0\n1", 1, "no .ENDC"),
        (&nested, 1, "nested"),
    ] {
        let error = assemble(source).unwrap_err();
        assert!(
            error.to_string().contains(cause),
            "expected {cause}, found {error}"
        );
        assert_eq!(error.line(), line, "{error}");
    }
}

#[test]
fn a_program_can_fill_memory() {
    let mut source = String::new();
    for n in 0..32768 {
        writeln!(source, "LABEL{n}: LABEL{}", 32767 - n).unwrap();
    }
    let tape = assemble(&source).unwrap().into_tape();
    assert!(tape.words().map(|(_, word)| word).eq((0..32768).rev()));
}
