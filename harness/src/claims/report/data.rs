//! The findings as JSON and CSV.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};
use serde_json::{Map, Value, json};

use super::{lengths, statement, words};
use crate::chess::{Phase, Record};
use crate::claims::{
    ACROSS_MACHINES_FACTOR, Band, Budget, Claim, ESTIMATED_FACTOR, Effect, Estimate, Evidence,
    FEWEST_NODES, Figure, Finding, HEADROOM, HEADROOM_PLIES, Judgement, Node, Quantity,
    RECALLED_FACTOR, Ratio, Reading, Results, Run, SETTLED_WITHIN, SHARE_MARGIN, Series, SpeedUp,
    TOURNAMENT_MOVE, Totals, Verdict,
};
use crate::fields::{limits_field, merge, nanos, settings_fields};
use crate::profile::Group;

/// The fields of the JSON result.
pub(super) fn document(results: &Results) -> Value {
    let configs = || results.runs.iter().map(|run| &run.setup.config);
    let models = configs().map(|config| config.machine().unchanged());
    let machines = models.map(|model| (model.base(), model.parameters().to_vec()));
    json!({
        "reconstructions": configs().all(|config| config.engine().is_built_in()),
        "effort": results.effort.to_string(),
        "held_out": results.is_held_out,
        "rule": {
            "headroom": HEADROOM,
            "headroom_plies": HEADROOM_PLIES,
            "share_margin": SHARE_MARGIN,
            "across_machines_factor": ACROSS_MACHINES_FACTOR,
            "recalled_factor": RECALLED_FACTOR,
            "estimated_factor": ESTIMATED_FACTOR,
            "settled_within_sixteenth": SETTLED_WITHIN[0],
            "settled_within_quarter": SETTLED_WITHIN[1],
            "fewest_nodes": FEWEST_NODES,
            "tournament_move_ns": nanos(TOURNAMENT_MOVE),
        },
        "claims": Value::from_iter(results.findings.iter().map(|it| finding(results, it))),
        "lengths": Value::from_iter(lengths::all(results).map(|(_, it)| series(results, it))),
        "speed_ups": speed_up_rows(results),
        "runs": Value::from_iter(results.runs.iter().map(|it| run(results, it))),
        "positions": Value::from_iter(results.positions.iter().map(position)),
        "machines": BTreeMap::from_iter(machines),
    })
}

/// A row for each claim, with its verdict and headline figures.
pub fn claim_rows(results: &Results) -> Vec<Value> {
    Vec::from_iter(results.findings.iter().map(|it| headline(results, it)))
}

/// A row for each claim and reading.
pub fn reading_rows(results: &Results) -> Vec<Value> {
    let rows = results.tested().flat_map(|(claim, evidence)| {
        let rows = evidence.readings.iter();
        with_id(claim, rows.map(|it| reading(results, claim, evidence, it)))
    });
    rows.collect()
}

/// A row for each claim and change of one input.
pub fn effect_rows(results: &Results) -> Vec<Value> {
    (results.tested())
        .flat_map(|(claim, evidence)| with_id(claim, effects(results, evidence)))
        .collect()
}

/// A row for each engine and number of processors.
pub fn speed_up_rows(results: &Results) -> Vec<Value> {
    Vec::from_iter(results.speed_ups().iter().map(|it| speed_up(results, it)))
}

/// A row for each run and position.
pub fn search_rows(results: &Results) -> Vec<Value> {
    let mut rows = Vec::new();
    for (index, run) in results.runs.iter().enumerate() {
        let fields = json!({ "run": index, "command": words::command(results, run) });
        rows.extend(run.samples.iter().map(|sample| {
            let at = position(&results.positions[sample.position]);
            merge([fields.clone(), at, totals(sample.totals())])
        }));
    }
    rows
}

fn with_id(claim: &Claim, rows: impl IntoIterator<Item = Value>) -> impl Iterator<Item = Value> {
    (rows.into_iter()).map(|row| merge([json!({ "id": claim.id }), row]))
}

