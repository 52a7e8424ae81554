//! Timelines.

use std::collections::BTreeMap;

use ironmate::Machine;
use ironmate::chess::Position;
use ironmate::inspect::{Form, InspectError, Subject, Trace, Window};
use ironmate::program::{Loader, Setup};
use serde_json::Value;

use super::{CHAIN, FIBONACCI, subject};
use crate::support::{config, ironmate, json, stdout};

fn routine(name: &str, call: u64) -> Window {
    let mut window = Window::default();
    (window.routine, window.call, window.max) = (Some(name.to_owned()), call, 100_000);
    window
}

/// The names of the slices on each named track of a Chrome trace, which must not overlap.
pub fn slices_of(chrome: &str) -> BTreeMap<String, Vec<String>> {
    let document: Value = serde_json::from_str(chrome).unwrap();
    let nanos = |micros: &Value| (micros.as_f64().unwrap() * 1e3).round() as u64;
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let (mut tracks, mut slices) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for event in document["traceEvents"].as_array().unwrap() {
        let track = (event["pid"].as_u64(), event["tid"].as_u64());
        if event["name"] == "thread_name" {
            tracks.insert(track, (text(&event["args"]["name"]), 0));
        } else if event["ph"] == "X" {
            let (name, free) = tracks.get_mut(&track).unwrap();
            assert!(nanos(&event["ts"]) >= *free, "{event}");
            *free = nanos(&event["ts"]) + nanos(&event["dur"]);
            slices
                .entry(name.clone())
                .or_default()
                .push(text(&event["name"]));
        }
    }
    slices
}

#[test]
fn a_chain_starts_when_the_first_element_comes() {
    let rows = |arguments| {
        json(&mut ironmate(arguments))["rows"]
            .as_array()
            .unwrap()
            .clone()
    };
    let chained = rows("trace programs/chain.cal");
    let (load, shift) = (&chained[3], &chained[6]);
    assert_eq!(
        (&load["chain_start"], &shift["instruction"]),
        (&Value::Null, &"V3 V1<1".into())
    );
    assert_eq!(
        shift["chain_start"],
        load["finished"].as_u64().unwrap() - 64
    );
    let unchained = rows("trace programs/chain.cal --set chaining=off");
    assert!(unchained.iter().all(|row| row["chain_start"].is_null()));
    assert_eq!(unchained[6]["issued"], unchained[3]["finished"]);
}

#[test]
fn each_unit_has_a_track() {
    let tracks = slices_of(&stdout(&mut ironmate(
        "trace programs/chain.cal --format chrome",
    )));
    assert_eq!(tracks["shift"], ["V3 V1<1"]);
    assert_eq!(tracks["add"], ["V4 V2+V3"]);
    assert_eq!(tracks["port C"], [",A0,1 V4"]);
    assert_eq!(tracks["issue"][..2], ["fetch", "A1 64"]);
    let nova = slices_of(&stdout(&mut ironmate(
        "trace programs/primes.rs --max 99 --format chrome",
    )));
    assert_eq!(nova["processor"].len(), 99);
}

#[test]
fn a_picture_keeps_text_as_text() {
    let mut subject = subject("<b>&.cal", CHAIN, "xmp48", 1);
    let svg = Trace::record(&mut subject, &Window::default())
        .unwrap()
        .display(Form::Svg)
        .to_string();
    assert!(
        svg.contains("&lt;b&gt;&amp;.cal") && svg.contains("V3 V1&lt;1") && !svg.contains("<b>")
    );
    assert_eq!(svg.matches('<').count(), svg.matches('>').count());
}

