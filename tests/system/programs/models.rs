//! The tools on each model of Cray.

use super::Folder;

/// 2^24 - 1 is -1 in a 24-bit register.
const WIDE: &str = "START A1 O'7777777\n A2 8\n A1 A1*A2\n S1 A1\n EX\n";
const GATHER: &str = "START A0 0\n V1 ,A0,V0\n EX\n";

#[test]
fn an_image_remembers_its_mode_and_runs_on_its_usual_model() {
    let folder = Folder::new().with("wide.cal", WIDE);
    folder.run("asm wide.cal -o x.img").ok();
    folder.run("asm wide.cal --machine ymp -o y.img").ok();
    for (arguments, machine, a1, s1) in [
        ("x.img", "xmp48", "fffff8", "0000000000fffff8"),
        ("x.img --machine ymp", "ymp", "fffff8", "0000000000fffff8"),
        (
            "x.img --machine cray1",
            "cray1",
            "fffff8",
            "0000000000fffff8",
        ),
        ("y.img", "ymp", "00fffff8", "0000000000fffff8"),
        (
            "wide.cal --machine ymp",
            "ymp",
            "00fffff8",
            "0000000000fffff8",
        ),
        (
            "wide.cal --set has_y_mode=on",
            "xmp48",
            "00fffff8",
            "0000000000fffff8",
        ),
    ] {
        let run = folder.run(&format!("run {arguments} --json")).ok().json();
        let registers = &run["registers"];
        assert_eq!(
            [&run["machine"], &registers["A1"], &registers["S1"]],
            [machine, a1, s1],
            "{arguments}"
        );
    }
    for command in ["run", "trace", "debug", "profile"] {
        folder.run(&format!("{command} y.img")).ok();
        (folder.run(&format!("{command} y.img --machine xmp48")))
            .ends(2, "y.img: the program needs Y-mode");
    }
}

#[test]
fn y_mode_is_listed_disassembled_and_debugged_with_three_parcels() {
    let folder = Folder::new().with("wide.cal", WIDE);
    // Opcode 020, then the low half of the constant, then the high half.
    let parcels = "020100 177777 000037";
    let listing = folder
        .run("asm wide.cal --machine ymp --listing - -o y.img")
        .ok();
    assert!(listing.stdout.contains(parcels), "{listing:?}");
    folder.run("disasm y.img -o again.cal").ok();
    folder.run("asm again.cal --machine ymp").ok();
    assert_eq!(folder.read("again.img"), folder.read("y.img"));

    let commands = "stepi\nstepi\nstepi\nexamine A1\ndeposit B77 0xffffffff\nexamine B77\n";
    let shown = folder.typing("debug y.img", commands).ok().stdout;
    for part in [
        parcels,
        "=>   200d",
        "A1  00077777770  16777208.",
        "B77  37777777777  -1.",
    ] {
        assert!(shown.contains(part), "{part} in {shown}");
    }
    (folder.typing("debug wide.cal", commands)).ends(2, "does not fit in 24 bits");
}

#[test]
fn the_debugger_knows_the_length_of_a_v_register() {
    let folder = Folder::new().with("a.cal", "START EX\n");
    let commands = "deposit V7[255] 5\nexamine V7[255]\nboard V7\n";
    let shown = folder
        .typing("debug a.cal --set vector_length=256", commands)
        .ok();
    assert!(
        shown.stdout.contains("  5.\ndebug> board V7\n8  . ."),
        "{shown:?}"
    );
    (folder.typing("debug a.cal", commands)).ends(2, "V0[0] to V7[63]");
    (folder.typing("debug a.cal --set vector_length=8", "examine V0[8]\n")).ends(2, "V7[7]");
}

#[test]
fn a_missing_instruction_assembles_and_faults_but_an_image_that_needs_it_is_refused() {
    let folder = Folder::new().with("g.cal", GATHER);
    folder.run("asm g.cal --machine cray1 --listing -").ok();
    for machine in ["--machine cray1", "--machine xmp22", "--set has_gather=off"] {
        let said = folder.run(&format!("run g.cal {machine}"));
        (said.ends(3, "g.cal:2: guest fault")).ends(3, "(try xmp48, xmp416, ymp)");
    }
    folder.run("asm g.cal").ok();
    (folder.run("run g.img --machine xmp22")).ends(2, "g.img: the program needs gather");
    (folder.run("run g.img --set vector_length=128"))
        .ends(2, "g.img: the program is for V registers of 64");
    (folder.run("asm g.cal --set gathers=off")).ends(2, "no parameter `gathers`");
}

#[test]
fn a_run_may_use_the_cpus_of_its_model_and_no_more() {
    let folder = Folder::new().with("a.cal", "START EX\n");
    for (machine, most) in [
        ("cray1", 1),
        ("xmp22", 2),
        ("xmp48", 4),
        ("ymp", 8),
        ("ymp --set cpus=3", 3),
    ] {
        let run = |cpus| {
            folder.run(&format!(
                "run a.cal --machine {machine} --cpus {cpus} --json"
            ))
        };
        assert_eq!(run(most).ok().json()["instructions"], most);
        run(most + 1).ends(2, "");
    }
}

#[test]
fn guest_rust_is_compiled_for_each_point_of_a_sweep() {
    let source = "pub fn main() -> i64 { Int::MAX as i64 }";
    let folder = Folder::new().with("max.rs", source);
    let sweep = folder
        .run("run max.rs --set has_y_mode=off,on --json")
        .ok()
        .json();
    let results = [0, 1].map(|run| &sweep["runs"][run]["result"]);
    assert_eq!(results, [(1_i64 << 23) - 1, (1 << 31) - 1]);
    for machine in ["cray1", "xmp22", "ymp"] {
        let said = folder.run(&format!("profile max.rs --machine {machine} --json"));
        assert_eq!(said.ok().json()["machine"], machine);
    }
}

#[test]
fn the_list_of_machines_fits_a_terminal() {
    let listed = Folder::new().run("machines").ok().stdout;
    assert!(listed.lines().count() < 200 && listed.lines().all(|line| line.len() <= 120));
    let row = listed.lines().find(|line| line.starts_with("  has_gather"));
    let row = Vec::from_iter(row.unwrap().split_whitespace());
    assert_eq!(row.join(" "), "has_gather on s on s off s off s on s");
}

#[test]
fn compiled_code_turns_away_more_cpus_than_it_was_made_for() {
    let folder = Folder::new().with("one.rs", "pub fn main() -> i64 { 1 }");
    folder.run("asm one.rs -o one.img").ok();
    folder.run("run one.img --machine ymp --cpus 4").ok();
    (folder.run("run one.img --machine ymp --cpus 5")).ends(3, "no memory for this CPU");
}
