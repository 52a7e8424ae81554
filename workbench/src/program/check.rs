//! Running guest Rust in the compiler's interpreter, which shows the values behind a fault.

use std::io::{self, Cursor, Write};
use std::time::Duration;

use ironmate_compiler::{Ending as Interpreted, Options, Target, interpret};

use super::error::located;
use super::keyboard::Lack;
use super::run::print;
use super::{Ending, Format, Keyboard, Program, Result, Run, Setup};

const USUAL_STEPS: u64 = 1_000_000_000;

impl Program {
    /// Interprets guest Rust, unoptimised and on one CPU. A failed check is a fault that shows its
    /// source line and its values. If there is none, the program is then run on its machine too,
    /// since only that can tell whether the stack overflows.
    ///
    /// The interpreter keeps no time, so `limit` counts an operation as about one instruction. With
    /// none, it stops after a thousand million. It needs all its keys at once, if it needs any.
    pub fn check(
        &self,
        limit: Option<Duration>,
        keyboard: &mut Keyboard,
        paper: &mut impl Write,
    ) -> Result<Run> {
        let rust = self
            .compiled
            .as_ref()
            .filter(|_| self.format == Format::Rust);
        let rust = rust.ok_or_else(|| self.error("only guest Rust can be checked"))?;
        if rust.calls_assembly {
            return Err(self
                .error("the interpreter cannot run assembly; a plain run makes the same checks"));
        }
        let (nanos_per_step, return_from_main) = match rust.options.target {
            Target::Nova => (1000, Ending::Halted { at: None }),
            Target::Cray => (10, Ending::Exited),
        };
        let steps = limit.map_or(USUAL_STEPS, |limit| {
            u64::try_from(limit.as_nanos() / nanos_per_step).unwrap_or(u64::MAX)
        });
        let mut options = Options::new(rust.options.target).for_cray(&rust.cray);
        options.optimise = false;

        let mut run = interpret(&rust.package, options, "", steps)?;
        let (mut keys, mut lack) = (Vec::new(), Lack::End);
        if matches!(run.ending, Interpreted::EndOfInput) || rust.looks_for_keys {
            (keys, lack) = keyboard.rest()?;
            let input: String = keys.iter().map(|key| char::from(key & 0o177)).collect();
            run = interpret(&rust.package, options, &input, steps)?;
        }
        print(run.console.replace('\n', "\r\n").into_bytes(), paper)?;
        let (ending, result) = match run.ending {
            Interpreted::Returned(result) => (return_from_main, result),
            Interpreted::EndOfInput => (lack.into(), None),
            Interpreted::Fault(fault) => (Ending::Fault(located(&fault)), None),
            _ => (Ending::Limit, None),
        };
        let (ending, result) = match ending {
            Ending::Fault(_) => (ending, result),
            _ => (self.fault_on_machine(limit, keys)?)
                .map_or((ending, result), |fault| (fault, None)),
        };
        Ok(Run {
            ending,
            result,
            usage: None,
            registers: Vec::new(),
            punched: Vec::new(),
            stop_text: None,
            unkept: Vec::new(),
        })
    }

    fn fault_on_machine(&self, limit: Option<Duration>, keys: Vec<u8>) -> Result<Option<Ending>> {
        let mut setup = Setup::new(self.machine());
        setup.limit = limit.unwrap_or(setup.limit);
        let mut keyboard = Keyboard::script(Cursor::new(keys));
        let ending = self.run(&setup, &mut keyboard, &mut io::sink())?.ending;
        Ok(matches!(ending, Ending::Fault(_)).then_some(ending))
    }
}
