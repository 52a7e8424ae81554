//! The end of a run, in words.

use super::{Ending, Run};
use crate::report::{grouped, seconds};

impl Run {
    /// How it ended, in a few words. A fault is given whole.
    pub fn outcome(&self) -> String {
        match (&self.ending, self.result) {
            (Ending::Fault(fault), _) => fault.clone(),
            (Ending::Limit, _) => "the run reached its limit".to_owned(),
            (Ending::Interrupted, _) => "the run was interrupted".to_owned(),
            (Ending::Silence, _) => "the guest waits for a key".to_owned(),
            (Ending::OutputClosed, _) => "the console is full".to_owned(),
            (Ending::EndOfInput, _) => "end of input while the guest waits for a key".to_owned(),
            (_, Some(result)) => format!("main returned {result}"),
            (Ending::Halted { at: Some(halt) }, _) => format!("halted at {halt}"),
            _ if let Some(text) = &self.stop_text => format!("STOP {text}"),
            _ => "exited".to_owned(),
        }
    }

    /// What it spent, in brackets that are to follow its outcome. A check spends nothing.
    pub fn cost(&self) -> String {
        self.usage.map_or(String::new(), |usage| {
            let (time, count) = (seconds(usage.time), grouped(usage.instructions));
            let flops = match usage.flops {
                0 => String::new(),
                flops => format!(", flops {}, {:.1} Mflop/s", grouped(flops), usage.mflops()),
            };
            format!(" (simulated time {time}, instructions {count}{flops})")
        })
    }
}
