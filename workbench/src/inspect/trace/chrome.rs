//! A timeline in Chrome's trace format, for Perfetto: a process for each CPU, a track for each unit.
//!
//! Viewers need the slices of a track never to overlap in part. So a unit's track shows its
//! reservations, and the scalar units, which are never reserved, have no track. Memory is a process
//! too, with a track for each bank.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::iter;

use serde_json::{Value, json};
use sim_core::Resource;

use super::banks::Banks;
use super::{Row, Trace};
use crate::Family;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Track {
    Routine,
    Issue,
    Unit(Resource),
}

impl Track {
    fn id(self) -> usize {
        match self {
            Self::Routine => 1,
            Self::Issue => 2,
            Self::Unit(resource) => 3 + usize::from(resource.order),
        }
    }

    fn name(self, family: Family) -> &'static str {
        match (self, family) {
            (Self::Routine, _) => "routine",
            (Self::Issue, Family::Cray) => "issue",
            (Self::Issue, Family::Nova) => "processor",
            (Self::Unit(resource), _) => resource.name,
        }
    }
}

struct Slice<'a> {
    name: &'a str,
    category: &'static str,
    start: u64,
    end: u64,
    row: Option<&'a Row>,
}

impl Row {
    /// Its slices, each with its track. That of its routine is for this instruction alone.
    fn slices(&self) -> impl Iterator<Item = (Track, Slice<'_>)> {
        let instruction = |start, end| Slice {
            name: &self.text,
            category: "instruction",
            start,
            end,
            row: Some(self),
        };
        let plain = |name, category, start, end| Slice {
            name,
            category,
            start,
            end,
            row: None,
        };
        let spans = self.spans.iter().filter(|span| span.phase.occupies_cpu());
        let last = spans.clone().next_back();
        let next = last.map_or(self.issued, |span| span.end);
        let issue = spans.map(move |span| match span.phase.is_wait() {
            true => plain(span.phase.name(), "wait", span.start, span.end),
            false => instruction(span.start, span.end),
        });
        let unit = (self.reserved)
            .map(|(resource, until)| (Track::Unit(resource), instruction(self.issued, until)));
        let stay = plain(&self.routine, "routine", self.start(), next);
        let routine = (!self.routine.is_empty()).then_some((Track::Routine, stay));
        (issue.map(|slice| (Track::Issue, slice)).chain(unit)).chain(routine)
    }
}

impl Trace {
    pub(super) fn write_chrome(&self, out: &mut dyn Write) -> fmt::Result {
        let about = json!({
            "schema": 1,
            "title": self.title,
            "cut": self.cut().is_some(),
            "summary": self.summary().join("\n"),
        });
        writeln!(
            out,
            r#"{{"displayTimeUnit":"ns","otherData":{about},"traceEvents":["#
        )?;
        let mut separator = "";
        let mut write =
            |event: Value| write!(out, "{}{event}", std::mem::replace(&mut separator, ",\n"));
        for (cpu, track) in self.tracks() {
            // Perfetto keeps process 0 for the kernel.
            let (pid, tid) = (cpu + 1, 100 * (cpu + 1) + track.id());
            let mut describe = |name: &str, args: Value| {
                write(json!({ "ph": "M", "name": name, "pid": pid, "tid": tid, "args": args }))
            };
            if track == Track::Issue {
                describe("process_name", json!({ "name": format!("CPU {cpu}") }))?;
            }
            describe("thread_name", json!({ "name": track.name(self.family) }))?;
            describe("thread_sort_index", json!({ "sort_index": tid }))?;
            for slice in self.slices(cpu, track) {
                write(self.event(&slice, pid, tid))?;
            }
        }
        self.bank_events().try_for_each(write)?;
        writeln!(out, "\n]}}")
    }

    fn bank_events(&self) -> impl Iterator<Item = Value> {
        let pid = self.cpus + 1;
        let describe = move |name: &str, tid: usize, args: Value| json!({ "ph": "M", "name": name, "pid": pid, "tid": tid, "args": args });
        let tracks = Banks::of(self).into_rows().flat_map(move |(bank, visits)| {
            let tid = 100 * pid + bank;
            let names = [
                describe(
                    "thread_name",
                    tid,
                    json!({ "name": format!("bank {bank}") }),
                ),
                describe("thread_sort_index", tid, json!({ "sort_index": tid })),
            ];
            let slices = visits.into_iter().map(move |(reference, row)| {
                let slice = Slice {
                    name: &format!("CPU {}: {}", row.cpu, row.text),
                    category: "reference",
                    start: reference.granted,
                    end: reference.released,
                    row: None,
                };
                let mut event = self.event(&slice, pid, tid);
                event["args"]["waited"] = reference.wait().into();
                event
            });
            names.into_iter().chain(slices)
        });
        let name = describe("process_name", 100 * pid, json!({ "name": "Memory" }));
        self.shows_banks.then_some(name).into_iter().chain(tracks)
    }

    /// The tracks that have anything on them, each with its CPU.
    fn tracks(&self) -> BTreeSet<(usize, Track)> {
        let mut tracks = BTreeSet::new();
        for row in &self.rows {
            tracks.extend(row.slices().map(|(track, _)| (row.cpu, track)));
        }
        tracks
    }

    /// The slices of one track, where a stay in a routine is a single slice.
    fn slices(&self, cpu: usize, track: Track) -> impl Iterator<Item = Slice<'_>> {
        let rows = self.rows.iter().filter(move |row| row.cpu == cpu);
        let mut slices = (rows.flat_map(Row::slices))
            .filter_map(move |(on, slice)| (on == track).then_some(slice))
            .peekable();
        iter::from_fn(move || {
            let mut slice = slices.next()?;
            while track == Track::Routine
                && let Some(more) = slices.next_if(|more| more.name == slice.name)
            {
                slice.end = more.end;
            }
            Some(slice)
        })
    }

    /// Viewers count whole nanoseconds. Rounding both ends, and not the length, keeps slices apart.
    fn event(&self, slice: &Slice, pid: usize, tid: usize) -> Value {
        let [start, end] = [slice.start, slice.end].map(|tick| tick * self.tick_picos / 1000);
        let mut args = json!({ self.unit(): slice.end - slice.start });
        if let Some(row) = slice.row {
            args["address"] = (*row.address).into();
            if let Some((place, text)) = row.source() {
                args["source"] = format!("{place}  {text}").into();
            }
            if row.is_check {
                args["check"] = true.into();
            }
            if let waits @ [_, ..] = &row.bank_waits()[..] {
                args["bank_waits"] = json!(waits);
            }
            if let Some(elements) = row.elements {
                args["elements"] = elements.into();
                args["chained"] = row.chain_start.is_some().into();
            }
        }
        json!({
            "ph": "X",
            "name": slice.name,
            "cat": slice.category,
            "pid": pid,
            "tid": tid,
            "ts": start as f64 / 1e3,
            "dur": (end - start) as f64 / 1e3,
            "args": args,
        })
    }
}
