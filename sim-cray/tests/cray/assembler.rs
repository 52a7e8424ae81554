//! CAL source, images and disassembly.

use sim_cray::{
    AssemblyError, Image, Instruction, Mode, ParcelAddress, Symbol, WordAddress, assemble,
    disassemble,
};

use crate::{cal, run_to_exit};

fn parcels(lines: &str) -> Vec<u16> {
    let assembly = cal(lines);
    assembly
        .listing()
        .iter()
        .flat_map(|line| line.parcels.clone())
        .collect()
}

fn words(lines: &str) -> Vec<u64> {
    cal(lines).image().words().map(|(_, word)| word).collect()
}

#[test]
fn all_255_encodings_are_exact() {
    let rows: Vec<_> = include_str!("../data/cal-encodings.tsv")
        .lines()
        .skip(1)
        .collect();
    assert_eq!(rows.len(), 255);
    for row in rows {
        let (text, octal) = row.split_once('\t').unwrap();
        let expected: Vec<_> = octal
            .split(' ')
            .map(|p| u16::from_str_radix(p, 8).unwrap())
            .collect();
        assert_eq!(parcels(text), expected, "{text}");
    }
}

#[test]
fn every_defined_instruction_reads_back_from_its_text() {
    // A second parcel that no shorter encoding could replace.
    for instruction in (0..=u16::MAX).map(|first| Instruction::decode(Mode::X, &[first, 0o123456]))
    {
        let first = instruction.parcels()[0];
        // The top bit of a jump's i field is unused, and 01h is chosen only when 020 will not do.
        // A shift of S0 in place is the same as a shift of S0 into S0.
        let (opcode, i) = (first >> 9, first >> 6 & 7);
        let has_a_twin = matches!((opcode, i), (0o006..=0o017, 4..) | (0o054 | 0o055, 0));
        if instruction.is_defined() && !has_a_twin {
            assert_eq!(
                instruction.to_string().parse(),
                Ok(instruction),
                "{instruction}"
            );
        }
    }
}

#[test]
fn instructions_that_the_machine_lacks_are_refused() {
    let lacking = "V5 ZV2|A5 A2&A6|A5 A2+2|S5 S2*S6|V5 S2*V6|S5 S2<3|S5 S2<A6|V5 V2<3|VL 64|A1 B8,A9|SM40 0|A8 1";
    for text in lacking.split('|') {
        assert!(text.parse::<Instruction>().is_err(), "{text}");
    }
}

#[test]
fn constants_of_every_width_reach_their_register() {
    for value in [
        0,
        63,
        64,
        -1,
        -2,
        (1 << 22) - 1,
        1 << 22,
        -(1 << 22) - 1,
        -(1 << 23),
        (1 << 24) - 1_i32,
    ] {
        let machine = run_to_exit(
            &cal(&format!("A0 {value}|A5 LATER|EX|LATER: = {value}")),
            "",
            1,
        );
        let expected = value as u32 & 0xff_ffff;
        assert_eq!([machine.cpu(0).a(0), machine.cpu(0).a(5)], [expected; 2]);
    }
    assert_eq!(parcels("A3 O'40000001"), [0o013600, 1]);
}

#[test]
fn source_reads_the_same_however_it_was_saved() {
    let clean = "START    V1        V2*FV3\nAGAIN    VM        V1,Z\n         J         AGAIN\n         END\n";
    let name = "a_name_much_longer_than_eight";
    let variants = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean
            .to_lowercase()
            .replace("    ", "\t")
            .trim_end()
            .to_owned(),
        clean
            .replace("AGAIN", name)
            .replace("V1,Z", &format!("{:80}V1,Z it's a comment", "")),
        format!("* it's a comment\n  ; so's this\n\n{clean}\u{1a}"),
    ];
    for variant in variants {
        assert_eq!(
            assemble(&variant).unwrap().image(),
            assemble(clean).unwrap().image()
        );
    }
}

#[test]
fn data_directives_make_the_documented_words() {
    assert_eq!(
        words("CON 2+3*4,(2+3)*4,-1,#0-1,X'FFFFFFFFFFFFFFFF"),
        [14, 20, !0, 0, !0]
    );
    assert_eq!(words("BASE O|CON 17,D'17|BASE D|CON 17"), [15, 17, 17]);
    assert_eq!(
        words("N: SET 1|CON N|N: SET N+1|CON N,X|X: = Y+1|Y: = 6"),
        [1, 2, 7]
    );
    assert_eq!(
        words("CON 1.,-1.5,0.0,2.5E1"),
        [0x4001_8000 << 32, 0xc001_c000 << 32, 0, 0x4005_c800 << 32]
    );
    let text = |bytes: &[u8; 8]| u64::from_be_bytes(*bytes);
    assert_eq!(
        words("CON 'Ab','A;'L,'A'''R"),
        [text(b"Ab      "), text(b"A;\0\0\0\0\0\0"), 0x4127]
    );
    assert_eq!(words("DATA 'HELLO WO'Z,3"), [text(b"HELLO WO"), 0, 3]);
    assert_eq!(
        words("PASS|VWD 7/O'176,9/O'610|EX"),
        [0x0200_fd88_0800_0000]
    );
}

