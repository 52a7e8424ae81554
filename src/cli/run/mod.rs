//! `ironmate run`

mod sweep;

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::ArgGroup;
use ironmate::Family;
use ironmate::fields::run_fields;
use ironmate::program::{Ending, Keyboard, Program, Run, Setup, Start};
use ironmate::report::seconds;
use ironmate::sweep::Point;
use serde_json::json;

use self::sweep::SweepArgs;
use super::args::{MachineArgs, parse_switches, parse_time};
use super::files::{Kind, Output, OverwriteArgs};
use super::interrupt::Interrupt;
use super::link::print_unkept;
use super::load::{self, Files, LoadArgs};
use super::output::print_json;
use super::stdin::Stdin;
use super::{Failure, Outcome, warn};

/// The wait for a silent pipe is as long as the limit, within these bounds.
const SHORTEST_WAIT: Duration = Duration::from_secs(3);
const LONGEST_WAIT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(group = ArgGroup::new("program").required(true).args(["file", "boot"]))]
pub struct Args {
    /// Guest Rust (.rs), Fortran (.f), assembly (.sr, .cal, .s), a Nova tape or a Cray image. Several files, or a folder's, are linked
    file: Vec<PathBuf>,
    /// Start a self-loading tape with the Nova's PROGRAM LOAD switch
    #[arg(long, value_name = "TAPE", conflicts_with = "constants")]
    boot: Option<PathBuf>,
    /// Start at this address; with --boot, when the tape first halts
    #[arg(long, value_name = "OCTAL")]
    start: Option<Start>,
    /// Stop after this much simulated time [default: 2h on a Nova, 2m on a Cray, none at a terminal]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    limit: Option<Duration>,
    /// Print one JSON document at the end, with the console in it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sweep: SweepArgs,

    #[command(flatten)]
    load: LoadArgs,
    /// Interpret the program, and at a failed check show its line and values, with status 1
    #[arg(long, help_heading = "Program", conflicts_with_all = ["no_checks", "no_overflow_checks"])]
    #[arg(conflicts_with_all = ["boot", "start", "cpus", "parameters", "switches", "baud", "reader", "punch"])]
    check: bool,

    /// Offer each key at once, instead of when the guest waits for one
    #[arg(long, help_heading = "Keyboard")]
    type_ahead: bool,
    /// Give up if the guest waits this long, in real time, on a silent pipe [default: 10s at most]
    #[arg(long, value_name = "TIME", value_parser = parse_time, help_heading = "Keyboard")]
    wait: Option<Duration>,

    /// Set the data switches
    #[arg(long, value_name = "OCTAL", value_parser = parse_switches, help_heading = "Nova")]
    switches: Option<u16>,
    /// Run the teletype at this speed [default: instant]
    #[arg(long, value_name = "N", help_heading = "Nova")]
    baud: Option<NonZeroU32>,
    /// Put this tape in the reader
    #[arg(long, value_name = "FILE", help_heading = "Nova")]
    reader: Option<PathBuf>,
    /// Save what is punched
    #[arg(long, value_name = "FILE", help_heading = "Nova")]
    punch: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteArgs,

    /// Run the program on so many CPUs of a Cray, or Novas in a network
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Machine")]
    cpus: usize,
    #[command(flatten)]
    machine: MachineArgs,
}

pub fn run(args: &Args) -> Outcome {
    let start = Instant::now();
    let sweep = args.load.sweep(&args.machine.parameters)?;
    let ([point], false) = (sweep.points(), args.sweep.is_asked_for()) else {
        return sweep::run(args, &sweep, start);
    };
    let program = args.program(point)?;
    let punch = args.punch(&program)?;
    let mut setup = args.setup(&program, point)?;
    if args.limit.is_none() && io::stdin().is_terminal() {
        setup.limit = Duration::MAX;
    }
    // Only a Cray has files to lose.
    let interrupt = Interrupt::default();
    if program.family() == Family::Cray && !args.check {
        interrupt.hold()?;
    }
    let mut keyboard = args.keyboard(&interrupt);
    let mut paper = Paper {
        kept: args.json.then(Vec::new),
        is_mid_line: false,
    };
    let run = if args.check {
        program.check(args.limit, &mut keyboard, &mut paper)?
    } else {
        program.run(&setup, &mut keyboard, &mut paper)?
    };

    if let Some(console) = &paper.kept {
        print_json(run_fields(&setup, &run, console), json!({}), start)?;
    } else if paper.is_mid_line && io::stdout().is_terminal() {
        warn(&"");
    }
    match punch {
        Some(punch) if run.punched.is_empty() && punch.would_replace_unasked() => {
            let path = punch.path().display();
            warn(&format_args!(
                "warning: nothing was punched, so {path} is left as it was"
            ));
        }
        Some(punch) => punch.write(&run.punched)?,
        None => {}
    }
    if !args.json {
        print_unkept(&run.unkept);
    }
    interrupt.release();
    let backtrace = program.backtrace(&setup, &run, keyboard.typed());
    match (args.conclude(&run, &keyboard), backtrace) {
        (Err(Failure::Guest(fault)), Some(backtrace)) => Err(Failure::Guest(match backtrace {
            Ok(lines) => format!("{fault}\n{}", lines.join("\n")),
            Err(cause) => format!("{fault}\nnote: there is no backtrace: {cause}"),
        })),
        (outcome, _) => outcome,
    }
}

