//! Flops, constants that are set from outside, sweeps, and several runs on one axis.

use serde_json::Value;

use super::Folder;

/// One vector addition and one multiplication of length N, then a scalar reciprocal.
const TRIAD: &str = "\
N        =         10
START    A1        N
         VL        A1
         V2        V0*RV1
         V3        V2+FV4
DONE     S1        1.
         S2        /HS1
         EX
";

const COUNT: &str = "\
N=3
        .LOC 400
START:  DSZ LEFT
        JMP START
        HALT
LEFT:   N
        .END START
";

fn lab() -> Folder {
    (Folder::new().with("triad.cal", TRIAD)).with("count.sr", COUNT)
}

fn column(runs: &Value, field: &str) -> Vec<f64> {
    let runs = runs.as_array().unwrap().iter();
    runs.map(|run| run[field].as_f64().unwrap()).collect()
}

#[test]
fn run_and_trace_count_each_floating_result() {
    let lab = lab();
    let run = lab.run("run triad.cal --json").ok().json();
    assert_eq!(run["flops"], 21);
    let rate = 21e3 / run["simulated_ns"].as_f64().unwrap();
    assert!((run["mflops"].as_f64().unwrap() - rate).abs() < 1e-9);
    lab.run("run triad.cal -D n=64").ends(0, "flops 129, ");
    assert_eq!(lab.run("run count.sr --json").json()["flops"], 0);

    let trace = lab.run("trace triad.cal -D N=5 --json").ok().json();
    assert_eq!(trace["totals"][0]["flops"], 11);
    assert_eq!(
        column(&trace["rows"], "flops"),
        [0., 0., 5., 5., 0., 1., 0.]
    );
    assert!(lab.run("trace triad.cal").stdout.contains("21 flops in "));
}

#[test]
fn a_definition_reaches_either_assembler_and_its_listing() {
    let lab = lab().with("open.cal", "START S1 VALUE,0\n EX\nVALUE CON ALPHA\n");
    let steps = |flags: &str| lab.run(&format!("run count.sr --json {flags}")).ok().json();
    assert_eq!(steps("")["instructions"], 6);
    assert_eq!(steps("-D N=1 -D N=10")["instructions"], 20);
    let listing = lab.run("asm count.sr -D N=0o777 --listing -").ok().stdout;
    assert!(listing.contains("000777  LEFT:"), "{listing}");
    let run = lab.run("run open.cal -D ALPHA=1.0 --json").ok().json();
    assert_eq!(run["registers"]["S1"], "4001800000000000");
}

#[test]
fn a_definition_that_cannot_apply_is_refused() {
    let lab = lab();
    lab.run("asm triad.cal").ok();
    for (command, cause) in [
        ("run triad.cal -D M=1", "triad.cal: there is no symbol `M`"),
        ("run count.sr -D M=1", "count.sr: there is no symbol `M`"),
        ("run triad.cal -D DONE=1", "triad.cal:6: `DONE` is a label"),
        ("run count.sr -D N=70000", "not an integer of 16 bits"),
        ("run triad.cal -D N=ten", "`ten` is not an integer"),
        ("run triad.img -D N=1", "assembled already"),
        ("run triad.cal -D N=9..1", "a range must rise"),
        (
            "run triad.cal -D N=1..64 --set banks=1..64",
            "at most 2000 runs",
        ),
        ("run triad.cal --set banks=16,3", "banks"),
        ("asm triad.cal -D N=1,2", "only `run` and `trace`"),
        (
            "run count.sr triad.cal",
            "only guest Rust, Fortran and CAL can be linked",
        ),
    ] {
        lab.run(command).ends(2, cause);
    }
}

