//! `ironmate profile`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ironmate::chess::period_sample;
use ironmate::profile::{Profile, program_report};
use ironmate::program::{Ending, Keyboard, Loader, Setup};
use ironmate::sweep::{Sweep, Variable};
use ironmate::{Engine, Family, engines};

use super::args::{LimitsArgs, SuiteArgs};
use super::files::OverwriteArgs;
use super::interrupt::Interrupt;
use super::link::{LinkArgs, print_unkept};
use super::load::{Files, only_point};
use super::stdin::Stdin;
use super::{Failure, Outcome};

/// How long a program waits on a silent pipe, in real time.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(
    after_help = "A file that is given no position, limit of search or option is run once as a program, \
    with its keys from standard input and a --limit of 5m on a Nova or 1s on a Cray."
)]
pub struct Args {
    /// How many routines or lines a table shows; JSON and CSV have them all
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    limits: LimitsArgs,
    /// More files or folders, to link with a program
    #[arg(value_name = "MORE", help_heading = "Program")]
    linked: Vec<PathBuf>,
    /// Set a program's `const` or symbol
    #[arg(
        short = 'D',
        long = "define",
        value_name = "NAME=VALUE",
        help_heading = "Program"
    )]
    constants: Vec<Variable>,
    #[command(flatten)]
    link: LinkArgs,
}

pub fn run(args: &Args) -> Outcome {
    if args.is_program() {
        return args.profile_program();
    }
    if !args.linked.is_empty() || !args.constants.is_empty() || args.link != LinkArgs::default() {
        return Err(Failure::usage(
            "-D, more files and the options of Fortran and CAL are for programs, not engines",
        ));
    }
    args.suite
        .run(period_sample, true, |config, positions, batch| {
            let profile = Profile::measure(config, positions, args.limits.given(), batch)?;
            profile.report(config, positions.len(), args.top)
        })?;
    Ok(())
}

impl Args {
    fn is_program(&self) -> bool {
        let (name, settings) = (&self.suite.engine.engine, &self.suite.engine.settings);
        let is_file = Path::new(name).exists() && !engines::is_project(Path::new(name));
        let searches = self.suite.positions.is_given() || self.limits.given().is_some();
        is_file && Engine::named(name).is_err() && !searches && !settings.has_engine_options()
    }

    fn profile_program(&self) -> Outcome {
        let (args, settings) = (&self.suite.engine, &self.suite.engine.settings);
        let sweep = Sweep::new(&self.constants, &settings.machine.parameters)?;
        let point = only_point(&sweep)?;
        let mut loader = Loader::default();
        if let Some(machine) = &settings.machine.machine {
            loader.aim_at(machine);
        }
        (loader.optimise, loader.checks) = (!settings.no_optimise, !args.checks.no_checks);
        self.link.configure(&mut loader);
        let files = Files::read(Path::new(&args.engine), &self.linked)?;
        let program = files.load(&loader, point)?;
        self.link
            .announce(&program, &files, &OverwriteArgs::default())?;
        let mut setup = Setup::new(point.machine(settings.machine.model_for(&program))?);
        (setup.cpus, setup.files) = (args.cpus, self.link.store()?);
        setup.limit = settings.limit.unwrap_or(match program.family() {
            Family::Nova => Duration::from_mins(5),
            Family::Cray => Duration::from_secs(1),
        });
        let interrupt = Interrupt::default();
        interrupt.hold()?;
        let mut keyboard = match io::stdin().is_terminal() {
            true => Keyboard::script(io::empty()),
            false => Keyboard::stream(Stdin::new(LONGEST_WAIT, interrupt.flag())),
        };
        keyboard.stop_on(interrupt.flag());
        let mut console = Vec::new();
        let profile = program.profile(&setup, &mut keyboard, &mut console)?;
        let report = program_report(&files.name, &setup, &profile, &console, self.top);
        if !self.suite.format.is_json() {
            print_unkept(&profile.run.unkept);
        }
        self.suite.format.print(&report)?;
        interrupt.release();
        let cause = match profile.run.ending {
            Ending::Fault(fault) => return Err(Failure::Guest(fault)),
            Ending::Limit => "the run reached its limit; see --limit",
            Ending::Silence => "the guest waits for a key, and the input is silent",
            _ => return Ok(()),
        };
        Err(Failure::Guest(format!("error: {cause}")))
    }
}
