//! The findings as JSON and CSV.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};
use serde_json::{Map, Value, json};

use super::{lengths, words};
use crate::chess::{Phase, Record};
use crate::claims::{
    Budget, Claim, ESTIMATED_FACTOR, Evidence, FEWEST_NODES, Finding, HEADROOM, Judgement,
    RECALLED_FACTOR, Reading, Results, Run, SETTLED_WITHIN, Sensitivity, SpeedUp, TOLERANCE,
    TOURNAMENT_MOVE, Totals,
};
use crate::fields::{config_fields, limits_field, merge, nanos, usage_fields};
use crate::profile::Group;
use crate::{Error, Machine};

/// The fields of the JSON result.
pub(super) fn document(results: &Results) -> Result<Value, Error> {
    let claims = results.findings.iter().map(|f| finding(results, f));
    let runs = results.runs.iter().map(|run| {
        let searches: Vec<Value> = run.samples.iter().map(|s| totals(s.totals)).collect();
        Ok(merge([
            config_fields(&run.config)?,
            limits_field(&run.length.limits()),
            json!({ "optimised": run.is_optimised, "command": words::command(run)? }),
            totals(run.totals()),
            json!({ "searches": searches }),
        ]))
    });
    let mut machines = BTreeMap::new();
    for name in results.runs.iter().map(|run| run.config.machine().name()) {
        machines.insert(name, Machine::named(name)?.parameters().to_vec());
    }
    Ok(json!({
        "reconstructions": results.runs.iter().all(|run| run.config.engine().is_built_in()),
        "rule": {
            "tolerance": TOLERANCE,
            "headroom": HEADROOM,
            "recalled_factor": RECALLED_FACTOR,
            "estimated_factor": ESTIMATED_FACTOR,
            "settled_within_sixteenth": SETTLED_WITHIN[0],
            "settled_within_quarter": SETTLED_WITHIN[1],
            "fewest_nodes": FEWEST_NODES,
            "tournament_move_ns": nanos(TOURNAMENT_MOVE),
        },
        "claims": claims.collect::<Result<Vec<_>, _>>()?,
        "speed_ups": speed_up_rows(results),
        "runs": runs.collect::<Result<Vec<_>, Error>>()?,
        "positions": results.positions.iter().map(position).collect_vec(),
        "machines": machines,
    }))
}

/// A row for each claim, with its verdict and headline figures.
pub fn claim_rows(results: &Results) -> Result<Vec<Value>, Error> {
    let findings = results.findings.iter();
    findings.map(|finding| headline(results, finding)).collect()
}

/// A row for each claim and number of processors.
pub fn reading_rows(results: &Results) -> Vec<Value> {
    (results.tested())
        .flat_map(|(claim, evidence)| with_id(claim, readings(results, claim, evidence)))
        .collect()
}

/// A row for each claim and change of one input.
pub fn effect_rows(results: &Results) -> Vec<Value> {
    (results.tested())
        .flat_map(|(claim, evidence)| with_id(claim, effects(results, evidence)))
        .collect()
}

/// A row for each engine and number of processors.
pub fn speed_up_rows(results: &Results) -> Vec<Value> {
    (results.speed_ups.iter().map(|s| speed_up(results, s))).collect()
}

/// A row for each run and position.
pub fn search_rows(results: &Results) -> Result<Vec<Value>, Error> {
    let mut rows = Vec::new();
    for (index, run) in results.runs.iter().enumerate() {
        let fields = json!({ "run": index, "command": words::command(run)? });
        let searches = results.positions.iter().zip(&run.samples);
        rows.extend(
            searches.map(|(at, s)| merge([fields.clone(), position(at), totals(s.totals)])),
        );
    }
    Ok(rows)
}

fn with_id(claim: &Claim, rows: Vec<Value>) -> impl Iterator<Item = Value> {
    (rows.into_iter()).map(|row| merge([json!({ "id": claim.id }), row]))
}

/// What the source says.
pub(super) fn claim_fields(claim: &Claim) -> Value {
    merge([
        json!({
            "id": claim.id,
            "program": claim.program,
            "year": claim.year,
            "documented_machine": claim.machine,
            "processors": claim.processors,
            "figure": claim.figure,
            "source": claim.source,
            "url": claim.url,
            "note": claim.note,
            "documented_nps": claim.nps(),
        }),
        shares("documented", claim.shares.map(|shares| shares.fractions())),
    ])
}