#[test]
fn a_sweep_of_a_length_gives_hockneys_parameters() {
    let lab = lab();
    let sweep = "run triad.cal -D N=15..60:15 --set chaining=on,off";
    let document = lab.run(&format!("{sweep} --json")).ok().json();
    assert_eq!(
        column(&document["runs"], "flops")[..4],
        [31., 61., 91., 121.]
    );
    // Chained, the two units give two results in each clock of 9.5 ns; unchained, one.
    let rates = column(&document["hockney"], "r_infinity");
    assert!(
        (rates[0] - 210.5).abs() < 1.0 && (rates[1] - 105.3).abs() < 1.0,
        "{rates:?}"
    );
    assert_eq!(document["hockney"][1]["where"]["chaining"], "off");
    assert_eq!(
        document,
        lab.run(&format!("{sweep} --json --jobs 1")).json()
    );

    let csv = lab
        .run(&format!("{sweep} --csv --chart rate.svg"))
        .ok()
        .stdout;
    assert!(
        csv.starts_with("N,chaining,stop,") && csv.lines().count() == 9,
        "{csv}"
    );
    let chart = String::from_utf8(lab.read("rate.svg")).unwrap();
    assert!(chart.contains("chaining=off: r-infinity 105."), "{chart}");
    let text = lab
        .run("run triad.cal --set chaining=on,off --chart bars.html")
        .ok()
        .stdout;
    assert!(
        text.contains("Mflop/s") && !text.contains("Hockney"),
        "{text}"
    );
    assert!(
        String::from_utf8(lab.read("bars.html"))
            .unwrap()
            .contains("<table")
    );
}

#[test]
fn a_sweep_times_a_routine_alone_and_shows_the_runs_that_fail() {
    let lab = lab();
    let tail = lab.run("run triad.cal --routine DONE --json").ok().json();
    assert_eq!(column(&tail["runs"], "flops"), [1.]);
    let cut = lab.run("run count.sr -D N=2,20000 --limit 1ms --csv");
    let cut = cut
        .ends(3, "the run reached its limit (with N=20000)")
        .stdout;
    assert!(
        cut.contains("\n2,halt,") && cut.contains("\n20000,limit,"),
        "{cut}"
    );
}

/// The width of each bar of a picture whose hint begins so.
fn bars(svg: &str, hint: &str) -> Vec<f64> {
    let hinted = svg
        .split("<rect ")
        .filter(|bar| bar.contains(&format!("<title>{hint}")));
    let width = |bar: &str| bar.split('"').nth(5).unwrap().parse().unwrap();
    hinted.map(width).collect()
}

#[test]
fn pictures_obey_the_scale_and_share_an_axis() {
    let lab = lab().with("long.cal", TRIAD.replace("10", "40"));
    let svg = |flags: &str| {
        lab.run(&format!("trace triad.cal --format svg {flags}"))
            .ok()
            .stdout
    };
    let fine = bars(&svg("--scale 1"), "delivering: 10 ");
    let coarse = bars(&svg("--scale 2"), "delivering: 10 ");
    assert!((fine[0] - 10.0 * 7.3).abs() < 0.1 && (coarse[0] - 5.0 * 7.3).abs() < 0.1);
    for both in [svg("-D N=10,40"), svg("--versus long.cal")] {
        let ratio = bars(&both, "delivering: 40 ")[0] / bars(&both, "delivering: 10 ")[0];
        assert!((ratio - 4.0).abs() < 0.01, "{ratio}");
    }
    let text = lab.run("trace triad.cal -D N=2,64").ok().stdout;
    let scales: Vec<_> = text
        .lines()
        .filter(|line| line.ends_with(" a column"))
        .collect();
    assert!(
        scales.len() == 2 && scales[0].trim() == scales[1].trim(),
        "{text}"
    );
    let runs = lab.run("trace triad.cal -D N=2,64 --json").ok().json();
    assert_eq!(column(&runs["runs"], "flops"), [5., 129.]);
}

#[test]
fn a_fault_in_linked_assembly_names_its_own_file() {
    let caller = r#"unsafe extern "C" { safe fn invert(x: f64) -> f64; }
        const X: f64 = 4.0;
        pub fn main() { println!("{:.3}", invert(X)); }"#;
    let lab = (lab().with("main.rs", caller))
        .with("invert.cal", "* 1/S1\nINVERT S1 /HS1\n J B00\n")
        .with(
            "both.rs",
            format!("core::arch::global_asm!(include_str!(\"invert.cal\"));\n{caller}"),
        );
    for files in ["main.rs invert.cal", "both.rs"] {
        let run = |flags: &str| lab.run(&format!("run {files} --machine xmp48 {flags}"));
        assert_eq!(run("").ok().stdout.trim(), "0.250");
        run("-D X=0").ends(3, "invert.cal:2: guest fault: CPU 0");
        run("--check").ends(2, "cannot run assembly");
    }
    lab.run("run main.rs --machine xmp48")
        .ends(2, "no assembly defines `INVERT`");
}
