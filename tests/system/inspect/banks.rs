//! The memory banks in timelines.

use ironmate::inspect::{Form, Trace, Window};
use itertools::Itertools;
use serde_json::{Value, json};

use super::subject;
use crate::support::{ironmate, json};

/// 64 words of bank 5. Each but the first waits 3 clocks, as a bank's cycle is 4.
const ONE_BANK: &str = "START A1 64\n VL A1\n A0 1029\n V0 ,A0,A1\n EX";
/// A load of stride 64 and an addition chained to it, which a load of stride 1 then overtakes.
const OVERTAKEN: &str =
    "START A1 64\n VL A1\n A0 1024\n V0 ,A0,A1\n V2 V0+V0\n V1 ,A0,1\n S1 V2,A2\n EX";
const STARVE: &str = include_str!("../../../sim-cray/tests/data/starve.cal");

fn record(source: &str, cpus: usize, banks: bool) -> Trace {
    let mut window = Window::default();
    window.banks = banks;
    Trace::record(&mut subject("a.cal", source, "xmp48", cpus), &window).unwrap()
}

#[test]
fn a_row_names_the_banks_that_it_waited_for_in_every_form() {
    let trace = record(ONE_BANK, 1, false);
    let text = trace.text(None);
    let load = text
        .lines()
        .find(|line| line.contains("V0 ,A0,A1"))
        .unwrap();
    assert!(load.contains("189 at 5") && load.contains("IKKK"), "{text}");
    assert!(text.contains("kkkI") && text.contains("189 bank") && !text.contains("Bank  5"));
    assert!(
        trace
            .display(Form::Svg)
            .to_string()
            .contains("waits 3 clocks for bank 5")
    );
    let waits = json!([{ "bank": 5, "clocks": 189 }]);
    let chrome = trace.display(Form::Chrome).to_string();
    assert!(chrome.contains(&format!(r#""bank_waits":{waits}"#)));
    let document = json!(trace.document());
    assert_eq!(document["rows"][3]["bank_waits"], waits);
    assert_eq!(document["totals"][0]["breakdown"]["bank"], 189);
    assert_eq!(document.get("banks"), None);
}

#[test]
fn a_bank_s_row_shows_each_of_its_cycles() {
    let trace = record(ONE_BANK, 1, true);
    let document = json!(trace.document());
    let [bank] = &document["banks"].as_array().unwrap()[..] else {
        panic!("one bank is used");
    };
    let references = bank["references"].as_array().unwrap().iter();
    let granted = references
        .map(|it| it["granted"].as_u64().unwrap())
        .collect_vec();
    assert_eq!(granted, Vec::from_iter((0..64).map(|n| granted[0] + 4 * n)));
    let text = trace.text(None);
    assert!(text.contains("Bank  5: 64 words, waited 189") && text.contains("#####"));
    let svg = trace.display(Form::Svg).to_string();
    assert_eq!(
        svg.matches("CPU 0: V0 ,A0,A1, after a wait of 3").count(),
        63
    );
    let chrome: Value = serde_json::from_str(&trace.display(Form::Chrome).to_string()).unwrap();
    let events = chrome["traceEvents"].as_array().unwrap().iter();
    assert_eq!(
        events.filter(|event| event["cat"] == "reference").count(),
        64
    );
}

#[test]
fn rows_that_are_overtaken_are_corrected() {
    let alone = record(&OVERTAKEN.replace("V1 ,A0,1", "PASS"), 1, true);
    let trace = record(OVERTAKEN, 1, true);
    let (rows, alone) = (trace.rows(), alone.rows());
    let delay = rows[3].finished - alone[3].finished;
    assert!(delay > 0);
    assert_eq!(rows[4].finished - alone[4].finished, delay);
    // Reading an element waits for the whole vector, so the simulator shows when that was there.
    assert_eq!(
        rows[6].issued - rows[4].finished,
        alone[6].issued - alone[4].finished
    );
    for row in [&rows[3], &rows[4]] {
        assert_eq!(row.spans.last().unwrap().end, row.finished);
    }
}

#[test]
fn no_bank_serves_two_references_at_once() {
    for (source, cpus, words) in [(OVERTAKEN, 1, 128), (STARVE, 4, 193)] {
        let trace = record(source, cpus, true);
        let references = trace.rows().iter().flat_map(|row| &row.references);
        let references = references
            .sorted_by_key(|it| (it.bank, it.granted))
            .collect_vec();
        assert_eq!(references.len(), words);
        for (one, next) in references.iter().tuple_windows() {
            assert!(
                one.bank != next.bank || one.released <= next.granted,
                "{one:?} {next:?}"
            );
        }
    }
}

#[test]
fn only_a_cray_has_banks_and_its_total_is_given_even_if_zero() {
    let document = json(&mut ironmate("trace programs/chain.cal --start 203c"));
    assert_eq!(document["totals"][0]["breakdown"]["bank"], 0);
    ironmate("trace programs/echo.sr --banks").assert().code(2);
}
