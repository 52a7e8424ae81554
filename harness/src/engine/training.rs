//! Taking the profile by which an engine is compiled.

use ironmate_compiler::Profile;
use itertools::{EitherOrBoth, Itertools};

use super::{Engine, EngineOption, OptionKind};
use crate::chess::Collection;
use crate::{Config, Error, Executor, Limits};

const NODES: u64 = 2000;
/// Enough to warm the routines that list all moves, which a search hardly calls.
const PERFT_DEPTH: u8 = 2;
/// A small table, so that clearing it does not pass for the engine's work.
const HASH_BITS: u16 = 12;
/// A setting other than the usual one searches one position in so many.
const SELDOM: usize = 8;

/// The positions that engines are trained on.
pub fn training_positions() -> Collection {
    let text = include_bytes!("../data/training.epd");
    Collection::from_bytes("training.epd", text).expect("the built-in positions are legal")
}

impl Engine {
    /// Runs an instrumented build on the [`training_positions`]. The result is always the same.
    ///
    /// Every generator searches all of them, and so does every detector, so that the compiler
    /// favours none. Each other switch or choice searches a few, as do two processors.
    pub fn train(&self, executor: impl Executor) -> Result<Profile, Error> {
        let (rom, probes) = self.instrument()?;
        let mut usual = Config::new(self).with_rom(rom).without_book();
        if let Some(most) = self.max_hash_bits_on(self.machine()) {
            usual = usual.with_option("HASH", most.min(HASH_BITS).into())?;
        }
        let mut runs = Vec::from_iter(self.with_each_method(&usual)?.into_iter().map(|it| (it, 1)));
        runs.extend(self.unusual(&usual)?.into_iter().map(|it| (it, SELDOM)));

        let positions = training_positions();
        let counts = executor.map(runs.iter(), |(config, step)| {
            let mut session = config.boot_counting()?;
            for record in positions.records().step_by(*step) {
                session.set_position(&record.position)?;
                session.perft(PERFT_DEPTH)?;
                session.search(&Limits::nodes(NODES))?;
            }
            Ok::<_, Error>(session.into_counts())
        })?;
        let add = |sum: Vec<u64>, more: Vec<u64>| {
            let pairs = sum.into_iter().zip_longest(more);
            Vec::from_iter(pairs.map(|pair| EitherOrBoth::reduce(pair, |one, other| one + other)))
        };
        Ok(probes.profile(&counts.into_iter().fold(Vec::new(), add)))
    }

    /// The options that choose its generator and its detector.
    fn method_options(&self) -> Vec<&EngineOption> {
        let kinds = [&self.manifest().generators, &self.manifest().detectors];
        let options = kinds.into_iter().flatten();
        Vec::from_iter(options.filter_map(|methods| self.option(methods.option.as_ref()?)))
    }

    /// Settings that go through the generators and the detectors side by side.
    fn with_each_method(&self, usual: &Config) -> Result<Vec<Config>, Error> {
        let options = self.method_options();
        let last = options.iter().map(|option| option.max()).max();
        let setting = |turn: u16| {
            options.iter().try_fold(usual.clone(), |config, option| {
                let value = turn % (option.max() + 1);
                match self.lack(option, value, self.machine()) {
                    None => config.with_option(&option.name, value.into()),
                    Some(_) => Ok(config),
                }
            })
        };
        (0..=last.unwrap_or(0)).map(setting).collect()
    }

    /// Settings that each change one thing. They take the generators and detectors in turn.
    fn unusual(&self, usual: &Config) -> Result<Vec<Config>, Error> {
        let mut settings = Vec::new();
        let mut bases = self.with_each_method(usual)?.into_iter().cycle();
        let mut base = || bases.next().expect("there is at least the usual setting");
        let methods = self.method_options();
        for option in self.options().iter().filter(|it| !methods.contains(it)) {
            if let OptionKind::Switch | OptionKind::Choices(_) = option.kind {
                for value in (0..=option.max()).filter(|&value| value != option.default) {
                    settings.push(base().with_option(&option.name, value.into())?);
                }
            }
        }
        if self.max_cpus_on(self.machine()) > 1 {
            settings.push(base().with_cpus(2)?);
        }
        Ok(settings)
    }
}