/// What the source says.
pub(super) fn claim_fields(claim: &Claim) -> Value {
    let (rates, plies) = (
        claim.rate.map(|it| it.ends()),
        claim.depth.map(|it| it.ends()),
    );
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
            "documented_low_nps": rates.map(|[least, _]| least),
            "documented_high_nps": rates.map(|[_, most]| most),
            "documented_node": claim.node.map(|node| node.to_string()),
            "documented_low_plies": plies.map(|[least, _]| least),
            "documented_high_plies": plies.map(|[_, most]| most),
        }),
        shares("documented", claim.shares.map(|shares| shares.fractions())),
    ])
}

fn finding(results: &Results, finding: &Finding) -> Value {
    let evidence = || finding.evidence.iter();
    let readings = evidence().flat_map(|evidence| {
        evidence.readings.iter().map(|it| {
            let parts = json!({
                "methods": Map::from_iter(it.methods.iter().map(|method| {
                    (method.subject.clone(), method.name.clone().into())
                })),
                "scaled_by": Value::from_iter(it.scale.0.iter().map(|it| ratio(results, Some(it)))),
                "bands": bands(evidence.bands(std::slice::from_ref(it))),
            });
            merge([reading(results, &finding.claim, evidence, it), parts])
        })
    });
    let questions = evidence().flat_map(Evidence::depends_on);
    let parts = json!({
        "depends_on": Value::from_iter(questions.map(|it| it.to_string())),
        "bands": bands(evidence().flat_map(|it| it.bands(&it.readings))),
        "readings": Value::from_iter(readings),
        "effects": Value::from_iter(evidence().flat_map(|it| effects(results, it))),
    });
    merge([headline(results, finding), parts])
}

/// The same fields for every claim, null where they do not apply.
fn headline(results: &Results, finding: &Finding) -> Value {
    let (claim, evidence) = (&finding.claim, finding.evidence.as_ref().ok());
    let reading = evidence.map(Evidence::headline);
    let run = reading.map(|reading| &*reading.run);
    let samples = run.iter().flat_map(|run| &run.samples);
    let by_rate = samples.sorted_by(|a, b| a.totals().nps().total_cmp(&b.totals().nps()));
    let by_rate = Vec::from_iter(by_rate.map(|it| results.positions[it.position].label()));
    let times = reading.iter().flat_map(|reading| &reading.effects);
    let times = times.filter(|effect| effect.input == Effect::TIMES);
    let ends = times.map(|it| {
        it.factor
            .0
            .first()
            .and_then(|it| index_of(results, &it.varied))
    });
    let (slow_run, fast_run) = ends.collect_tuple().unwrap_or_default();
    let judgements = evidence.map(|it| it.readings.iter().map(|one| it.judgement_of(one)));
    let unoptimised = |it: &Evidence| it.unoptimised.factor.of(Quantity::Rate(Node::Moves));
    let estimates = estimates(claim, evidence.zip(reading));
    merge([
        json!({ "id": claim.id, "verdict": finding.verdict().to_string() }),
        answers(judgements.into_iter().flatten()),
        json!({
            "documented_nps": claim.nps(),
            "simulated_nps": estimates["nps"],
            "low_nps": estimates["low_nps"],
            "high_nps": estimates["high_nps"],
            "ratio": estimates["ratio"],
            "reason": reason(finding),
            "finding": statement(finding),
        }),
        claim_fields(claim),
        Value::from_iter(estimates.into_iter().filter(|(name, _)| name != "nps")),
        json!({
            "comparison": evidence.filter(|it| it.is_across_machines()).map(|_| "across machines"),
            "documented_mips": claim.mips,
            "documented_instructions_per_node": claim.instructions_per_node(),
            "unoptimised_factor": evidence.map(unoptimised),
            "moved_most_by": evidence.and_then(|it| Some(&it.effects().first()?.1.input)),
            "slowest_position": by_rate.first(),
            "fastest_position": by_rate.last(),
            "engine": run.map(|run| run.setup.config.engine().name()),
            "machine": run.map(|run| run.setup.config.machine().name()),
            "cpus": run.map(Run::cpus),
            "version": env!("CARGO_PKG_VERSION"),
            "image": run.map(|run| &run.image),
            "command": run.map(|run| words::command(results, run)),
            "slow_run": slow_run,
            "fast_run": fast_run,
        }),
    ])
}