fn finding(results: &Results, finding: &Finding) -> Result<Value, Error> {
    let evidence = finding.evidence.as_ref().ok();
    let parts = json!({
        "readings": evidence.map_or(Vec::new(), |e| readings(results, &finding.claim, e)),
        "effects": evidence.map_or(Vec::new(), |e| effects(results, e)),
    });
    Ok(merge([headline(results, finding)?, parts]))
}

/// The same fields for every claim, null where they do not apply.
fn headline(results: &Results, finding: &Finding) -> Result<Value, Error> {
    let (claim, evidence) = (&finding.claim, finding.evidence.as_ref().ok());
    let run = evidence.map(Evidence::headline);
    let of_rate = evidence.filter(|_| claim.rate.is_some());
    let nps = of_rate.map(|evidence| evidence.headline().nps());
    let comparable_nps = claim.nps().filter(|_| claim.mips.is_none());
    let share_ranges = evidence.and_then(Evidence::share_ranges);
    let share_bound = |end: usize| share_ranges.map(|ranges| ranges.map(|range| range[end]));
    let simulated_shares = evidence.and_then(|e| e.shares_of(e.headline()));
    let samples = run.iter().flat_map(|run| &run.samples);
    let mut by_rate = samples.zip(&results.positions).collect_vec();
    by_rate.sort_by(|(a, _), (b, _)| a.totals.nps().total_cmp(&b.totals.nps()));
    Ok(merge([
        json!({ "id": claim.id, "verdict": finding.verdict().to_string() }),
        answers(evidence.and_then(Evidence::judgement)),
        json!({
            "documented_nps": claim.nps(),
            "simulated_nps": nps,
            "low_nps": of_rate.map(|evidence| evidence.range()[0]),
            "high_nps": of_rate.map(|evidence| evidence.range()[1]),
            "ratio": nps.zip(comparable_nps).map(|(ours, theirs)| ours / theirs),
            "reason": reason(finding),
        }),
        claim_fields(claim),
        shares("simulated", simulated_shares),
        shares("low", share_bound(0)),
        shares("high", share_bound(1)),
        json!({
            "moved_most_by": evidence.and_then(|e| e.sensitivities.first()).map(|s| s.input),
            "slowest_position": by_rate.first().map(|(_, record)| record.label()),
            "fastest_position": by_rate.last().map(|(_, record)| record.label()),
            "engine": run.map(|run| run.config.engine().name()),
            "machine": run.map(|run| run.config.machine().name()),
            "cpus": run.map(|run| run.config.cpus()),
            "version": env!("CARGO_PKG_VERSION"),
            "image": run.map(|run| run.config.rom()).transpose()?.map(|rom| rom.fingerprint()),
            "command": run.map(|run| words::command_for(claim, run)).transpose()?,
            "slow_run": evidence.and_then(|e| index_of(results, &e.corners[0])),
            "fast_run": evidence.and_then(|e| index_of(results, &e.corners[1])),
        }),
        comparison(claim, evidence),
    ]))
}

/// Why a claim has no verdict, if it has none.
fn reason(finding: &Finding) -> Option<String> {
    match &finding.evidence {
        Ok(evidence) => lengths::reasons(evidence).filter(|_| evidence.judgement().is_none()),
        Err(untested) => Some(untested.clone()),
    }
}

/// The fields of a comparison across machines.
fn comparison(claim: &Claim, evidence: Option<&Evidence>) -> Value {
    let evidence = evidence.filter(|evidence| evidence.is_across_machines());
    let range = evidence.map(Evidence::instruction_range);
    json!({
        "comparison": evidence.map(|_| "across machines"),
        "documented_mips": claim.mips,
        "documented_instructions_per_node": claim.instructions_per_node(),
        "simulated_instructions_per_node": evidence.map(|e| e.headline().instructions_per_node()),
        "low_instructions_per_node": range.map(|[low, _]| low),
        "high_instructions_per_node": range.map(|[_, high]| high),
    })
}

