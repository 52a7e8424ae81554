//! The Universal Chess Interface: an engine behind it, and an outside program played through it.
//!
//! In the server, one thread reads commands and another runs the machine. The caller's own only waits for either,
//! or for a deadline.

mod client;
mod command;
mod go;
mod info;
mod options;
mod search;
mod server;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};
use std::thread;

use crate::files::read_line;
use crate::worker::Worker;
use crate::{Config, Engine, Error};
pub use client::{OUTSIDE_PREFIX, UciProgram, end_outside_programs_on_signals};
use command::Command;
use options::Options;
use server::{Event, Server};

/// Ample for the longest game.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// Answers commands until `quit`, the end of `input`, or the closing of `output`. `speed` is the
/// first value of the option `Speed`: a percentage of period speed, or 0 for as fast as possible.
///
/// It fails only if the engine cannot be booted as `config` says.
pub fn serve(
    config: &Config,
    speed: u32,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> Result<(), Error> {
    let (events, inbox) = mpsc::channel();
    let reports = events.clone();
    let options = Options::new(config, speed);
    let listener = move |ticket, report| drop(reports.send(Event::Report(ticket, report)));
    let worker = Worker::start(&options.config, listener)?;
    thread::spawn(move || read_commands(BufReader::new(input), &events));
    // A client that has stopped listening is no failure of the engine.
    let _ = Server::new(options, worker, output).run(&inbox);
    Ok(())
}

/// The whole of a program that serves one engine on standard input and output.
pub fn main(engine: &Engine) -> ExitCode {
    let (name, speed) = (engine.name(), crate::worker::PERIOD_SPEED);
    let failure = match std::env::args_os().nth(1) {
        Some(_) => format!("this speaks UCI and takes no arguments; `ironmate uci {name}` does"),
        None => match serve(&Config::new(engine), speed, io::stdin(), io::stdout()) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => error.to_string(),
        },
    };
    let _ = writeln!(io::stderr(), "error: {failure}");
    ExitCode::from(2)
}

fn read_commands(mut input: impl BufRead, events: &Sender<Event>) {
    while let Ok(Some(line)) = read_line(&mut input, MAX_LINE_BYTES) {
        let command = if line.is_cut {
            // Only a position could be so long, and the one before must not be searched for it.
            let cause = "the line is longer than 1 MiB";
            Some(Command::Position(Err(cause.into())))
        } else {
            Command::parse(&line.text)
        };
        if command.is_some_and(|command| events.send(Event::Command(command)).is_err()) {
            return;
        }
    }
    let _ = events.send(Event::EndOfInput);
}
