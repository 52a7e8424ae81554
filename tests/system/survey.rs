//! `movegen` on several machines.

use std::fs;

use serde_json::Value;

use crate::home::Home;
use crate::support::{json, stdout};

const FEW: &str = "--generator fill,packed --detector loop --nodes 0";
const FEN: &str = "4k3/8/8/8/p7/8/8/R3K2N w - -";
/// Only its times differ from the X-MP/48's, so it needs no image of its own.
const SLOW: &str = "version = 1\nname = \"<slow>\"\nbase = \"xmp48\"\nset.clock = 19000\n";

fn names(methods: &Value) -> Vec<&str> {
    let methods = methods.as_array().unwrap().iter();
    methods.map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn each_machine_has_the_document_that_it_has_alone() {
    let home = Home::new();
    fs::write(home.path("slow.toml"), SLOW).unwrap();
    let run = |flags: &str| {
        let mut command = home.run(&format!("movegen {FEW} {flags} --fen"));
        command.arg(FEN);
        command
    };
    let machines = "--machine xmp48,slow.toml --machine xmp48";
    let (both, mut alone) = (json(&mut run(machines)), json(&mut run("")));
    (alone.as_object_mut().unwrap())
        .retain(|key, _| !["schema", "version", "host"].contains(&&**key));
    assert_eq!(both["machines"].as_array().unwrap().len(), 2);
    assert_eq!(both["machines"][0], alone);
    assert_eq!(both["machines"][1]["results"], alone["results"]);

    // The same clocks take twice as long.
    let text = stdout(&mut run(&format!("{machines} --html page.html")));
    let row = text
        .lines()
        .filter(|line| line.starts_with("fill "))
        .nth(1)
        .unwrap();
    let cells = row.split_whitespace().skip(1);
    let nanos = cells.map(|cell| cell.replace(',', "").parse::<f64>().unwrap());
    let clocks = alone["generators"][0]["clocks"].as_f64().unwrap();
    assert_eq!(
        Vec::from_iter(nanos),
        [(9.5 * clocks).round(), 19.0 * clocks]
    );
    let page = fs::read_to_string(home.path("page.html")).unwrap();
    assert!(
        page.contains("on each machine")
            && page.contains("&lt;slow&gt;")
            && !page.contains("<slow>")
    );

    let csv = stdout(&mut run(&format!("{machines} --csv")));
    assert_eq!(csv.lines().count(), 1 + 2 * 3);
    assert!(
        csv.ends_with(",loop,true,\"<slow> (xmp48, clock=19000)\",\n"),
        "{csv}"
    );
}

#[test]
fn a_method_that_a_machine_cannot_run_is_shown_with_the_reason() {
    let home = Home::new();
    stdout(&mut home.run("new generator mine --cal"));
    stdout(&mut home.run("new detector eye"));
    home.edit(
        "mine/generator.cal",
        "MOVES    A2        A2+A1 ",
        "MOVES    V1,VM V0,Z\n A2 A2+A1 ",
    );
    let mut command = home.run(&format!(
        "movegen {FEW} --machine cray1,ymp --add mine --add eye --html page.html --fen"
    ));
    let document = json(command.arg(FEN));
    assert_eq!(document["agree"], true);
    let [cray1, ymp] = [0, 1].map(|n| &document["machines"][n]);
    assert_eq!(names(&cray1["results"][0]["generators"]), ["fill"]);
    assert_eq!(names(&cray1["unavailable"]), ["packed", "mine"]);
    assert_eq!(names(&ymp["generators"]), ["fill", "packed", "mine"]);
    assert_eq!(names(&cray1["detectors"]), ["loop", "eye"]);
    assert_eq!(
        [cray1, ymp].map(|it| &it["detectors"][0]["default"]),
        [true, false]
    );
    let page = fs::read_to_string(home.path("page.html")).unwrap();
    assert!(page.contains("The generator packed cannot run on cray1: it needs gather and scatter"));
    assert!(page.contains("The generator mine cannot run on cray1: it needs compress index"));
    assert!(page.contains(r#"data-label="cray1">-<"#));

    let nowhere = home
        .run("movegen --machine xmp22 --add mine")
        .assert()
        .code(3);
    assert!(String::from_utf8_lossy(&nowhere.get_output().stderr).contains("compress index"));
}

#[test]
fn a_machine_that_can_run_none_of_the_methods_still_has_its_rows() {
    let home = Home::new();
    let flags = "--machine xmp22 --generator inc --detector gather --html page.html --csv";
    let csv = stdout(&mut home.run(&format!("movegen {flags}")));
    let [heading, row] = &Vec::from_iter(csv.lines())[..] else {
        panic!("{csv}");
    };
    assert!(heading.ends_with(",machine,unavailable"));
    assert!(
        row.starts_with(",,inc,,") && row.contains(",xmp22,\"it needs gather"),
        "{row}"
    );
}