fn readings(results: &Results, claim: &Claim, evidence: &Evidence) -> Vec<Value> {
    let reading = |reading: &Reading| {
        let run = &reading.run;
        let totals = run.totals();
        let fields = [
            json!({ "run": index_of(results, run), "cpus": run.config.cpus() }),
            answers(evidence.judgement_of(reading)),
            json!({
                "nps": totals.nps(),
                "leaves_per_s": totals.rate_of(totals.leaves),
                "generated_per_s": totals.rate_of(totals.generated),
            }),
            match claim.instructions_per_node() {
                Some(allowed) => merge([
                    budget("allowed", None),
                    json!({ "allowed_instructions_per_node": allowed }),
                ]),
                None => budget("allowed", claim.nps().map(|nps| Budget::at(run, nps))),
            },
            budget("used", Some(Budget::at(run, totals.nps()))),
            shares("simulated", evidence.shares_of(run)),
        ];
        let phases = Phase::ALL.map(|phase| phase_fields(run, phase));
        let settling = settling_fields(results, evidence, reading);
        merge(chain![fields, phases, [settling]])
    };
    evidence.readings.iter().map(reading).collect()
}

fn settling_fields(results: &Results, evidence: &Evidence, reading: &Reading) -> Value {
    let [sixteenth, quarter] = &reading.shorter;
    json!({
        "verdict": evidence.verdict_of(reading).to_string(),
        "reason": lengths::reason(evidence, reading),
        "settling": reading.settling.to_string(),
        "quarter_nps": quarter.nps(),
        "sixteenth_nps": sixteenth.nps(),
        "quarter_run": index_of(results, quarter),
        "sixteenth_run": index_of(results, sixteenth),
    })
}

fn phase_fields(run: &Run, phase: Phase) -> Value {
    let (name, rates) = (phase.to_string().replace(' ', "_"), run.nps_in(phase));
    json!({
        format!("{name}_nps"): rates.map(|(nps, _)| nps),
        format!("{name}_least_nps"): rates.map(|(_, [least, _])| least),
        format!("{name}_most_nps"): rates.map(|(_, [_, most])| most),
    })
}

fn effects(results: &Results, evidence: &Evidence) -> Vec<Value> {
    let mut rows = Vec::new();
    for Sensitivity { input, effects, .. } in &evidence.sensitivities {
        rows.extend(effects.iter().map(|effect| {
            json!({
                "input": input,
                "change": effect.change,
                "factor": effect.factor,
                "run": index_of(results, &effect.varied),
                "reference_run": index_of(results, &effect.reference),
            })
        }));
    }
    rows
}

fn speed_up(results: &Results, speed_up: &SpeedUp) -> Value {
    let config = &speed_up.run.config;
    json!({
        "engine": config.engine().name(),
        "machine": config.machine().name(),
        "cpus": config.cpus(),
        "nps": speed_up.run.nps(),
        "in_rate": speed_up.in_rate,
        "in_time_to_depth": speed_up.in_time_to_depth,
        "run": index_of(results, &speed_up.run),
    })
}

fn answers(judgement: Option<Judgement>) -> Value {
    json!({
        "attainable": words::attainable(judgement),
        "reproduced": words::reproduced(judgement),
    })
}

fn budget(prefix: &str, budget: Option<Budget>) -> Value {
    json!({
        format!("{prefix}_instructions_per_node"): budget.map(|budget| budget.instructions),
        format!("{prefix}_clocks_per_node"): budget.and_then(|budget| budget.clocks),
        format!("{prefix}_ns_per_node"): budget.map(|budget| budget.nanos),
    })
}

fn shares(prefix: &str, shares: Option<[f64; 3]>) -> Value {
    let fields = Group::ALL.iter().enumerate().map(|(index, group)| {
        let share = shares.map(|shares| shares[index]);
        (format!("{prefix}_{group}_share"), share.into())
    });
    fields.collect::<Map<_, _>>().into()
}

fn totals(totals: Totals) -> Value {
    merge([
        json!({ "nodes": totals.nodes, "leaves": totals.leaves, "generated": totals.generated }),
        usage_fields(Some(totals.usage)),
        json!({ "nps": totals.nps() }),
    ])
}

fn position(record: &Record) -> Value {
    let position = &record.position;
    json!({ "id": record.id, "phase": Phase::of(position), "fen": position.fen() })
}

/// A run's place in the document's `runs`.
fn index_of(results: &Results, run: &Run) -> Option<usize> {
    (results.runs.iter()).position(|known| std::ptr::eq(known.as_ref(), run))
}
