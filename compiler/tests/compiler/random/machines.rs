//! The ways of running a program.

use std::error::Error;

use ironmate_compiler::{Ending, Options, Package, compile, interpret};

use crate::random::evaluate::Outcome;
use crate::support::{Finish, Loaded};

type Run = Result<Outcome, Box<dyn Error>>;
pub type Way = fn(&Package, Options) -> Run;

pub const WAYS: [(&str, Way); 2] = [("interpreted", interpreted), ("simulated", simulated)];

fn interpreted(package: &Package, options: Options) -> Run {
    let run = interpret(package, options, "", 5_000_000)?;
    match run.ending {
        Ending::Returned(Some(result)) => Ok(Outcome {
            result,
            console: run.console,
        }),
        Ending::Fault(fault) => Err(fault.into()),
        ending => Err(format!("{ending:?}").into()),
    }
}

fn simulated(package: &Package, options: Options) -> Run {
    let run = Loaded::new(options, &compile(package, options)?).run(&[]);
    match run.finish {
        Finish::Returned(result) => Ok(Outcome {
            result,
            console: run.console,
        }),
        finish => Err(format!("{finish:?}").into()),
    }
}
