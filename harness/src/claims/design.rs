//! Which runs a claim calls for.

use sim_core::Subsystem;

use super::inputs::{Change, Direction};
use super::length::DIVISORS;
use super::{Claim, Length};
use crate::{Config, Engine, Error, Machine};

/// Runs that vary one input are shorter by this factor, and are held against one as short.
const PROBE_DIVISOR: u32 = DIVISORS[0];

/// All that a run depends on, but for the positions.
#[derive(Clone, Debug)]
pub(super) struct Setup {
    pub engine: Engine,
    pub machine: Machine,
    pub cpus: usize,
    pub options: Vec<(String, u16)>,
    pub is_optimised: bool,
    pub length: Length,
}

impl Setup {
    /// The same with shorter searches, the shortest first, to show whether the result has settled.
    pub fn shorter(&self) -> [Self; 2] {
        DIVISORS.map(|divisor| self.shortened(divisor))
    }

    fn shortened(&self, divisor: u32) -> Self {
        Self {
            length: self.length.divided(divisor),
            ..self.clone()
        }
    }
}

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        let key = |s: &Self| {
            let names = (s.engine.clone(), s.machine.base());
            (names, s.cpus, s.is_optimised, s.length)
        };
        key(self) == key(other)
            && self.options == other.options
            && self.machine.changes().eq(other.machine.changes())
    }
}

/// One input changed, and the same run without the change.
#[derive(Debug)]
pub(super) struct Probe {
    pub change: Change,
    pub reference: Setup,
    pub varied: Setup,
}

#[derive(Debug)]
pub(super) struct Design {
    /// Our best guess, on the stated processors, or else on one and on all.
    pub readings: Vec<Setup>,
    /// Every input at its slow end, and every input at its fast end.
    pub corners: [Setup; 2],
    pub probes: Vec<Probe>,
    /// The first reading with the engine's default options, if the claim sets any.
    pub with_defaults: Option<Setup>,
}

impl Design {
    /// The runs that test a claim, or why there can be none. Nothing in them depends on the
    /// claim's figure.
    pub(super) fn of(claim: &Claim, length: Option<Length>) -> Result<Result<Self, String>, Error> {
        let Some(engine) = &claim.engine else {
            return Ok(Err(format!("{} has no reconstruction", claim.program)));
        };
        let Some(model) = &claim.model else {
            return Ok(Err(format!("the {} has no model", claim.machine)));
        };
        if claim.rate.is_none() && claim.shares.is_none() {
            return Ok(Err("it gives neither one rate nor a split of time".into()));
        }
        let engine = match &claim.subject {
            Some(own) if !own.is_built_in() => own.clone(),
            _ => Engine::named(engine)?,
        };
        let model = Machine::named(model)?;
        let (fewest, most) = claim.processors.map_or((1, engine.max_cpus()), |n| (n, n));
        if most > engine.max_cpus() {
            let name = engine.name();
            return Ok(Err(format!("{name} does not run on {most} processors")));
        }
        let subject = Subject {
            claim,
            engine,
            model,
            length,
        };
        subject.design(fewest, most).map(Ok)
    }

    /// The runs of full length.
    pub(super) fn full_runs(&self) -> impl Iterator<Item = &Setup> {
        (self.readings.iter().chain(&self.corners)).chain(&self.with_defaults)
    }

    pub(super) fn short_runs(&self) -> impl Iterator<Item = Setup> {
        (self.probes.iter())
            .flat_map(|probe| [probe.reference.clone(), probe.varied.clone()])
            .chain(self.readings.iter().flat_map(Setup::shorter))
    }

    /// Our best guess on 1, 2, 4 and so on, up to the most processors that the claim allows.
    pub(super) fn ladder(&self) -> Vec<Setup> {
        let top = &self.readings[self.readings.len() - 1];
        let powers = (0..).map(|power| 1 << power);
        (powers.take_while(|&cpus| cpus < top.cpus).chain([top.cpus]))
            .map(|cpus| Setup {
                cpus,
                ..top.clone()
            })
            .collect()
    }
}

struct Subject<'a> {
    claim: &'a Claim,
    engine: Engine,
    model: Machine,
    /// The length of a full run, if it is not the usual one.
    length: Option<Length>,
}

impl Subject<'_> {
    fn design(&self, fewest: usize, most: usize) -> Result<Design, Error> {
        let mut readings = vec![self.setup(fewest, &[])?];
        if most > fewest {
            readings.push(self.setup(most, &[])?);
        }
        let mut changes = Change::all(&self.model);
        if self.claim.mips.is_some() {
            // No timing moves a count of instructions.
            changes.retain(|&change| change == Change::NoOptimiser);
        }
        let corner = |cpus, direction| {
            let mut changes = changes.clone();
            changes.retain(|change| change.direction() == direction);
            self.setup(cpus, &changes)
        };
        let mut probes = Vec::new();
        for &change in &changes {
            let cpus = match change {
                Change::Times(Subsystem::SharedRegisters, _) => most,
                _ => fewest,
            };
            probes.push(Probe {
                change,
                reference: self.setup(cpus, &[])?.shortened(PROBE_DIVISOR),
                varied: self.setup(cpus, &[change])?.shortened(PROBE_DIVISOR),
            });
        }
        probes.retain(|probe| probe.varied != probe.reference);
        let with_defaults = Setup {
            options: Vec::new(),
            ..readings[0].clone()
        };
        Ok(Design {
            with_defaults: Some(with_defaults).filter(|setup| *setup != readings[0]),
            readings,
            corners: [
                corner(fewest, Direction::Slower)?,
                corner(most, Direction::Faster)?,
            ],
            probes,
        })
    }

    fn setup(&self, cpus: usize, changes: &[Change]) -> Result<Setup, Error> {
        let mut machine = self.model.clone();
        for change in changes {
            change.apply(&mut machine)?;
        }
        for (name, value) in &self.claim.set {
            machine.set(name, value)?;
        }
        let config = self.claim.with_options(Config::new(&self.engine))?;
        let usual = Length::usual(self.engine.family(), cpus, self.claim.shares.is_some());
        Ok(Setup {
            engine: self.engine.clone(),
            machine,
            cpus,
            options: config.options().to_vec(),
            is_optimised: !changes.contains(&Change::NoOptimiser),
            length: self.length.unwrap_or(usual),
        })
    }
}
