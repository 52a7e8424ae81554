//! The commands. Each has a file, with an `Args` for clap and a `run` that calls the library.

mod args;
mod contest;
mod failure;
mod files;
mod interrupt;
mod link;
mod load;
mod output;
mod stdin;
mod subject;

mod asm;
mod bench;
mod build;
mod claims;
mod debug;
mod disasm;
mod eval;
mod machines;
mod r#match;
mod movegen;
mod new;
mod perft;
mod play;
mod profile;
mod replay;
mod run;
mod search;
mod tournament;
mod trace;
mod tune;
mod uci;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Failure;

/// Period chess programs, reconstructed, on simulated Data General Novas and Crays.
#[derive(Parser)]
#[command(
    version,
    after_help = "Start with `ironmate bench`. All times are simulated time."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Measure simulated node rates, beside the documented ones
    Bench(bench::Args),
    /// Test each documented figure on the machine it was made for, and give a verdict
    Claims(claims::Args),
    /// Play against an engine in the terminal, at its period speed
    Play(play::Args),
    /// Put an engine behind UCI, for a chess GUI or a tournament manager
    Uci(uci::Args),
    /// Play two engines against each other, with both clocks in simulated time
    Match(r#match::Args),
    /// Play every engine against every other, and print the cross table
    Tournament(tournament::Args),
    /// Set the moves of a game beside those that an engine would choose
    Replay(replay::Args),
    /// Search each position afresh, and score EPD `bm` and `am`
    Search(search::Args),
    /// Count legal move paths with an engine's own generator
    Perft(perft::Args),
    /// Show the static score, term by term
    Eval(eval::Args),
    /// Compare scalar and vector move generators on the Cray, clock by clock
    Movegen(movegen::Args),
    /// Tune Onno's evaluation by self-play and a genetic algorithm, natively
    Tune(tune::Args),
    /// Show where a search or a program spends its simulated time
    Profile(profile::Args),
    /// Show a routine or a program as a timeline, with the cause of every wait
    Trace(trace::Args),
    /// Step through an engine or a program, at the terminal or from a script
    Debug(debug::Args),
    /// Write a working start for an engine of your own
    New(new::Args),
    /// Run your own program, or period software, with a console
    Run(run::Args),
    /// Assemble or compile a program to a tape or image
    Asm(asm::Args),
    /// Turn a tape or image back into assembly
    Disasm(disasm::Args),
    /// Compile the engines to images and symbol maps
    Build(build::Args),
    /// List the machine models, and the origin of each parameter
    Machines(machines::Args),
}

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Bench(args) => bench::run(&args),
        Command::Claims(args) => claims::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Uci(args) => uci::run(&args),
        Command::Match(args) => r#match::run(&args),
        Command::Tournament(args) => tournament::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Search(args) => search::run(&args),
        Command::Perft(args) => perft::run(&args),
        Command::Eval(args) => eval::run(&args),
        Command::Movegen(args) => movegen::run(&args),
        Command::Tune(args) => tune::run(&args),
        Command::Profile(args) => profile::run(&args),
        Command::Trace(args) => trace::run(&args),
        Command::Debug(args) => debug::run(&args),
        Command::New(args) => new::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Asm(args) => asm::run(&args),
        Command::Disasm(args) => disasm::run(&args),
        Command::Build(args) => build::run(&args),
        Command::Machines(args) => machines::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            warn(&failure);
            failure.exit_code()
        }
    }
}

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
fn warn(message: &impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

type Outcome = Result<(), Failure>;