#[test]
fn numbers_take_a_scale_and_a_mixed_base() {
    assert_eq!(
        words("CON 5S3,O'1S10,40S-3,1S63,X'FS4"),
        [40, 256, 5, 1 << 63, 0xf0]
    );
    assert_eq!(
        words("CON 1E2,1.5S2,O'1.4,-D'2.5"),
        words("CON 100.,6.,1.5,-2.5")
    );
    assert_eq!(
        words(
            "BASE M|VWD 56/10,8/11|DUP 1,10|CON 0|CON 0|CON 0|CON 0|CON 0|CON 0|CON 0|CON 0|CON 0|CON 10"
        )[..],
        [0x809, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8]
    );
}

#[test]
fn strings_take_a_character_set_and_a_count() {
    let text = |bytes: &[u8; 8]| u64::from_be_bytes(*bytes);
    assert_eq!(
        words("CON A'SY'R,E'Az 9'R,E'A',C'A9+'R,'AB'3L"),
        [
            0x5359,
            0xc1a9_40f9,
            0xc140_4040_4040_4040,
            0x01_24_25,
            0x41_42_00
        ]
    );
    assert_eq!(
        words("DATA 'AB'*,'C'3R|DATA 'DEFG'2,'HI'*Z|L: DATA 'J'1|VWD 24/'K',32/'L'L"),
        [
            text(b"AB\0\0CDEH"),
            text(b"I\0\0\0\0\0\0\0"),
            text(b"JK  L\0\0\0")
        ]
    );
    assert_eq!(
        cal("A1 ='Hello, world'Z|A2 ='Hello, world'Z|A3 ='Hello, w'")
            .image()
            .words()
            .count(),
        2 + 1 + 2
    );
    assert_eq!(
        words("CON ='Hello, world'Z"),
        [0o201, text(b"Hello, w"), text(b"orld\0\0\0\0")]
    );
}

#[test]
fn counters_can_be_read_and_moved() {
    assert_eq!(
        words("VWD 4/1|BITP 8|VWD 8/*P|BITW 56|VWD 8/*W|CON 2"),
        [0x1008_0000_0000_0038, 2]
    );
    assert_eq!(
        words("LOC O'1000|X: CON X,W.*,W.*O|ORG W.*O|Y: CON Y"),
        [0o1000, 0o1001, 0o202, 0o203]
    );
}

#[test]
fn a_qualifier_hides_global_names_without_losing_them() {
    assert_eq!(
        words(
            "N: = 1|M: = 2|QUAL Q|CON N,M,//N|N: = 3|QUAL R|N: = 4|CON N,/Q/N|QUAL *|CON N|QUAL|CON N,8//R/N"
        ),
        [3, 2, 1, 4, 3, 3, 1, 2]
    );
}

#[test]
fn lines_are_continued_and_read_in_the_old_format() {
    let image = |text: &str| assemble(text).unwrap().into_image();
    let card = format!("{:>72}DECK0010\n,34,5", "CON 12");
    let old = format!(
        " FORMAT OLD\n X       CON 1234\n{:34}a remark\n{:34}no name\n  CON X-123",
        "", "  QUAL"
    );
    for text in [
        " CON 12^ to be\n    34,^\n 5",
        " CON 1234,  first\n,    5",
        &card,
        &old,
    ] {
        assert_eq!(image(text), image(" CON 1234,5"), "{text}");
    }
    assert_eq!(
        image(" EX ^\n A1 5 up^\n DATA '^'"),
        image(" EX\n A1 5\n CON X'5E20202020202020")
    );
}

#[test]
fn a_float_is_negated_by_its_sign_and_a_base_is_taken_back() {
    assert_eq!(
        words("X: = 1.5|CON -X,-(1.5),-(0.)"),
        [0xc001_c000 << 32, 0xc001_c000 << 32, 0]
    );
    assert_eq!(words("BASE O|BASE D|BASE *|CON 17|BASE *|CON 17"), [15, 17]);
}