impl Args {
    fn program(&self, point: &Point) -> Result<Program, Failure> {
        let loader = self.load.loader(self.machine.machine.as_ref())?;
        match (&self.file[..], &self.boot) {
            ([first, rest @ ..], _) => {
                let files = Files::read(first, rest)?;
                let program = files.load(&loader, point)?;
                self.load
                    .link()
                    .announce(&program, &files, &self.overwrite)?;
                Ok(program)
            }
            (_, tape) => {
                let tape = tape.as_ref().expect("clap requires one of them");
                Ok(loader.load_for_boot(&tape.display().to_string(), &load::read(tape)?)?)
            }
        }
    }

    fn punch(&self, program: &Program) -> Result<Option<Output>, Failure> {
        if self.punch.is_some() && program.family() != Family::Nova {
            return Err(Failure::usage("a Cray has no paper tape"));
        }
        let [punch] =
            (self.overwrite).check(&self.inputs(), [(self.punch.as_deref(), Kind::Punched)])?;
        Ok(punch)
    }

    fn inputs(&self) -> Vec<&Path> {
        let inputs = self.file.iter().chain(&self.boot).chain(&self.reader);
        inputs.map(PathBuf::as_path).collect()
    }

    fn setup(&self, program: &Program, point: &Point) -> Result<Setup, Failure> {
        let mut setup = Setup::new(point.machine(self.machine.model_for(program))?);
        setup.limit = self.limit.unwrap_or(setup.limit);
        setup.cpus = self.cpus;
        setup.start = self.start;
        setup.switches = self.switches;
        setup.baud = self.baud;
        setup.reader = self.reader.as_deref().map(load::read).transpose()?;
        setup.files = self.load.link().store()?;
        Ok(setup)
    }

    fn keyboard(&self, interrupt: &Interrupt) -> Keyboard {
        let mut keyboard = if io::stdin().is_terminal() {
            Keyboard::terminal(Stdin::new(Duration::MAX, interrupt.flag()))
        } else {
            Keyboard::stream(Stdin::new(self.timeout(), interrupt.flag()))
        };
        keyboard.stop_on(interrupt.flag());
        if self.type_ahead {
            keyboard.type_ahead();
        }
        keyboard
    }

    fn timeout(&self) -> Duration {
        let usual = self.limit.unwrap_or(LONGEST_WAIT);
        self.wait
            .unwrap_or(usual.clamp(SHORTEST_WAIT, LONGEST_WAIT))
    }

    /// Says on standard error how the run ended, and chooses the exit status.
    fn conclude(&self, run: &Run, keyboard: &Keyboard) -> Outcome {
        let (how, after) = (run.outcome(), run.cost());
        let stopped = |cause: String| Err(Failure::Guest(format!("error: {cause}{after}")));
        let how = match run.ending {
            Ending::Fault(_) if self.check => return Err(Failure::Check(how)),
            Ending::Fault(_) => return Err(Failure::Guest(format!("{how}{after}"))),
            Ending::Limit => return stopped(format!("{how}; see --limit")),
            Ending::Silence => {
                let silence = seconds(self.timeout());
                return stopped(format!(
                    "{how}, and the input has been silent for {silence}; see --wait"
                ));
            }
            Ending::OutputClosed if !self.json => return Ok(()),
            Ending::OutputClosed => {
                let most = Paper::MOST_KEPT >> 20;
                return stopped(format!(
                    "the console has passed {most} MiB, the most for --json"
                ));
            }
            Ending::EndOfInput if keyboard.is_mid_line() => {
                "end of input, with no line end, while the guest waits for a key".to_owned()
            }
            _ => how,
        };
        let verdict = if self.check { "; no fault found" } else { "" };
        warn(&format_args!("{how}{after}{verdict}"));
        Ok(())
    }
}

/// Where the console goes: to standard output, or to be kept for the JSON document.
struct Paper {
    kept: Option<Vec<u8>>,
    is_mid_line: bool,
}

impl Paper {
    const MOST_KEPT: usize = 64 << 20;
}

impl Write for Paper {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_mid_line = !bytes.ends_with(b"\n");
        match &mut self.kept {
            None => io::stdout().write(bytes),
            Some(kept) if kept.len() > Self::MOST_KEPT => Err(ErrorKind::BrokenPipe.into()),
            Some(kept) => kept.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
