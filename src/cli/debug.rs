//! `ironmate debug`

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use ironmate::inspect::{Debugger, Script};
use itertools::Itertools;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use signal_hook::consts::SIGINT;

use super::link::print_unkept;
use super::output::{print, unwritable};
use super::subject::{SubjectArgs, located};
use super::{Failure, Outcome, files, warn};

const PROMPT: &str = "debug> ";

type NamedInput = (String, Box<dyn BufRead>);

#[derive(clap::Args)]
#[command(
    after_help = "Commands come from --script, a pipe or the terminal. `help` lists them.",
    mut_arg("limit", |limit| limit.help("Fail if one command runs this long in simulated time [default: 5m on a Nova, 1s on a Cray, none at a terminal]"))
)]
pub struct Args {
    /// Obey this file, or - for standard input, and stop at the first command that fails
    #[arg(long, short = 'x', value_name = "FILE")]
    script: Option<PathBuf>,
    /// Do not repeat a script's commands in the output
    #[arg(long, short)]
    quiet: bool,
    /// Debug the optimised code that other commands run, instead of a debug build with its variables
    #[arg(long, conflicts_with = "no_optimise")]
    optimise: bool,
    #[command(flatten)]
    subject: SubjectArgs,
}

pub fn run(args: &Args) -> Outcome {
    let script = args.script()?;
    let mut subject = args.subject.load_for_debugging(args.optimise)?;
    if script.is_none() && args.subject.settings.limit.is_none() {
        subject.set_limit(Duration::MAX);
    }
    let mut debugger = Debugger::new(subject, io::stdout());
    debugger.greet();
    let outcome = match script {
        Some((name, reader)) => follow(&mut debugger, &name, reader, args.quiet),
        None => converse(&mut debugger)
            .map_err(|error| Failure::Input(format!("error: the terminal failed: {error}"))),
    };
    print_unkept(&debugger.subject().save_files()?);
    outcome?;
    match debugger.output_failure() {
        Some(error) if error.kind() != ErrorKind::BrokenPipe => Err(unwritable(error)),
        _ => Ok(()),
    }
}

impl Args {
    /// The script's name and text, unless a person is typing.
    fn script(&self) -> Result<Option<NamedInput>, Failure> {
        Ok(match self.script.as_deref() {
            None if io::stdin().is_terminal() => None,
            Some(path) if path != Path::new("-") => {
                let file = File::open(path).map_err(|error| files::failure(path, error))?;
                Some((path.display().to_string(), Box::new(BufReader::new(file))))
            }
            _ => Some(("<stdin>".to_owned(), Box::new(io::stdin().lock()))),
        })
    }
}

fn follow(debugger: &mut Debugger, name: &str, reader: impl BufRead, quiet: bool) -> Outcome {
    for (number, line) in (1_u64..).zip(Script::new(reader)) {
        let place = format!("{name}:{number}");
        let line = line.map_err(|error| Failure::Input(format!("{place}: {error}")))?;
        let words = line.split(char::is_control).flat_map(str::split_whitespace);
        let shown = words.format(" ").to_string();
        if !quiet && !shown.is_empty() {
            print(format!("{PROMPT}{shown:.200}\n").as_bytes())?;
        }
        let flow = debugger.obey(&line);
        if flow.map_err(|error| located(&place, &error))?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Control-C clears the line being typed, or stops a run. Control-D leaves.
fn converse(debugger: &mut Debugger) -> rustyline::Result<()> {
    let interrupt = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGINT, Arc::clone(&interrupt))?;
    debugger.stop_on(interrupt);
    let mut editor = DefaultEditor::new()?;
    warn(&"`help` lists the commands. Control-C stops a run, and Control-D leaves.");
    loop {
        let typed = match editor.readline(PROMPT) {
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            other => other?,
        };
        // Several lines come at once when they are pasted.
        for line in typed.lines() {
            editor.add_history_entry(line)?;
            match debugger.obey(line) {
                Ok(flow) if flow.is_break() => return Ok(()),
                Ok(_) => {}
                Err(error) => warn(&format_args!("error: {error}")),
            }
        }
    }
}
