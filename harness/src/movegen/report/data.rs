//! The findings as JSON and as rows of CSV.

use serde_json::{Value, json};

use super::Findings;
use crate::Error;
use crate::fields::{config_fields, merge, usage_fields};
use crate::movegen::{Call, Cost, Job, Method, Trial};

impl Findings<'_> {
    /// The fields of the JSON result.
    pub(super) fn document(&self) -> Result<Value, Error> {
        let comparison = &self.comparison;
        let totals = |job| -> Vec<_> {
            let methods = comparison.methods_for(job);
            methods.map(|method| self.total_fields(method)).collect()
        };
        let [fewest, most] = comparison.move_range();
        let crossovers: Vec<_> = (comparison.crossovers().iter())
            .map(|at| json!({ "moves": at.moves, "below": at.below.name, "above": at.above.name }))
            .collect();
        let results: Vec<_> = comparison.trials.iter().map(trial_fields).collect();
        let unavailable: Vec<_> = (self.unavailable.iter())
            .map(|it| json!({ "name": it.name, "job": it.job.to_string(), "reason": it.reason() }))
            .collect();
        let findings = json!({
            "agree": self.faults.is_empty(),
            "buffers": "cold",
            "generators": totals(Job::Generator),
            "detectors": totals(Job::Detector),
            "unavailable": unavailable,
            "fewest_moves": fewest,
            "most_moves": most,
            "crossovers": crossovers,
            "results": results,
        });
        Ok(merge([config_fields(&self.config)?, findings]))
    }

    /// A row for each position and generator, and for each detector too if one was added or `all` are
    /// wanted. A method that cannot run has one row, with no figures.
    pub(super) fn rows(&self, all: bool) -> Vec<Value> {
        let has_detectors =
            all || (self.comparison.methods_for(Job::Detector)).any(|m| m.is_added());
        let is_wanted = |job| has_detectors || job == Job::Generator;
        let trials = self.comparison.trials.iter();
        let calls = trials.flat_map(|trial| trial.calls.iter().map(move |call| (trial, call)));
        let measured = (calls.filter(|(_, call)| is_wanted(call.method.job)))
            .map(|(trial, call)| (row(trial, call), None));
        let unavailable = (self.unavailable.iter().filter(|it| is_wanted(it.job)))
            .map(|it| (blank_row(it.job, &it.name), Some(it.reason())));
        let machine = self.config.machine_label();
        (measured.chain(unavailable))
            .map(|(row, reason)| merge([row, json!({ "machine": machine, "unavailable": reason })]))
            .collect()
    }

    fn total_fields(&self, method: Method) -> Value {
        let total = self.comparison.total(method);
        let search = self.search_by(method).map(|run| {
            merge([
                json!({ "positions": self.searched_positions, "nodes": run.nodes }),
                usage_fields(run.usage),
                json!({ "nps": run.nps() }),
            ])
        });
        merge([
            json!({
                "name": method.name,
                "engine": method.engine.name(),
                "vector": method.is_vector,
                "default": method.is_default_on(self.config.machine()),
                "origin": method.origin,
                "added": method.is_added(),
                "calls": self.comparison.totalled().count(),
            }),
            cost_fields(method.job, self.comparison.moves(), &total),
            json!({ "breakdown": causes(&total), "search": search }),
        ])
    }
}

fn trial_fields(trial: &Trial) -> Value {
    let fields = |call: &Call| {
        merge([
            json!({ "name": call.method.name }),
            cost_fields(call.method.job, call.moves.len(), &call.cost),
            json!({ "breakdown": causes(&call.cost) }),
        ])
    };
    let [generators, detectors] =
        Job::ALL.map(|job| trial.calls_for(job).map(fields).collect::<Vec<_>>());
    json!({
        "fen": trial.record.position.fen(),
        "id": trial.record.id,
        "in_totals": trial.in_totals,
        "generators": generators,
        "detectors": detectors,
    })
}

/// Every row has a generator's columns, and a detector leaves some of them empty.
fn blank_row(job: Job, name: &str) -> Value {
    let [generator, detector] = Job::ALL.map(|column| (column == job).then_some(name));
    let nothing = Cost::default();
    let mut figures = merge([cost_fields(Job::Generator, 0, &nothing), causes(&nothing)]);
    for (_, value) in figures.as_object_mut().into_iter().flatten() {
        *value = Value::Null;
    }
    merge([
        json!({ "fen": null, "id": null, "generator": generator }),
        figures,
        json!({ "detector": detector, "in_totals": null }),
    ])
}

fn row(trial: &Trial, call: &Call) -> Value {
    let (record, method) = (&trial.record, call.method);
    merge([
        blank_row(method.job, method.name),
        json!({ "fen": record.position.fen(), "id": record.id, "in_totals": trial.in_totals }),
        cost_fields(method.job, call.moves.len(), &call.cost),
        causes(&call.cost),
    ])
}

fn cost_fields(job: Job, moves: usize, cost: &Cost) -> Value {
    let of_generator = json!({
        "clocks_per_move": (moves > 0).then(|| cost.clocks as f64 / moves as f64),
        "shared_clocks": cost.shared_clocks,
        "officer_clocks": cost.piece_clocks(),
        "listing_clocks": cost.listing_clocks,
    });
    merge([
        json!({ "moves": moves, "clocks": cost.clocks }),
        match job {
            Job::Generator => of_generator,
            Job::Detector => json!({}),
        },
        json!({
            "multiply_clocks": cost.multiply_clocks,
            "instructions": cost.instructions,
            "vector_instructions": cost.vector_instructions,
            "mean_vector_length": cost.mean_vector_length(),
        }),
    ])
}

fn causes(cost: &Cost) -> Value {
    cost.breakdown()
        .map(|(cause, clocks)| (cause.name(), clocks))
        .collect()
}
