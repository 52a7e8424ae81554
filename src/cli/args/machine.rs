//! The arguments that choose a machine, and set its parameters and switches.

use ironmate::files::find_machine;
use ironmate::program::{Format, Program};
use ironmate::{Error, Machine};

pub fn parse_assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

pub fn parse_switches(text: &str) -> Result<u16, &'static str> {
    let digits = text.trim().trim_start_matches("0o");
    u16::from_str_radix(digits, 8).map_err(|_| "expected an octal number from 0 to 177777")
}

/// A machine model and changes to it.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Machine")]
pub struct MachineArgs {
    /// A model that `ironmate machines` lists, a machine's file, or `native` [default: supernova or xmp48, or an image's own]
    #[arg(long, value_name = "MODEL", value_parser = find_machine)]
    pub machine: Option<Machine>,
    /// Change one machine parameter, such as banks=16 or chaining=off
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_assignment)]
    pub parameters: Vec<(String, String)>,
}

impl MachineArgs {
    /// The machine chosen, or else the program's usual one, with no changes made.
    pub fn model_for(&self, program: &Program) -> Machine {
        self.machine
            .clone()
            .unwrap_or_else(|| match program.format() {
                Format::Binary(_) => program.machine(),
                _ => program.family().default_machine(),
            })
    }

    /// The machine chosen, or else `default`, with the changes made.
    pub fn or(&self, default: Machine) -> Result<Machine, Error> {
        let mut machine = self.machine.clone().unwrap_or(default);
        for (name, value) in &self.parameters {
            machine.set(name, value)?;
        }
        Ok(machine)
    }
}
