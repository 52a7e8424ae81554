//! A profile as tables and as JSON.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Group, Profile, Routine};
use crate::fields::{config_fields, heading, limits_field, merge, nanos};
use crate::report::{Table, counted, grouped, rounded, seconds};
use crate::{Config, Error, Report};

impl Profile {
    /// The report of a profile of `config` on so many `positions`. Its text has the `top` routines.
    pub fn report(&self, config: &Config, positions: usize, top: usize) -> Result<Report, Error> {
        let cost = |time| json!({ "simulated_ns": nanos(time), "share": self.share(time) });
        let groups =
            (self.groups).map(|(group, time)| merge([json!({ "name": group }), cost(time)]));
        let row = |r: &Routine| {
            let fields =
                json!({ "name": r.name, "group": r.group, "instructions": r.instructions });
            merge([fields, cost(r.time)])
        };
        let rows: Vec<Value> = self.routines.iter().map(row).collect();
        let totals = json!({
            "nodes": self.nodes,
            "simulated_ns": nanos(self.time()),
            "groups": groups,
            "routines": rows,
        });
        let document = merge([config_fields(config)?, limits_field(&self.limits), totals]);
        let text = heading(config) + &self.text(positions, top);
        Ok(Report::new(text, document, rows))
    }

    fn share(&self, time: Duration) -> f64 {
        time.div_duration_f64(self.time().max(Duration::from_nanos(1)))
    }

    fn text(&self, positions: usize, top: usize) -> String {
        let percentage = |time| format!("{:.1}%", 100.0 * self.share(time));
        let group =
            |(group, time): (Group, _)| [group.to_string(), percentage(time), seconds(time)];
        let routine = |routine: &Routine| {
            let per_node = routine.instructions as f64 / self.nodes as f64;
            [
                routine.name.trim_start_matches("ironmate_").to_owned(),
                (routine.group).map_or("(its caller's)".into(), |group| group.to_string()),
                percentage(routine.time),
                rounded((self.nodes > 0).then_some(per_node)),
            ]
        };
        let routines = self.routines.iter().take(top).map(routine);
        format!(
            "{} nodes from {}, in {} of processor time\n\n{}\n{}",
            grouped(self.nodes),
            counted(positions, "position"),
            seconds(self.time()),
            Table::of(&["Group", ">Share", ">Time"], self.groups.map(group)),
            Table::of(&["Routine", "Group", ">Share", ">Instr/node"], routines),
        )
    }
}
