//! Machines, flags and endings.

use super::Folder;

#[test]
fn a_nova_run_reports_its_time_and_registers() {
    let folder = Folder::new().with_nova("a.sr", "READS 1\nINC 1,2\nHALT");
    let run = folder
        .run("run a.sr --switches 177776 --machine nova1200 --json")
        .ok()
        .json();
    assert_eq!((&run["schema"], &run["stop"]), (&1.into(), &"halt".into()));
    assert_eq!(run["instructions"], 3);
    assert_eq!(run["simulated_ns"], 2550 + 1350 + 3150);
    assert_eq!(run["registers"]["AC1"], "fffe");
    assert_eq!(run["registers"]["AC2"], "ffff");
    assert!(run["result"].is_null());
    let changed = "run a.sr --machine nova1200 --set com_neg_mov_inc=1000 --start 401 --json";
    assert_eq!(folder.run(changed).json()["simulated_ns"], 1000 + 3150);
}

#[test]
fn every_cray_cpu_runs_and_the_first_is_reported() {
    let folder = Folder::new().with("a.cal", "START A2 A1+1\n S7 -1\n EX\n");
    let run = folder.run("run a.cal --cpus 4 --json").ok().json();
    assert_eq!(
        (&run["machine"], &run["stop"]),
        (&"xmp48".into(), &"exit".into())
    );
    assert_eq!(run["instructions"], 12);
    assert_eq!(run["registers"]["A2"], "000001");
    assert_eq!(run["registers"]["S7"], "ffffffffffffffff");
    assert_eq!(
        folder.run("run a.cal --start 200b --json").json()["instructions"],
        2
    );
    folder.run("run a.cal --cpus 5").ends(2, "1 to 4");
}

#[test]
fn novas_in_a_network_have_adapters() {
    let folder = Folder::new().with_nova("a.sr", "DIC 0,7\nHALT");
    let number = |cpus| {
        folder
            .run(&format!("run a.sr --cpus {cpus} --json"))
            .ok()
            .json()
    };
    assert_eq!(number(1)["registers"]["AC0"], "0000");
    assert_eq!(number(3)["registers"]["AC0"], "1000");
    assert_eq!(
        folder.typing("run echo.sr --cpus 2", "HI.").ok().stdout,
        "HI"
    );
}

#[test]
fn guest_rust_picks_its_machine_by_what_main_returns() {
    let folder = Folder::new()
        .with("narrow.rs", "pub fn main() -> i16 { -5 }")
        .with("wide.rs", "pub fn main() -> i64 { -5 << 40 }");
    for flags in ["", "--no-optimise", "--check"] {
        let run = |file| {
            folder
                .run(&format!("run {file} --json {flags}"))
                .ok()
                .json()
        };
        let (primes, narrow, wide) = (run("primes.rs"), run("narrow.rs"), run("wide.rs"));
        assert_eq!(primes["console"], "168 PRIMES\r\n");
        assert_eq!(
            (&narrow["machine"], &narrow["result"]),
            (&"supernova".into(), &(-5).into())
        );
        assert_eq!(
            (&wide["machine"], &wide["result"]),
            (&"xmp48".into(), &(-5_i64 << 40).into())
        );
    }
    folder
        .run("run wide.rs --machine nova")
        .ends(2, "--machine xmp48");
}

#[test]
fn a_machine_that_does_not_suit_the_file_is_refused() {
    let folder = Folder::new();
    folder
        .run("run echo.sr --machine xmp48")
        .ends(2, "echo.sr: this is a Nova program");
    folder
        .run("run echo.cal --machine nova")
        .ends(2, "echo.cal: this is a Cray program");
    folder
        .run("run primes.rs --machine native")
        .ends(2, "simulated machine");
    folder
        .run("run echo.cal --baud 110")
        .ends(2, "an X-MP has no");
    folder
        .run("run echo.cal --punch out.ab")
        .ends(2, "an X-MP has no");
    folder.run("run echo.sr --start 100000").ends(2, "77777");
    folder.run("run echo.sr --start 8").ends(2, "octal");
    folder.run("run echo.sr --check").ends(2, "only guest Rust");
}

