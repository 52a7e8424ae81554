//! Watching one call of a routine on the X-MP, instruction by instruction.

use sim_core::{Breakdown, Inspect, Stop};
use sim_cray::registers::B;

use super::backend::Backend;
use super::{Session, wire};
use crate::chess::Move;
use crate::{Error, Family};

/// Far more than it takes to read a request and list any position's moves.
const MAX_STEPS: usize = 1_000_000;

/// One instruction of CPU 0.
pub(crate) struct Step {
    /// Where it is, in parcels.
    pub address: u32,
    /// The clock periods from when it could first have issued to when the next one can.
    pub breakdown: Breakdown,
    /// The vector length, if it is a vector instruction.
    pub vector_length: Option<usize>,
}

impl Session {
    /// As [`Self::legal_moves`], with every step of the first call of the routine at `entry`, from
    /// its first instruction to its return.
    pub(crate) fn legal_moves_watching(
        &mut self,
        entry: u32,
    ) -> Result<(Vec<Move>, Vec<Step>), Error> {
        self.require_no_search()?;
        self.begin_request("MOVES");
        let family = self.config.engine().family();
        let (Backend::Simulated(machine, _), Family::Cray) = (&mut self.backend, family) else {
            return Err(Error::Config("only an X-MP has clocks to count".into()));
        };
        let machine = &mut **machine;
        machine.type_bytes(b"\r");
        step_to(machine, entry, drop)?;
        let mut steps = Vec::new();
        let return_address = machine.register(0, B.register(0)) as u32;
        step_to(machine, return_address, |step| steps.push(step))?;
        let reply = self.read_reply(self.timeout())?.concat();
        Ok((
            wire::moves(&reply).ok_or_else(|| self.garbled(&reply))?,
            steps,
        ))
    }
}

fn step_to(machine: &mut dyn Inspect, goal: u32, mut watch: impl FnMut(Step)) -> Result<(), Error> {
    let mut steps = Vec::new();
    for _ in 0..MAX_STEPS {
        if machine.pc(0) == goal {
            return Ok(());
        }
        let vectors = machine.usage().vector_instructions;
        // What is printed meanwhile waits in the console for the reply to be read.
        if !matches!(machine.step(&mut steps), Stop::Limit | Stop::Output) {
            break;
        }
        if let Some(step) = steps.pop()
            && let Some(pipeline) = step.pipeline
        {
            let is_vector = machine.usage().vector_instructions > vectors;
            watch(Step {
                address: step.executed.address,
                breakdown: pipeline.held + pipeline.issuing,
                vector_length: pipeline.work.elements.filter(|_| is_vector),
            });
        }
    }
    let cause = format!("the engine never came to parcel {goal:o} while listing its moves");
    Err(Error::Fault(cause))
}