#[test]
fn a_label_on_a_line_of_its_own_belongs_to_what_follows() {
    let assembly = assemble("MAIN\n A1 TABLE\n EX\nTABLE\n* Data\n CON 5\n END MAIN").unwrap();
    assert_eq!(run_to_exit(&assembly, "", 1).cpu(0).a(1), 0o201);
    let main = Symbol::Parcel(ParcelAddress::new(0o1000));
    assert_eq!(assembly.symbol("MAIN"), Some(main));
}

#[test]
fn a_comment_that_reads_as_the_rest_of_the_operand_is_refused() {
    let program = |line: &str| assemble(&format!("{line}\nN = 3\nX CON 0"));
    for line in [
        " S1 S2 + S3",
        " s1 s2 +s3 ; sum",
        " S1 S2 - S3 the difference",
        " S1\tS2\t+ S3 the sum",
        " S1 S2   &   #S3",
        " S1 S2 *F S3",
        " V1 V2    * V3",
        " V1 V2!V3 &VM",
        " S1 S1 < 3",
        " A1 A2 + 1",
        " A1 N     * 2       words",
        " A1 2 * N",
        " A1 N  -1",
        " S1 S2         -S3",
        " A1 5 + (N-1) + O'17",
        " A1 'A'R + 1",
        " S1 X ,A1",
        " S1 X, A1",
        " X, A1 S1",
        " SM01 1 ,TS",
        " S1 S2 S3",
        " CON 1 2 3",
        " CON 1 , 2",
        " BSS 2 * N",
        "M = N + 1",
    ] {
        let error = program(line).expect_err(line);
        assert!(error.to_string().contains("rest of the operand"), "{error}");
        assert_eq!((error.line(), error.diagnostics().len()), (1, 1), "{line}");
    }
    for line in [
        " S1 S2 ; + S3",
        " S1 S2 copy it",
        " S1 S2 S1 gets S2",
        " S1 S2     S2",
        " S1 S2 (a copy)",
        " A1 5 - the count",
        " A1 5 * five",
        " A1 5 -- 5 of them",
        " A1 64 64 elements",
        " A1 A2       * A1 is a copy",
        " A1 3        - N as it was",
        " S1 -1       -1 means none",
        " S1 >63        -2",
        " A1 -A2        -N*2",
        " S0 S1-S2    < 0 if less",
        " S1 X,       A1 is not used",
        " J 0 -> again",
        " A1 1 // one",
        " A1 1 /* é */",
        " CON 5       5",
        " EX + 1",
    ] {
        assert!(program(line).is_ok(), "{line}");
    }
}

#[test]
fn every_faulty_line_is_reported_and_no_sound_one() {
    for (source, lines) in [
        (
            " J X\n S1 S2*S3\n EX\n CON 1/0\n S1 S2 + S3\n J X",
            &[1, 2, 4, 5, 6][..],
        ),
        (" A1 M\nN = 1/0\nM = N+1\nX BSS M\n S1 X,0\n A8 1", &[2, 6]),
        ("Z = X\nX = Y\nY = X\n A1 Z\n A1 Y", &[3]),
        ("M = N\nN = NOWHERE\n A1 M", &[2]),
        (
            "X CON 'AB\n S1 X,0\nL: PASS\n J L\n K PASS\n J K",
            &[1, 3, 5],
        ),
        (
            " CON 1,2,3\n ORG O'200\n CON 4\n CON 5\n ORG O'200\n CON 6",
            &[3, 6],
        ),
        (" CON 1,2\n ORG O'200\n ORG NOWHERE\n CON 3", &[3]),
        (" J X\n BSS 16777216\nX S1 =5,0\n A8 1", &[2, 4]),
        (" J X\n END\nX PASS\n EX", &[3]),
        (" ENTRY X\n START Y\n EX", &[1, 2]),
    ] {
        let error = assemble(source).unwrap_err();
        let found: Vec<_> = error.diagnostics().iter().map(|d| d.line()).collect();
        assert_eq!(found, lines, "{source}\n{error:?}");
        assert!(!error.is_truncated());
    }
    for line in [" J NOWHERE\n", " A8 1\n"] {
        let error = assemble(&line.repeat(1000)).unwrap_err();
        assert_eq!(error.diagnostics().len(), AssemblyError::MAX_DIAGNOSTICS);
        assert!(error.is_truncated());
    }
}