#[test]
fn limits_and_faults_have_status_3() {
    let folder = Folder::new()
        .with_nova("loop.sr", "JMP .")
        .with_nova("chain.sr", "JMP @A\nA: @A")
        .with("loop.cal", "START J START\n")
        .with("error.cal", "START ERR\n");
    let run = folder
        .run("run loop.sr --limit 2500ms --json")
        .ends(3, "limit")
        .json();
    assert_eq!(
        (&run["stop"], &run["simulated_ns"]),
        (&"limit".into(), &2_500_000_000_u64.into())
    );
    folder.run("run loop.sr").ends(3, "limit");
    folder.run("run loop.cal --limit 6ms").ends(3, "limit");
    for (file, cause) in [
        ("chain.sr", "endless indirect chain"),
        ("error.cal", "error exit"),
    ] {
        assert_eq!(
            folder
                .run(&format!("run {file} --json"))
                .ends(3, cause)
                .json()["stop"],
            "fault"
        );
    }
}

#[test]
fn the_compilers_traps_are_faults_with_their_cause() {
    let deep = "fn down(n: Int) -> Int { if n < 0 { n } else { down(n) - down(n + 1) } }";
    let folder = Folder::new()
        .with(
            "divide.rs",
            "pub fn main() { put_char(7 / (get_char() - 65)); }",
        )
        .with(
            "deep.rs",
            format!("{deep} pub fn main() {{ put_char(down(get_char())); }}"),
        );
    for machine in ["supernova", "xmp48"] {
        for (file, cause) in [
            ("divide.rs", "division by zero"),
            ("deep.rs", "stack overflow"),
        ] {
            let said = folder.typing(&format!("run {file} --machine {machine} --json"), "A");
            assert_eq!(said.ends(3, cause).json()["stop"], "fault");
        }
    }
}

#[test]
fn a_baud_rate_costs_eleven_bits_a_character() {
    let run = Folder::new()
        .typing("run echo.sr --baud 110 --json", "0123456789.")
        .json();
    assert_eq!(run["simulated_ns"].as_u64().unwrap() / 100_000_000, 10);
}

#[test]
fn paper_tape_is_read_and_punched() {
    let copy = "A: NIOS PTR\nSKPDN PTR\nJMP .-1\nDIA 0,PTR\nDOAS 0,PTP\nSKPDN PTP\nJMP .-1
                DSZ N\nJMP A\nHALT\nN: 4";
    let folder = Folder::new()
        .with_nova("copy.sr", copy)
        .with("in.tap", b"\0\xff\n\r");
    folder
        .run("run copy.sr --reader in.tap --punch out.tap")
        .ok();
    assert_eq!(folder.read("out.tap"), b"\0\xff\n\r");
    folder
        .run("run copy.sr --reader in.tap --punch ./in.tap")
        .ends(2, "is an input");
}

#[test]
fn a_tape_that_loads_itself_is_booted_and_started_at_its_halt() {
    // A frame to end the leader, the negated count of words, and the words for 101 onwards.
    let words: [u16; 4] = [0o177774, 0o101400, 0o063077, 0o063077];
    let frames = words.iter().flat_map(|word| word.to_be_bytes());
    let tape: Vec<u8> = [0, 0, 1].into_iter().chain(frames).collect();
    let folder = Folder::new().with("self.bin", tape);
    folder.run("run --boot self.bin").ends(0, "halted at 00103");
    folder
        .run("run --boot self.bin --start 101")
        .ends(0, "halted at 00102");
    folder.run("run self.bin").ends(2, "--boot");
    folder.run("run --boot echo.sr").ends(2, "not a paper tape");
    folder.run("asm echo.sr").ok();
    assert_eq!(folder.typing("run --boot echo.ab", "HI.").ok().stdout, "HI");
}

#[test]
fn a_program_with_no_start_address_asks_for_one() {
    let folder = Folder::new().with("a.sr", ".LOC 500\nHALT\n.END\n");
    folder.run("run a.sr").ends(2, "--start");
    folder
        .run("run a.sr --start 500")
        .ends(0, "halted at 00500");
}
