//! The published run: that it still repeats, and the verdicts that it gives.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{claim, number, test};
use crate::support::{ironmate, json};

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The findings on invented figures for Lachex on the X-MP/48.
fn invented(figures: &[f64], changes: &Value) -> Vec<Value> {
    let claims = figures.iter().map(|nodes| {
        let mut claim = claim(&nodes.to_string(), changes.clone());
        (claim["engine"], claim["model"]) = (json!("lachex"), json!("xmp48"));
        claim["rate"] = json!({ "nodes": nodes, "seconds": 1 });
        claim
    });
    list(&json(&mut test(&Vec::from_iter(claims), "--published"))["claims"]).to_vec()
}

fn verdicts(findings: &[Value]) -> Vec<&str> {
    Vec::from_iter(findings.iter().map(|it| it["verdict"].as_str().unwrap()))
}

#[test]
fn a_search_of_every_image_still_repeats() {
    let document = json(&mut ironmate("claims --published"));
    let mut runs = Vec::from_iter(list(&document["runs"]));
    runs.sort_by_key(|run| run["searches"][0]["instructions"].as_u64());
    let mut seen = BTreeSet::new();
    runs.retain(|run| {
        let is_bench = run["command"].as_str().unwrap().contains(" bench ");
        is_bench && seen.insert(format!("{} {}", run["image"], run["cpus"] == 1))
    });
    assert!(runs.len() >= 10, "{seen:?}");
    for run in runs {
        let command = run["command"].as_str().unwrap();
        let (arguments, _) = command["ironmate ".len()..].rsplit_once('=').unwrap();
        let again = &json(&mut ironmate(&format!("{arguments}=1")))["runs"][0];
        let advice =
            format!("`{command}` has changed; docs/claims.md says how to renew the journal");
        assert_eq!(again["image"], run["image"], "{advice}");
        for field in ["nodes", "instructions", "simulated_ns"] {
            assert_eq!(again[field], run["searches"][0][field], "{advice}");
        }
    }
}

#[test]
fn the_documented_figures_have_these_verdicts() {
    let document = json(&mut ironmate("claims --published"));
    let found = list(&document["claims"]).iter().map(|it| {
        let questions = list(&it["depends_on"])
            .iter()
            .map(|it| it.as_str().unwrap());
        let [id, verdict] = ["id", "verdict"].map(|key| it[key].as_str().unwrap());
        Vec::from_iter([id, verdict].into_iter().chain(questions)).join(", ")
    });
    let expected = [
        "O0, untested",
        "O1, attainable",
        "O2, attainable",
        "O3, attainable",
        "O4, depends, parallel search, node",
        "L1, depends, processors, node",
        "L2, depends, processors, node",
        "L3, depends, processors, node",
        "L4, undecided",
        "C1, untested",
        "C2, untested",
        "C3, untested",
        "S1, consistent",
    ];
    assert_eq!(Vec::from_iter(found), expected);
    assert_eq!(list(&document["positions"]).len(), 60);
    for series in list(&document["lengths"]) {
        let check = series["check"].as_f64().unwrap_or(1.0);
        assert!((check - 1.0).abs() < 0.03, "{series}");
    }
}

#[test]
fn on_one_cpu_few_invented_figures_are_consistent() {
    let figures = [0, 1, 2, 3, 4, 5].map(|step| 20_000.0 * 6.4_f64.powf(f64::from(step) / 5.0));
    let findings = invented(&figures, &json!({}));
    let expected = "attainable attainable depends undecided depends implausible";
    assert_eq!(verdicts(&findings).join(" "), expected);
    for reading in list(&findings[0]["readings"]) {
        assert!(number(&reading["high_nps"]) < 2.0 * number(&reading["low_nps"]));
    }
    let stated = json!({ "node": "moves" });
    let expected = "attainable attainable attainable undecided undecided implausible";
    assert_eq!(verdicts(&invented(&figures, &stated)).join(" "), expected);
}

#[test]
fn with_the_cpus_unstated_no_figure_is_simply_consistent() {
    let figures = [30_000.0, 60_000.0, 100_000.0, 160_000.0];
    let findings = invented(&figures, &json!({ "processors": null }));
    assert_eq!(
        verdicts(&findings),
        ["attainable", "depends", "depends", "depends"]
    );
    for finding in &findings[1..] {
        assert!(list(&finding["depends_on"]).contains(&json!("processors")));
    }
}

#[test]
fn a_figure_in_a_band_has_that_band_s_verdict() {
    let stated = json!({ "node": "moves" });
    let bands = invented(&[1.0], &stated)[0]["bands"].clone();
    let (mut figures, mut expected) = (Vec::new(), Vec::new());
    for band in list(&bands) {
        for (end, inwards) in [("from", 1.0), ("to", -1.0)] {
            figures.extend(band[end].as_f64().map(|edge| edge + inwards));
            expected.resize(figures.len(), band["verdict"].as_str().unwrap());
        }
    }
    assert!(expected.contains(&"consistent") && expected.contains(&"implausible"));
    assert_eq!(verdicts(&invented(&figures, &stated)), expected);
}

#[test]
fn a_claim_that_needs_other_searches_is_refused() {
    let other = claim("A", json!({ "model": "nova" }));
    let refusal = test(&[other], "--published").assert().code(2);
    let message = String::from_utf8_lossy(&refusal.get_output().stderr);
    assert!(
        message.contains("the published run did not make"),
        "{message}"
    );
}