#[test]
fn labels_are_word_or_parcel_addresses() {
    let assembly = cal("ORG O'201|PASS|CODE: A1 7|WORD: BSS 0|S1 =O'777,0|EX|P: = P.WORD|W: = W.P");
    assert_eq!(
        assembly.symbol("code"),
        Some(Symbol::Parcel(ParcelAddress::new(0o1005)))
    );
    assert_eq!(
        assembly.symbol("P"),
        Some(Symbol::Parcel(ParcelAddress::new(0o1010)))
    );
    assert_eq!(
        assembly.symbol("W"),
        Some(Symbol::Word(WordAddress::new(0o202)))
    );
    assert_eq!(run_to_exit(&assembly, "", 1).cpu(0).s(1), 0o777);
    assert_eq!(ParcelAddress::new(4 * 0o201 + 3).to_string(), "201d");
}

#[test]
fn a_program_starts_at_start_or_else_its_first_entry() {
    let start = |lines| cal(lines).image().start().get() - 4 * 0o200;
    assert_eq!(start("ENTRY X|PASS|X: PASS|START: EX"), 2);
    assert_eq!(start("ENTRY Y,X|PASS|X: PASS|PASS|Y: EX"), 3);
    assert_eq!(start("START X|PASS|X: EX"), 1);
    assert_eq!(start("CON 0|EX"), 4);
}

#[test]
fn reserved_words_take_no_room_and_leave_literals_in_reach() {
    let assembly = cal("A1 LAST|S1 =X'123456789AB,0|,A1 S1|EX|TABLE: BSSZ 8000000|LAST: BSS 1");
    assert!(assembly.image().to_bytes().len() < 100);
    let machine = run_to_exit(&assembly, "", 1);
    assert_eq!(
        machine.memory().words()[crate::address_of(&assembly, "LAST")],
        0x123_4567_89ab
    );
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let deep = format!(" CON {}1", "(".repeat(100_000));
    for (source, line, cause) in [
        (" PASS\n J NOWHERE", 2, "`NOWHERE` is not defined"),
        ("X PASS\nX PASS", 2, "already defined on line 1"),
        (" PASS\n\n S1 S2*S3", 3, "no instruction `S1 S2*S3`"),
        ("X PASS\n S1 X,0", 2, "parcel address"),
        (" S1 O'20000000", 1, "out of range"),
        (" S1 O'10000000,A1", 1, "out of range"),
        (" S1 O'8", 1, "not a valid number"),
        ("S1 S2", 1, "column 1"),
        ("EX", 1, "column 1"),
        (" CON 1/0", 1, "division by zero"),
        (" CON 'AB", 1, "closing quote"),
        (" CON 1\n ORG O'200\n CON 2", 3, "twice"),
        (" BSS N\nN = 1", 1, "before this line"),
        ("X = Y\nY = X", 2, "depends on itself"),
        (" BSS 16777216", 1, "last address"),
        (" END\n PASS", 2, "after END"),
        (" CON 1.5+2.5", 1, "floating-point"),
        (" CON HALF*2\nHALF = 0.5", 1, "floating-point"),
        (" ERR\nMAIN EX\n END MAIN", 3, "write `START MAIN`"),
        (" START X\n START Y\nX EX\nY EX", 2, "already defined"),
        (" REP 2,X", 1, "does not have"),
        (" CON 2S63", 1, "more than 64 bits"),
        (" CON C'~'", 1, "has no '~'"),
        (" S1 S2\n,A0,1 V1", 2, "column 1"),
        ("N = 1\n QUAL Q\nM = N\nN = 2", 4, "too late for line 3"),
        (&deep, 1, "nested"),
    ] {
        let error = assemble(source).unwrap_err();
        assert_eq!(error.line(), line, "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn damaged_images_are_refused_with_an_offset() {
    let assembly = cal("EX|CONSOLE: BSS 3|CON 5");
    let bytes = assembly.image().to_bytes();
    assert_eq!(Image::from_bytes(&bytes).as_ref(), Ok(assembly.image()));
    for length in 0..bytes.len() {
        assert!(Image::from_bytes(&bytes[..length]).unwrap_err().offset() <= length);
    }
    let mut newer = bytes.clone();
    newer[11] = 3;
    let error = Image::from_bytes(&newer).unwrap_err();
    assert_eq!(
        error.to_string(),
        "byte 8: 3 is not a usable format version"
    );
}

#[test]
fn a_disassembly_reads_like_its_source() {
    let assembly = cal("A1 A2+1|S3 -3,A1|V1,VM V2,N|J B00|CONSOLE: BSS 3|CON 5");
    let text = disassemble(assembly.image());
    let statement = |line: &str| {
        line.split(';')
            .next()
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let statements: Vec<_> = text.lines().map(statement).collect();
    assert!(
        statements
            .join("|")
            .contains("A1 A2+1|S3 -3,A1|V1,VM V2,N|J B00"),
        "{text}"
    );
    assert_eq!(assemble(&text).unwrap().image(), assembly.image());
}
