//! Which runs a claim calls for. None of them depends on the size of the claim's figure.

mod effects;
mod readings;

use std::sync::Arc;

use super::effort::{Size, Sizes};
use super::{Claim, Effort, Evidence, Factor, Figure, Run, Setup};
use crate::engine::Alternative;
use crate::{Config, Engine, Error, Machine};

/// Gives the run of a setup on at most so many positions, and the same one each time.
pub(super) type RunOf<'a> = &'a dyn Fn(Setup, usize) -> Arc<Run>;

/// The plan to test one claim.
pub(super) struct Design<'a> {
    claim: &'a Claim,
    figure: Figure,
    engine: Engine,
    /// Our model of the claim's machine, before the claim's changes to it.
    model: Machine,
    effort: Effort,
    sizes: Sizes,
    run_of: RunOf<'a>,
}

impl<'a> Design<'a> {
    /// The evidence on a claim from the runs that `run_of` gives, or why there can be none.
    pub fn evidence(
        claim: &'a Claim,
        built_in: &[Engine],
        effort: Effort,
        run_of: RunOf<'a>,
    ) -> Result<Result<Evidence, String>, Error> {
        let Some(engine) = &claim.engine else {
            return Ok(Err(format!("{} has no reconstruction", claim.program)));
        };
        let Some(model) = &claim.model else {
            return Ok(Err(format!("the {} has no model", claim.machine)));
        };
        let engine = match &claim.subject {
            Some(own) if !own.is_built_in() => own.clone(),
            _ => Engine::among(built_in, engine)?,
        };
        let (figure, is_profiled) = (Figure::of(claim), claim.shares.is_some());
        let mut sizes = Sizes::new(effort, engine.family(), is_profiled, figure.move_time());
        if engine.dialogue().is_some_and(|it| it.nodes.is_none()) {
            sizes.timings = sizes.choices[0];
        }
        let design = Self {
            claim,
            figure,
            model: Machine::named(model)?,
            effort,
            sizes,
            engine,
            run_of,
        };
        let most = design.config(&design.model, 1)?.max_cpus();
        match claim.processors {
            Some(cpus) if cpus > most => {
                let name = design.engine.name();
                Ok(Err(format!("{name} does not run on {cpus} processors")))
            }
            Some(cpus) => design.gather(&[cpus]).map(Ok),
            None => design.gather(&[1, most][..most.min(2)]).map(Ok),
        }
    }

    fn gather(&self, counts: &[usize]) -> Result<Evidence, Error> {
        let mut readings = Vec::new();
        for &cpus in counts {
            let usual = self.config(&self.model, cpus)?;
            let mut effects = self.timing_effects(cpus)?;
            effects.extend(self.choice_effects(cpus)?);
            effects.extend(self.length_effect(cpus)?);
            for ways in self.methods(&usual)? {
                let mut others = ways.iter().filter_map(|&(_, other)| other);
                let config = others.try_fold(usual.clone(), with_alternative)?;
                readings.extend(self.readings(&config, &ways, &effects)?);
            }
        }
        let is_shared = counts.iter().any(|&cpus| cpus > 1);
        Ok(Evidence {
            figure: self.figure,
            readings,
            unoptimised: self.unoptimised()?,
            with_defaults: self.with_defaults()?,
            neighbours: self.neighbours(counts[0])?,
            ladder: match is_shared && self.claim.shares.is_none() {
                true => self.ladder()?,
                false => Vec::new(),
            },
        })
    }

    /// The claim's engine on `model`, with what the claim fixes of each.
    fn config(&self, model: &Machine, cpus: usize) -> Result<Config, Error> {
        let mut machine = model.clone();
        for (name, value) in &self.claim.set {
            machine.set(name, value)?;
        }
        let config = self.claim.with_options(Config::new(&self.engine))?;
        config.with_machine(machine)?.with_cpus(cpus)
    }

    /// The engine on its usual machine. What is a matter of its search is measured there, once for
    /// all its claims.
    fn at_home(&self, cpus: usize) -> Result<Config, Error> {
        let config = self.claim.with_options(Config::new(&self.engine))?;
        config.with_cpus(cpus.min(self.engine.max_cpus()))
    }

    fn setup(&self, config: &Config, size: Size) -> Setup {
        Setup {
            config: config.clone(),
            is_optimised: true,
            length: size.length,
            is_profiled: self.claim.shares.is_some(),
        }
    }

    fn run(&self, config: &Config, size: Size) -> Arc<Run> {
        (self.run_of)(self.setup(config, size), size.positions)
    }

    fn compare(&self, configs: [&Config; 2], size: Size) -> Factor {
        Factor::new([configs.map(|config| self.run(config, size))])
    }

    /// Those of `alternatives` that the claim leaves open and `config` allows.
    fn open<'b>(&self, alternatives: &'b [Alternative], config: &Config) -> Vec<&'b Alternative> {
        let is_open = |it: &&Alternative| {
            it.since.is_none_or(|year| year <= self.claim.year)
                && (config.cpus() > 1 || !it.parallel)
                && it.set.keys().all(|name| config.option(name).is_none())
                && with_alternative(config.clone(), it).is_ok()
        };
        alternatives.iter().filter(is_open).collect()
    }
}

fn with_alternative(config: Config, alternative: &Alternative) -> Result<Config, Error> {
    (alternative.set.iter()).try_fold(config, |config, (name, &value)| {
        config.with_option(name, value.into())
    })
}
