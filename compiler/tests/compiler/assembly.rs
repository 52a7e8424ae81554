//! Guest Rust that calls assembly, and constants that are set from outside.

use ironmate_compiler::{Constant, Definition, Options, Package, Target, compile};

use crate::support::{Finish, simulate};

/// The caller has values that must outlive the calls, and reads what the routine stores.
const CALLER: &str = r#"
unsafe extern "C" {
    safe fn fill(row: &mut [Int], value: Int) -> Int;
    #[link_name = "SEVEN"]
    fn lucky() -> Int;
}
pub fn main() {
    let mut row = [1; 5];
    let key = get_char();
    let mut total = 0;
    for round in 0..3 {
        total += fill(&mut row[1..4], key + round) + row[2] + row[4];
    }
    print_number((total + key + unsafe { lucky() }).into());
}"#;

const CAL: &str = "\
LUCK     =         7
FILL     A4        A2
NEXT     0,A1      A3
         A1        A1+1
         A2        A2-1
         A0        A2
         JAN       NEXT
         A1        A4
         A7        0
         A5        0
         A6        0
         S7        0
         B02       A7
         T00       S7
         B77       A7
         T77       S7
         J         B00
SEVEN    A1        LUCK
         J         B00
";

const NOVA: &str = "\
LUCK=7
FILL:   STA 0,20
        DSZ 20
        STA 1,LEFT
NEXT:   STA 2,@20
        DSZ LEFT
        JMP NEXT
        MOV 1,0
        JMP 0,3
SEVEN:  LDA 0,NUMBER
        JMP 0,3
LEFT:   0
        .ZREL
NUMBER: LUCK
        .END
";

const MACHINES: [(Target, &str); 2] = [(Target::Cray, CAL), (Target::Nova, NOVA)];

fn linked(source: &str, assembly: &str) -> Package {
    Package::file("main.rs", source).with_assembly("fast", assembly)
}

fn set(name: &str, number: i128) -> Definition {
    Definition {
        name: name.into(),
        value: Constant::Integer(number),
    }
}

fn error(package: &Package, target: Target) -> String {
    compile(package, Options::new(target))
        .unwrap_err()
        .to_string()
}

#[test]
fn a_routine_gets_its_arguments_and_gives_its_result() {
    for (target, assembly) in MACHINES {
        for optimise in [false, true] {
            let mut options = Options::new(target);
            options.optimise = optimise;
            let run = simulate(&linked(CALLER, assembly), options, "A");
            assert_eq!(run.console, "282", "{options:?}: {:?}", run.finish);
        }
    }
}

#[test]
fn global_asm_holds_assembly_and_knows_its_lines() {
    let source = r#"
        core::arch::global_asm!(
            "SCALE S1 S1*RS2",
            " J B00",
        );
        unsafe extern "C" { safe fn scale(x: f64, by: f64) -> f64; }
        pub fn main() -> i64 { scale(1.5, 28.0) as i64 }"#;
    let run = simulate(
        &Package::file("main.rs", source),
        Options::new(Target::Cray),
        "",
    );
    assert_eq!(run.finish, Finish::Returned(42));
    let error = error(
        &Package::file("main.rs", &source.replace("B00", "B99")),
        Target::Cray,
    );
    assert!(error.contains("main.rs:4:"), "{error}");
}

#[test]
fn an_error_names_the_file_and_line_at_fault() {
    use Target::{Cray, Nova};
    for (target, old, new, place, cause) in [
        (Cray, "JAN       NEXT", "JAN NXET", "fast:7:", "NXET"),
        (
            Cray,
            "B02       A7",
            "B00,A6 ,A0",
            "fast:13:",
            "leaves no B register",
        ),
        (
            Cray,
            "SEVEN ",
            "EIGHT ",
            "main.rs:5:",
            "no assembly defines `SEVEN`",
        ),
        (Nova, "JMP NEXT", "JMP NXET", "fast:7:", "NXET"),
        (
            Nova,
            "LUCK=7",
            "LUCK=7\n.LOC 10",
            "fast:3:",
            "needs no .LOC",
        ),
        (
            Nova,
            "value: Int",
            "value: Int, more: Int",
            "main.rs:3:",
            "AC0 to AC2",
        ),
    ] {
        let assembly = if target == Cray { CAL } else { NOVA };
        let mut source = CALLER.replace(old, new);
        if source != CALLER {
            source = source.replace("key + round", "key, round");
        }
        let error = error(&linked(&source, &assembly.replace(old, new)), target);
        assert!(error.contains(place) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_halt_in_a_routine_is_a_fault_at_its_line() {
    let package = linked(CALLER, &NOVA.replace("MOV 1,0", "HALT"));
    let trap = simulate(&package, Options::new(Target::Nova), "A").trap();
    assert_eq!(trap.place, Some(("fast".into(), 8)));
}

#[test]
fn a_definition_sets_a_constant_or_a_symbol() {
    for (target, assembly) in MACHINES {
        let package = linked(CALLER, assembly).with_definition(set("LUCK", 107));
        assert_eq!(simulate(&package, Options::new(target), "A").console, "382");
    }
    let source = "const N: usize = 2; const HALF: f64 = 0.5; const M: usize = N + 1;
        pub fn main() -> i64 { ([0; M].len() as f64 * HALF) as i64 }";
    let with = |name, number| Package::file("main.rs", source).with_definition(set(name, number));
    let package = with("N", 9).with_definition(set("HALF", 3));
    let run = simulate(&package, Options::new(Target::Cray), "");
    assert_eq!(run.finish, Finish::Returned(30));
    assert!(error(&with("N", -1), Target::Cray).contains("cannot be set to -1"));
    assert!(error(&with("L", 1), Target::Cray).contains("no constant `L`"));
}