/// Why a claim has no verdict, if it has none.
fn reason(finding: &Finding) -> Option<String> {
    match (&finding.evidence, finding.verdict()) {
        (Err(untested), _) => Some(untested.clone()),
        (Ok(_), Verdict::Untested) => Some("no figure is recorded".into()),
        (Ok(evidence), verdict) => {
            lengths::reason(evidence).filter(|_| verdict == Verdict::Unsettled)
        }
    }
}

/// A reading's results with their ranges, or the same fields null.
fn estimates(claim: &Claim, of: Option<(&Evidence, &Reading)>) -> Map<String, Value> {
    let rate = of.map(|(_, reading)| reading.rate());
    let when = |is_it: fn(Figure) -> bool| of.filter(|(evidence, _)| is_it(evidence.figure));
    let plies = when(|it| matches!(it, Figure::Depth(..))).map(|(all, one)| all.result(one));
    let instructions = when(|it| matches!(it, Figure::AcrossMachines(..)))
        .map(|(_, reading)| reading.estimate(Quantity::Instructions(reading.node)));
    let split = of.and_then(|(evidence, reading)| evidence.shares(reading));
    let comparable = claim.nps().filter(|_| claim.mips.is_none());
    let mut fields = Map::new();
    let mut add = |best: &str, name: &str, estimate: Option<Estimate>| {
        let values = estimate.map(|it| [it.value, it.range[0], it.range[1]]);
        for (index, prefix) in [best, "low_", "high_"].into_iter().enumerate() {
            fields.insert(format!("{prefix}{name}"), values.map(|it| it[index]).into());
        }
    };
    add("", "nps", rate);
    add("simulated_", "plies", plies);
    add("simulated_", "instructions_per_node", instructions);
    for (index, group) in Group::ALL.iter().enumerate() {
        add(
            "simulated_",
            &format!("{group}_share"),
            split.map(|it| it[index]),
        );
    }
    let ratio = rate
        .zip(comparable)
        .map(|(ours, theirs)| ours.value / theirs);
    let error = of.and_then(|(evidence, reading)| evidence.result(reading).sampling_error);
    fields.extend([
        ("ratio".into(), ratio.into()),
        ("sampling_error".into(), error.into()),
    ]);
    fields
}

fn reading(results: &Results, claim: &Claim, evidence: &Evidence, reading: &Reading) -> Value {
    let rate = |node| reading.value(Quantity::Rate(node));
    let fields = [
        json!({
            "run": index_of(results, &reading.run),
            "cpus": reading.cpus(),
            "node": reading.node.to_string(),
            "name": words::reading(evidence, reading),
            "verdict": evidence.verdict_of(reading).to_string(),
            "reason": lengths::reason_of(evidence, reading),
            "settling": reading.settling.to_string(),
        }),
        answers([evidence.judgement_of(reading)]),
        estimates(claim, Some((evidence, reading))).into(),
        json!({
            "leaves_per_s": rate(Node::Leaves),
            "generated_per_s": rate(Node::Generated),
        }),
        match claim.instructions_per_node() {
            Some(allowed) => merge([
                budget("allowed", None),
                json!({ "allowed_instructions_per_node": allowed }),
            ]),
            None => budget("allowed", claim.nps().map(|nps| reading.budget(nps))),
        },
        budget("used", Some(reading.budget(rate(reading.node)))),
    ];
    merge(chain![
        fields,
        Phase::ALL.map(|it| phase_fields(reading, it))
    ])
}

fn phase_fields(reading: &Reading, phase: Phase) -> Value {
    let (name, rates) = (
        phase.to_string().replace(' ', "_"),
        reading.run.rate_in(phase, reading.node),
    );
    let scale = reading.scale.of(Quantity::Rate(reading.node));
    json!({
        format!("{name}_nps"): rates.map(|(nps, _)| scale * nps),
        format!("{name}_least_nps"): rates.map(|(_, [least, _])| scale * least),
        format!("{name}_most_nps"): rates.map(|(_, [_, most])| scale * most),
    })
}

