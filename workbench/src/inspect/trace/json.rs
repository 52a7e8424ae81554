//! A timeline's figures as JSON.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use sim_core::Cause;

use super::banks::{Banks, Visit};
use super::{Row, Tally, Timelines, Trace};
use crate::Family;
use crate::program::UnkeptFile;

#[derive(Serialize)]
struct Document<'a> {
    title: &'a str,
    tick_ps: u64,
    cut: bool,
    flops: Option<u64>,
    totals: Option<Vec<Value>>,
    files: &'a [UnkeptFile],
    #[serde(serialize_with = "serialize_rows")]
    rows: &'a [Row],
    #[serde(
        skip_serializing_if = "Option::is_none",
        serialize_with = "serialize_banks"
    )]
    banks: Option<&'a Trace>,
}

impl Trace {
    /// The fields of the JSON result. The rows are turned into JSON one at a time, as they are written.
    pub fn document(&self) -> impl Serialize {
        let total = |tally: &Tally| {
            let (instructions, ticks) = (tally.instructions, tally.ticks());
            let mut breakdown = breakdown(tally);
            // That no bank held a Cray up is a finding too.
            if self.family == Family::Cray {
                breakdown.entry(Cause::Bank.name()).or_insert(0.into());
            }
            json!({
                "instructions": instructions,
                "ticks": ticks,
                "breakdown": breakdown,
                "flops": tally.flops,
                "mflops": tally.mflops(self.tick_picos),
            })
        };
        Document {
            title: &self.title,
            tick_ps: self.tick_picos,
            cut: self.cut().is_some(),
            flops: self
                .whole()
                .map(|cpus| cpus.iter().map(|cpu| cpu.flops).sum()),
            totals: self.whole().map(|cpus| cpus.iter().map(total).collect()),
            files: &self.unkept,
            rows: &self.rows,
            banks: self.shows_banks.then_some(self),
        }
    }
}

impl Timelines {
    /// The document of the only run, or else `runs`, which has that of each.
    pub fn document(&self) -> impl Serialize {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Documents<D> {
            One(D),
            Several { runs: Vec<D> },
        }

        match &self.0[..] {
            [only] => Documents::One(only.document()),
            all => Documents::Several {
                runs: all.iter().map(Trace::document).collect(),
            },
        }
    }
}

fn serialize_rows<S: Serializer>(rows: &[Row], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rows.iter().map(|row| {
        let (source, text) = row.source().unzip();
        json!({
            "cpu": row.cpu,
            "address": *row.address,
            "label": *row.label,
            "instruction": *row.text,
            "line": row.line,
            "source": source,
            "source_text": text,
            "check": row.is_check,
            "issued": row.issued,
            "finished": row.finished,
            "chain_start": row.chain_start,
            "elements": row.elements,
            "flops": row.flops,
            "unit": row.reserved.map(|(unit, _)| unit.name),
            "reserved_until": row.reserved.map(|(_, until)| until),
            "breakdown": breakdown(&Tally::of([row])),
            "bank_waits": row.bank_waits(),
        })
    }))
}

fn serialize_banks<S: Serializer>(
    trace: &Option<&Trace>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let fields = |(reference, row): Visit| {
        json!({
            "cpu": row.cpu,
            "address": *row.address,
            "requested": reference.requested,
            "granted": reference.granted,
            "released": reference.released,
        })
    };
    let banks = trace.iter().flat_map(|trace| Banks::of(trace).into_rows());
    serializer.collect_seq(banks.map(|(bank, visits)| {
        json!({ "bank": bank, "references": Value::from_iter(visits.into_iter().map(fields)) })
    }))
}

fn breakdown(tally: &Tally) -> Map<String, Value> {
    let causes = tally.causes.iter();
    (causes.map(|(phase, &ticks)| (phase.name().to_owned(), ticks.into()))).collect()
}
