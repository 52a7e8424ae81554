//! A native build and a count of nodes, standing in for a simulated machine and a time.

use serde_json::{Value, json};

use super::{Contestant, Entrant};
use crate::bench::Run;
use crate::chess::period_sample;
use crate::fields::config_fields;
use crate::game::TimeControl;
use crate::{Config, Error, Executor, Machine};

/// What a contestant's count of nodes stands for.
#[derive(Clone, Debug, derive_more::Display)]
#[display("{control} on {}", config.machine_label())]
#[non_exhaustive]
pub struct StandsFor {
    /// The engine on its simulated machine.
    pub config: Config,
    /// Its time there.
    pub control: TimeControl,
    /// Its nodes in a simulated second, as `bench` measures them.
    pub nps: f64,
    /// The nodes of a move at that rate, to two figures.
    pub nodes: u64,
}

impl StandsFor {
    pub(super) fn fields(&self) -> Result<Value, Error> {
        let simulated = config_fields(&self.config)?;
        Ok(json!({
            "time_control": self.control.to_string(),
            "machine": simulated["machine"],
            "set": simulated["set"],
            "image": simulated["image"],
            "nps": self.nps,
            "nodes": self.nodes,
        }))
    }
}

impl Contestant {
    /// The number of searches that [`as_nodes`](Self::as_nodes) makes.
    pub fn searches_for_a_rate(&self) -> usize {
        self.timed_engine().map_or(0, |_| period_sample().len())
    }

    /// Its native build, with the nodes that its machine searches in its time for a move. If it is
    /// native already, the engine's usual machine is meant. An outside program stays as it is, and
    /// so does a side whose control is not in time.
    pub fn as_nodes(&self, executor: impl Executor) -> Result<Self, Error> {
        let Some(config) = self.timed_engine() else {
            return Ok(self.clone());
        };
        let (engine, control) = (config.engine(), self.control.clone());
        let refusal = |cause: &str| {
            let name = engine.name();
            Error::Config(format!("nodes cannot stand for {name}'s time: {cause}"))
        };
        let time = (control.time_a_move())
            .ok_or_else(|| refusal("give a time for each move, such as 5s/move"))?;
        if !engine.has_native_build() {
            return Err(refusal("it has no native build"));
        } else if config.cpus() > 1 {
            return Err(refusal("a native build runs on one processor"));
        }
        let native = config.clone().with_machine(Machine::Native)?;
        let simulated = match config.machine().family() {
            Some(_) => config.clone(),
            None => config.clone().with_machine(engine.machine().clone())?,
        };
        let nps = Run::measure(&simulated, &period_sample(), None, executor)?.nps();
        let nps = nps.ok_or_else(|| refusal("its searches took no time"))?;
        let nodes = to_two_figures(nps * time.as_secs_f64());
        Ok(Self {
            name: self.name.clone(),
            entrant: Entrant::Engine(native.into()),
            control: TimeControl::nodes(nodes),
            stands_for: Some(StandsFor {
                config: simulated,
                control,
                nps,
                nodes,
            }),
        })
    }

    fn timed_engine(&self) -> Option<&Config> {
        self.entrant.config().filter(|_| self.control.is_timed())
    }
}

/// A rate varies more than this with the position, so a third figure would mean nothing.
fn to_two_figures(nodes: f64) -> u64 {
    let nodes = (nodes.round() as u64).max(1);
    let unit = 10_u64.pow(nodes.ilog10().saturating_sub(1));
    nodes.saturating_add(unit / 2) / unit * unit
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_are_rounded_to_two_figures_and_never_to_none() {
        let counts = [0.2, 7.4, 79.0, 56_880.0, 442_000.0, 996.0].map(to_two_figures);
        assert_eq!(counts, [1, 7, 79, 57_000, 440_000, 1_000]);
    }
}