fn bands(bands: impl IntoIterator<Item = Band>) -> Value {
    let band =
        |it: Band| json!({ "verdict": it.verdict.to_string(), "from": it.from, "to": it.to });
    bands.into_iter().map(band).collect()
}

/// Those in the range come first, the greatest first.
fn effects(results: &Results, evidence: &Evidence) -> Vec<Value> {
    let within = evidence
        .effects()
        .into_iter()
        .map(|(cpus, it)| (cpus, it, true));
    let apart = chain![
        [&evidence.unoptimised],
        &evidence.with_defaults,
        &evidence.neighbours
    ];
    let apart = apart.map(|effect| (evidence.headline().cpus(), effect, false));
    let row = |(cpus, effect, is_in_range): (usize, &Effect, bool)| {
        let fields = json!({
            "input": effect.input,
            "usual": effect.usual,
            "change": effect.change,
            "factor": evidence.factor(effect),
            "cpus": cpus,
            "in_range": is_in_range,
        });
        merge([fields, ratio(results, effect.factor.0.first())])
    };
    within.chain(apart).map(row).collect()
}

fn ratio(results: &Results, ratio: Option<&Ratio>) -> Value {
    json!({
        "run": ratio.and_then(|it| index_of(results, &it.varied)),
        "reference_run": ratio.and_then(|it| index_of(results, &it.reference)),
    })
}

fn series(results: &Results, Series { runs, check }: &Series) -> Value {
    let (setup, rate) = (&runs[0].setup, Quantity::Rate(Node::Moves));
    let points = runs.iter().map(|run| {
        let fields = json!({ "run": index_of(results, run), "nps": run.nps() });
        merge([fields, limits_field(&run.setup.length.limits())])
    });
    json!({
        "engine": setup.config.engine().name(),
        "machine": setup.config.machine().name(),
        "cpus": setup.config.cpus(),
        "profiled": setup.is_profiled,
        "positions": runs[0].samples.len(),
        "points": Value::from_iter(points),
        "check": check.as_ref().map(|it| it.of(rate)),
        "check_error": check.as_ref().and_then(|it| it.error(rate)),
    })
}

fn speed_up(results: &Results, speed_up: &SpeedUp) -> Value {
    let config = &speed_up.run.setup.config;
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

fn run(results: &Results, run: &Run) -> Value {
    let searches = (run.samples.iter())
        .map(|it| merge([json!({ "position": it.position }), totals(it.totals())]));
    merge([
        settings_fields(&run.setup.config),
        limits_field(&run.setup.length.limits()),
        json!({
            "image": run.image,
            "optimised": run.setup.is_optimised,
            "command": words::command(results, run),
        }),
        totals(run.totals()),
        json!({ "searches": Value::from_iter(searches) }),
    ])
}

/// The answers that some readings share, or `depends`. One that has none leaves them null.
fn answers(judgements: impl IntoIterator<Item = Option<Judgement>>) -> Value {
    let judgements = judgements.into_iter().collect_vec();
    let common = |answer: fn(Judgement) -> Option<String>| {
        let answers: Option<Vec<_>> = judgements.iter().map(|it| it.and_then(answer)).collect();
        (answers?.into_iter())
            .reduce(|one, other| if one == other { one } else { "depends".into() })
    };
    json!({
        "attainable": common(|it| Some(it.attainable?.to_string())),
        "reproduced": common(|it| Some(if it.verdict == Verdict::Consistent { "yes" } else { "no" }.into())),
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
    json!({
        "nodes": totals.nodes,
        "leaves": totals.leaves,
        "generated": totals.generated,
        "instructions": totals.instructions,
        "vector_instructions": totals.vector_instructions,
        "simulated_ns": nanos(totals.time),
        "nps": totals.nps(),
    })
}

fn position(record: &Record) -> Value {
    let position = &record.position;
    json!({ "id": record.id, "phase": Phase::of(position), "fen": position.fen() })
}

/// A run's place in the document's `runs`.
fn index_of(results: &Results, run: &Run) -> Option<usize> {
    (results.runs.iter()).position(|known| std::ptr::eq(known.as_ref(), run))
}