#[test]
fn a_recursive_routine_is_followed_to_its_own_return() {
    for machine in ["supernova", "xmp48"] {
        let setup = Setup::new(Machine::named(machine).unwrap());
        let mut loader = Loader::default();
        (loader.family, loader.optimise) = (setup.machine.family(), false);
        let program = loader.load("f.rs", FIBONACCI.as_bytes()).unwrap();
        let record = |call| {
            let mut subject = Subject::program(&program, &setup).unwrap();
            subject.type_line("6");
            Trace::record(&mut subject, &routine("fibonacci", call))
        };
        // The first calls are for 6, 5 and 4.
        for (call, calls_within) in [(1, 25), (2, 15), (3, 9), (25, 1)] {
            let trace = record(call).unwrap();
            let rows = trace.rows();
            let entries = rows.iter().filter(|row| row.address == rows[0].address);
            assert_eq!(entries.count(), calls_within, "{machine}");
            assert!(rows.iter().all(|row| &*row.routine == "fibonacci"));
            assert!(trace.text(None).contains("f.rs:3  if n < 2 {"));
        }
        assert!(
            matches!(record(26), Err(InspectError::Missed(cause)) if cause.contains("number 25"))
        );
    }
}

#[test]
fn a_nova_routine_may_return_past_its_arguments() {
    let source = ".LOC 400\nJSR GET\n7\nINC 0,0\nHALT\nGET: LDA 0,0,3\nJMP 1,3\n.END 400";
    let trace = Trace::record(&mut subject("a.sr", source, "nova", 1), &routine("get", 1)).unwrap();
    let texts: Vec<_> = trace.rows().iter().map(|row| &row.text[..]).collect();
    assert_eq!(texts, ["LDA 0,0,3", "JMP 1,3"]);
}

#[test]
fn an_engine_s_routine_has_its_source_lines() {
    let config = config("lachex");
    let build = config.engine().build(true).unwrap();
    let config = config.with_rom(build.rom);
    let mut subject = config
        .inspect(&Position::initial(), Some(&build.lines))
        .unwrap();
    subject.type_line("PERFT 1");
    let trace = Trace::record(&mut subject, &routine("console::perft", 1)).unwrap();
    let file = ironmate_lachex::SOURCES.get_file("console.rs").unwrap();
    let source: Vec<_> = file.contents_utf8().unwrap().lines().collect();
    let mut quoted = 0;
    for (place, text) in trace.rows().iter().filter_map(|row| row.source()) {
        if let Some(number) = place.strip_prefix("console.rs:") {
            assert_eq!(source[number.parse::<usize>().unwrap() - 1].trim(), text);
            quoted += 1;
        }
    }
    assert!(quoted > 5 && trace.rows().iter().any(|row| row.elements.is_some()));
    assert!(trace.text(None).ends_with("End: returned.\n"));
}

#[test]
fn a_trace_is_bounded_and_says_when_it_is_cut() {
    let mut endless = subject("a.cal", "START J START", "xmp48", 1);
    let trace = Trace::record(&mut endless, &Window::default()).unwrap();
    assert_eq!((trace.rows().len(), trace.whole()), (200, None));
    for form in [
        trace.text(None),
        trace.display(Form::Svg).to_string(),
        trace.display(Form::Chrome).to_string(),
    ] {
        assert!(form.contains("cut after instruction 200 of at least"));
    }
    let text = stdout(&mut ironmate("trace programs/chain.cal --skip 3 --max 2"));
    assert!(
        text.contains("cut after instruction 5 of 11") && text.contains("In all: 11 instructions")
    );
    assert!(!stdout(&mut ironmate("trace programs/chain.cal --max 11")).contains("cut"));
}

#[test]
fn mistakes_have_their_own_exit_status() {
    for (arguments, status, message) in [
        ("lachx", 2, "the engines are ostrich"),
        ("lachex --machine native", 2, "simulated machine"),
        ("programs/chain.cal --routine X", 2, "not a routine"),
        ("programs/chain.cal --routine none", 2, "no symbol `none`"),
        ("programs/chain.cal --cpu 1", 2, "see --cpus"),
        ("programs/chain.cal --hash 4", 2, "engine's options"),
        (
            "programs/chain.cal -o programs/chain.cal",
            2,
            "will not be overwritten",
        ),
        ("programs/chain.cal --skip 11", 1, "only 11 instructions"),
        ("programs/chain.cal --start 100", 3, "error exit"),
        ("programs/primes.rs --limit 1ms", 3, "--limit"),
    ] {
        let outcome = ironmate(&format!("trace {arguments}"))
            .assert()
            .code(status);
        let printed = String::from_utf8_lossy(&outcome.get_output().stderr).into_owned();
        assert!(printed.contains(message), "{arguments}: {printed}");
    }
}
