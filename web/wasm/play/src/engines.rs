//! The engines, and the machines that each can be put on.

use ironmate_harness::{Config, Engine, Error, Family, Machine};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// An engine on a machine.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Player {
    engine: String,
    machine: String,
    cpus: usize,
}

impl Player {
    pub fn of(config: &Config) -> Self {
        Self {
            engine: config.engine().name().to_owned(),
            machine: config.machine().name().to_owned(),
            cpus: config.cpus(),
        }
    }

    pub fn config(&self) -> Result<Config, Error> {
        let config = Config::new(Engine::among(Engine::all_prebuilt(), &self.engine)?);
        simulated(
            config
                .with_machine(Machine::named(&self.machine)?)?
                .with_cpus(self.cpus)?,
        )
    }
}

/// Refuses a native build, which needs a thread.
pub fn simulated(config: Config) -> Result<Config, Error> {
    match config.machine() {
        Machine::Native => Err(Error::Config("a browser has no native builds".into())),
        _ => Ok(config),
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EngineChoice {
    name: String,
    title: String,
    usual_machine: String,
    is_for_cray: bool,
    machines: Vec<MachineChoice>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MachineChoice {
    name: String,
    description: String,
    most_cpus: usize,
}

/// Every engine, with the machines of its family.
#[wasm_bindgen]
pub fn engines() -> Result<Vec<Ts<EngineChoice>>, JsError> {
    let choice = |engine: &Engine| {
        let machines = Machine::all().into_iter();
        let machines = machines.filter(|machine| machine.family() == Some(engine.family()));
        let machines = machines.map(|machine| MachineChoice {
            name: machine.name().to_owned(),
            description: machine.description().to_owned(),
            most_cpus: engine.max_cpus_on(&machine),
        });
        let choice = EngineChoice {
            name: engine.name().to_owned(),
            title: engine.title().to_owned(),
            usual_machine: engine.machine().name().to_owned(),
            is_for_cray: engine.family() == Family::Cray,
            machines: machines.collect(),
        };
        Ok(choice.into_ts()?)
    };
    Engine::all_prebuilt().iter().map(choice).collect()
}
